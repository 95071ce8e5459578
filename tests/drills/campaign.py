#!/usr/bin/env python3
"""Gate seeded changes to a running loopback cluster, then really apply each, and compare the two verdicts.

    campaign.py BINARY [--first 0] [--count 100]

A change whose verdict depends on --seed is a tie, and is not compared. It ends with two upgrades, of which one stalls.
Exits 0 if all agree.
"""
from __future__ import annotations

import argparse
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

sys.dont_write_bytecode = True
from apiplane import Object  # noqa: E402
from drillcluster import DrillCluster, State, node_object, workload_object  # noqa: E402

CHANGES = ("scale", "template", "priority", "quota", "hpa", "drain")
SEEDS = range(4)


def named(version: str, kind: str, name: str, **parts: object) -> Object:
    return {"apiVersion": version, "kind": kind, "metadata": {"name": name}, **parts}


def budget(app: str, unavailable: int) -> Object:
    return named("policy/v1", "PodDisruptionBudget", app,
                 spec={"maxUnavailable": unavailable, "selector": {"matchLabels": {"app": app}}})


class Campaign:
    def __init__(self, binary: Path, cluster: DrillCluster) -> None:
        self.binary, self.cluster = binary, cluster

    def run(self, *command: object, stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run([*map(str, command), "-n", self.cluster.namespace], env=self.cluster.env(), input=stdin,
                              capture_output=True, text=True, timeout=300)

    def build(self, nodes: int, apps: list[Object], others: list[Object]) -> None:
        self.cluster.wipe()
        for number in range(nodes):
            self.cluster.create(node_object(f"n{number}", {"zone": "ab"[number % 2]}))
        for obj in [*others, *(workload_object("deployment", app) for app in apps)]:
            self.cluster.add(obj)
        self.cluster.wait_for("start", State.healthy)

    def ends_healthy(self) -> bool:
        for state, unchanged in self.cluster.states():
            if state.at_rest() and unchanged >= (1 if state.healthy() else 2.5):
                return state.healthy()
        return False

    def drain(self, node: str) -> bool:
        return self.run("kubectl", "drain", node, "--ignore-daemonsets", "--timeout=18s").returncode == 0

    def gate(self, *flags: str, stdin: str = "") -> set[int]:
        runs = [self.run(self.binary, "schedule", "--fail-on", "unschedulable", "--seed", seed, *flags, stdin=stdin)
                for seed in SEEDS]
        return {run.returncode for run in runs}

    def one_change(self, seed: int) -> str:
        dice, change = random.Random(seed), CHANGES[seed % len(CHANGES)]
        nodes = dice.randint(2, 3)
        web = {"name": "web", "replicas": dice.randint(1, nodes), "requests": {"cpu": dice.choice(["500m", "1", "1500m"])},
               **dice.choice([{}, {}, {"apart": "node"}, {"spread": "zone"}])}
        side = {"name": "side", "replicas": nodes, "requests": {"cpu": dice.choice(["1", "2"])}, "apart": "node"}
        if dice.random() < 0.6:
            del side["apart"]
        others = [named("scheduling.k8s.io/v1", "PriorityClass", "urgent", value=1000)]
        if change == "quota":
            others.append(named("v1", "ResourceQuota", "team", spec={"hard": {"pods": str(2 * nodes + dice.randint(0, 2))}}))
        if change == "drain" and dice.random() < 0.5:
            others.append(budget("web", dice.choice([0, 1, 1, 1])))
        self.build(nodes, [side, web], others)
        if change == "drain":
            verdicts = self.gate("--drain-nodes", "n0")
            passes = self.drain("n0") and self.ends_healthy()
        else:
            manifest = json.dumps(self.manifest_of(change, web, dice))
            verdicts = self.gate("--live", "-f", "-", stdin=manifest)
            self.run("kubectl", "apply", "-f", "-", stdin=manifest).check_returncode()
            if change == "hpa":
                least = json.loads(manifest)["spec"]["minReplicas"]
                self.cluster.wait_for("scale", lambda state: state.workloads["deployment/web"].wanted >= least)
            passes = self.ends_healthy()
            self.run("kubectl", "delete", "hpa", "--all")
        agreement = "tie" if len(verdicts) > 1 else "agrees" if verdicts == {0 if passes else 1} else "DIFFERS"
        print(f"{agreement:8}{seed:4} {change}: the gate exits {sorted(verdicts)}, the cluster ends {'well' if passes else 'short'}",
              flush=True)
        return agreement

    @staticmethod
    def manifest_of(change: str, web: Object, dice: random.Random) -> Object:
        more = web["replicas"] + dice.randint(1, 4)
        if change == "hpa":
            return named("autoscaling/v2", "HorizontalPodAutoscaler", "web", spec={
                "scaleTargetRef": {"apiVersion": "apps/v1", "kind": "Deployment", "name": "web"},
                "minReplicas": more, "maxReplicas": 20})
        if change == "priority":
            return workload_object("deployment", {"name": "vip", "replicas": dice.randint(1, 2), "pod": {"priorityClassName": "urgent"},
                                                  "requests": {"cpu": dice.choice(["1", "2", "3"])}})
        changed = {"requests": {"cpu": dice.choice(["250m", "1200m", "2500m"])}} if change == "template" else {"replicas": more}
        return workload_object("deployment", {**web, **changed})

    def one_upgrade(self, stalls: bool) -> str:
        self.build(3, [{"name": "web", "replicas": 3, "requests": {"cpu": "1500m"}}, {"name": "solo"}],
                   [budget("web", 1), budget("solo", 0 if stalls else 1)])
        self.cluster.wait_for("count its budgets", State.healthy, quiet=1)
        items = json.loads(self.run(self.binary, "rehearse", "--drain-each", "node", "-o", "json").stdout)["items"]
        foreseen = [item["domain"] for item in items if item.get("stalls")]
        stalled = []
        for node in ("n0", "n1", "n2"):
            if not self.drain(node):
                stalled = [node]
                break
            self.run("kubectl", "uncordon", node)
            self.ends_healthy()
        agreement = "agrees" if foreseen == stalled else "DIFFERS"
        print(f"{agreement:8}upgrade: rehearse stalls at {foreseen}, kubectl drain at {stalled}", flush=True)
        return agreement


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--count", type=int, default=100)
    args = parser.parse_args()
    with DrillCluster() as cluster:
        campaign = Campaign(args.binary.resolve(), cluster)
        tally = Counter(campaign.one_change(seed) for seed in range(args.first, args.first + args.count))
        tally.update(campaign.one_upgrade(stalls) for stalls in (False, True))
    print(dict(tally))
    return int(tally["DIFFERS"] > 0)


if __name__ == "__main__":
    sys.exit(main())
