#!/usr/bin/env python3
"""Write a Timeline and its waiting pods, to time `kschedctl replay` on a large cluster.

    replay_workload.py FOLDER [--nodes 5000] [--bound 50000] [--waiting 1000] [--events 100000]

The cluster is that of cluster_workload.py. The events are a busy hour: heartbeats, pods' status changes, relabelling,
pods that come and go, and nodes that are cordoned and come back. Five different plugins hold the waiting pods, and
nothing frees them.
"""
from __future__ import annotations

import argparse
import itertools
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cluster_workload
from api_objects import ZONE, Object, stored, write_list

REPLICAS = 10
SECONDS = 3600


@dataclass(frozen=True)
class Size:
    nodes: int = 5000
    bound: int = 50_000
    waiting: int = 1000
    events: int = 100_000


def pod(name: str, namespace: str, app: str, spec: Object) -> Object:
    container = {"name": "main", "image": f"{app}:1", "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}}}
    return stored("v1", "Pod", {"name": name, "namespace": namespace, "labels": {"app": app}},
                  spec={"containers": [container], **spec},
                  status={"phase": "Running" if "nodeName" in spec else "Pending"})


def waiting_pod(index: int) -> Object:
    workload = index // REPLICAS
    app = f"wait-{workload}"
    selector = {"matchLabels": {"app": app}}
    absent = {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "absent"}}}
    obstacles: list[Object] = [
        {"nodeSelector": {"pool": "arm"}},
        {"nodeSelector": {"pool": "reserved"}},
        {"affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [absent]}}},
        {
            "topologySpreadConstraints": [
                {"maxSkew": 1, "topologyKey": "rack", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
            ]
        },
        {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "absent"}}]},
    ]
    return pod(f"{app}-{index}", "waiting", app, obstacles[workload % len(obstacles)])


def update(kind: str, target: Object, patch: Object) -> Object:
    return {"update": {"apiVersion": "v1", "kind": kind, **target, "patch": patch}}


def changes(cluster: cluster_workload.Workload, rng: random.Random) -> Iterator[Object]:
    """Yield events without end."""
    def name_of(number: int) -> Object:
        _, _, values = next(cluster_workload.pod_items(cluster, number))
        return {"namespace": f"n{values['ns']}", "name": f"p{values['pod']}"}

    def any_node() -> str:
        return f"worker-{rng.randrange(cluster.nodes):06}"

    running = [name_of(number) for number in range(cluster.bound)]
    for serial in itertools.count():
        some_node = {"name": any_node()}
        slot = rng.randrange(len(running))
        some_pod = running[slot]
        draw = rng.random()
        if draw < 0.45:
            beat = {"type": "Ready", "status": "True", "lastHeartbeatTime": "2026-01-01T01:00:00Z"}
            yield update("Node", some_node, {"status": {"conditions": [beat]}})
        elif draw < 0.80:
            ready = {"type": "Ready", "status": rng.choice(["True", "False"])}
            yield update("Pod", some_pod, {"status": {"conditions": [ready]}})
        elif draw < 0.87:
            yield update("Pod", some_pod, {"metadata": {"labels": {"revision": str(rng.randrange(100))}}})
        elif draw < 0.89:
            yield update("Node", some_node, {"metadata": {"labels": {"checked": str(rng.randrange(100))}}})
        elif draw < 0.8905:
            yield update("Node", some_node, {"spec": {"unschedulable": True}})
            yield update("Node", some_node, {"spec": {"unschedulable": False}})
        else:
            running[slot] = {**some_pod, "name": f"new-{serial}"}
            place = {"nodeName": any_node()}
            yield {"create": pod(f"new-{serial}", some_pod["namespace"], f"new-{serial % 100}", place)}
            yield {"delete": {"apiVersion": "v1", "kind": "Pod", **some_pod}}


def write(folder: Path, size: Size) -> tuple[Path, Path]:
    """Write the snapshot and the Timeline, and return their paths."""
    snapshot = folder / "replay-snapshot"
    snapshot.mkdir(parents=True, exist_ok=True)
    cluster = cluster_workload.Workload(nodes=size.nodes, bound=size.bound, pending=0)
    cluster_workload.write(snapshot / "cluster.json", cluster)
    write_list(snapshot / "waiting.json", [waiting_pod(i) for i in range(size.waiting)])

    times = (f"{number * SECONDS * 1000 // size.events}ms" for number in range(size.events))
    events = [{"at": at, **change} for at, change in zip(times, changes(cluster, random.Random(0)))]
    timeline = folder / "replay-timeline.json"
    timeline.write_text(json.dumps({"apiVersion": "kschedctl/v1", "kind": "Timeline", "events": events}))
    return snapshot, timeline


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    for name, default in vars(Size()).items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    print(*write(args.folder, Size(args.nodes, args.bound, args.waiting, args.events)), sep="\n")


if __name__ == "__main__":
    main()
