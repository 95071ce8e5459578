#!/usr/bin/env python3
"""Check live explain, verify and snapshot against a real kube-scheduler on loopback.

    tests/e2e/run.py build/kschedctl

Installs Debian's etcd-server, and conda-forge's Kubernetes with micromamba, where they are missing. The latter is kept
under $KUBE_BINARIES (default ~/.cache/kube-binaries). No other cluster or kubeconfig is touched.
"""
from __future__ import annotations

import gzip
import json
import re
import subprocess
import sys
import unittest
from pathlib import Path
from typing import Any

from controlplane import RELEASE, ControlPlane, control_plane

HERE = Path(__file__).resolve().parent
UNSCHEDULABLE = {"hungry", "picky", "loner", "ledger"}


def recorded_messages(plane: ControlPlane) -> dict[str, str]:
    """What the real scheduler wrote on each pod that has no node."""
    pods = json.loads(plane.kubectl("get", "pods", "-n", "shop", "-o", "json"))["items"]
    return {pod["metadata"]["name"]: "".join(condition.get("message", "") for condition in pod["status"].get("conditions", []))
            for pod in pods if "nodeName" not in pod["spec"]}


def grant_documented_role(plane: ControlPlane) -> None:
    """`reader` gets the ClusterRole of the manual, and `no-volumes` the same without claims and volumes."""
    role = re.findall(r"```yaml\n(.*?)```", (HERE.parents[1] / "docs/live.md").read_text(), re.DOTALL)[0]
    lesser = re.sub(r",\s*persistentvolume\w+", "", role).replace("name: kschedctl", "name: lesser")
    for name, text, user in (("kschedctl", role, "reader"), ("lesser", lesser, "no-volumes")):
        plane.kubectl("create", "-f", "-", stdin=text)
        plane.kubectl("create", "clusterrolebinding", name, f"--clusterrole={name}", f"--user={user}")


class LiveCluster(unittest.TestCase):
    binary: Path
    plane: ControlPlane
    messages: dict[str, str]

    @classmethod
    def setUpClass(cls) -> None:
        cls.plane = plane = cls.enterClassContext(control_plane())
        grant_documented_role(plane)
        plane.kubectl("create", "-f", str(HERE / "cluster.yaml"))
        scheduler = plane.start_scheduler()
        plane.wait_until("kube-scheduler",
                         lambda: (found := recorded_messages(plane)).keys() == UNSCHEDULABLE and all(found.values()))
        scheduler.kill()
        scheduler.wait()
        cls.messages = recorded_messages(plane)

    def kschedctl(self, *arguments: object, status: int = 0) -> subprocess.CompletedProcess[str]:
        run = subprocess.run([self.binary, *map(str, arguments)], env=self.plane.env, capture_output=True, text=True,
                             timeout=300)
        self.assertEqual(run.returncode, status, run.stdout + run.stderr)
        return run

    def outcome(self, *arguments: object) -> Any:
        return json.loads(self.kschedctl(*arguments, "-o", "json").stdout)

    def assert_agrees(self, outcome: Any, names: set[str]) -> None:
        for name in names:
            pod = outcome["pods"][f"shop/{name}"]
            self.assertEqual((pod["result"], pod["message"], pod.get("partial", False)),
                             ("Unschedulable", self.messages[name], False))

    def test_explain_gives_the_recorded_message(self) -> None:
        for name in UNSCHEDULABLE:
            outcome = self.outcome("explain", "pod", name)
            self.assert_agrees(outcome, {name})
            self.assertEqual((outcome["basis"]["kubeVersion"], outcome["basis"]["versionFrom"]), (RELEASE, "server"))

    def test_verify_agrees(self) -> None:
        self.kschedctl("verify")

    def test_verify_notices_another_release(self) -> None:
        self.kschedctl("verify", "--kube-version", "1.29", status=1)

    def test_snapshot_gives_the_same_outcome_and_no_secret(self) -> None:
        file = self.plane.folder / "snapshot.json.gz"
        self.kschedctl("snapshot", file)
        saved = self.outcome("schedule", "--each", "--detail", "-f", file)
        live = self.outcome("schedule", "--each", "--detail")
        self.assertEqual(live["basis"].pop("context"), "admin")
        self.assertEqual(saved, live)
        self.assert_agrees(saved, UNSCHEDULABLE)
        self.kschedctl("verify", "-f", file)
        self.assertNotIn(b"never-saved", gzip.decompress(file.read_bytes()))

    def test_the_documented_role_is_enough(self) -> None:
        outcome = self.outcome("schedule", "--each", "--context", "reader")
        self.assert_agrees(outcome, UNSCHEDULABLE)
        self.assertEqual(outcome.get("warnings", []), [])

    def test_a_user_who_may_not_list_volumes_is_told_the_gap(self) -> None:
        file = self.plane.folder / "lesser.yaml"
        user = ("--context", "no-volumes")
        for run in (self.kschedctl("snapshot", file, *user), self.kschedctl("verify", *user)):
            self.assertRegex(run.stderr, r"may not list .*persistentvolumeclaims")
        for source in (user, ("-f", str(file))):
            self.assert_agrees(self.outcome("explain", "pod", "hungry", *source), {"hungry"})
            self.assertTrue(self.outcome("explain", "pod", "ledger", *source)["pods"]["shop/ledger"]["partial"])

    def test_live_adds_the_cluster_to_a_manifest(self) -> None:
        file = self.plane.folder / "manifest.yaml"
        file.write_text("{apiVersion: v1, kind: Pod, metadata: {name: new, namespace: shop},"
                        " spec: {containers: [{name: main, image: app}]}}")
        self.assertEqual(self.outcome("schedule", "--live", "-f", file)["pods"]["shop/new"]["node"], "alder")

    def test_it_is_a_kubectl_plugin(self) -> None:
        plugins = self.plane.folder / "plugins"
        plugins.mkdir()
        (plugins / "kubectl-sched").symlink_to(self.binary)
        run = subprocess.run(["kubectl", "sched", "explain", "pod", "picky", "-o", "json"], capture_output=True, check=True,
                             env={**self.plane.env, "PATH": f"{plugins}:{self.plane.env['PATH']}"})
        self.assert_agrees(json.loads(run.stdout), {"picky"})

    def test_an_unknown_context_is_trouble(self) -> None:
        self.assertIn("nowhere", self.kschedctl("schedule", "--context", "nowhere", status=2).stderr)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    LiveCluster.binary = Path(sys.argv.pop(1)).resolve()
    unittest.main(verbosity=2)
