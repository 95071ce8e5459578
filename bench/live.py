#!/usr/bin/env python3
"""Time a live `explain pod` against a bare fetch of the nodes and pods, on a real API server on loopback.

    bench/live.py build/kschedctl [--nodes 5000] [--pods-per-node 4] [--seconds 600]

It stops adding nodes after --seconds. It needs what tests/e2e/run.py needs.
"""
from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))
from control_plane import ControlPlane, control_plane  # noqa: E402

WRITERS = 4
ROUNDS = 3
PODS = "/api/v1/namespaces/default/pods"


def node(index: int) -> dict[str, Any]:
    room = {"cpu": "16", "memory": "64Gi", "pods": "110"}
    labels = {"kubernetes.io/hostname": f"node-{index}", "topology.kubernetes.io/zone": f"zone-{index % 3}"}
    return {"metadata": {"name": f"node-{index}", "labels": labels}, "status": {"allocatable": room, "capacity": room}}


def pod(name: str, app: str, cpu: str, node_name: str = "") -> dict[str, Any]:
    container = {"name": "main", "image": "example.test/app:1", "resources": {"requests": {"cpu": cpu, "memory": "1Gi"}}}
    return {"metadata": {"name": name, "labels": {"app": app}}, "spec": {"nodeName": node_name, "containers": [container]}}


def populate(plane: ControlPlane, nodes: int, pods_per_node: int, seconds: float) -> int:
    """Returns how many nodes there was time for."""
    deadline = time.monotonic() + seconds
    made: list[int] = []

    def share(writer: int) -> Iterator[tuple[str, dict[str, Any]]]:
        for index in range(writer, nodes, WRITERS):
            if time.monotonic() > deadline:
                return
            made.append(index)
            yield "/api/v1/nodes", node(index)
            for slot in range(pods_per_node):
                yield PODS, pod(f"pod-{index}-{slot}", f"app-{index % 100}", "1", f"node-{index}")

    with ThreadPoolExecutor(WRITERS) as pool:
        list(pool.map(lambda writer: plane.create(share(writer)), range(WRITERS)))
    plane.create([(PODS, pod("pending", "large", "16"))])
    return len(made)


def measure(plane: ControlPlane, commands: list[list[str]]) -> tuple[float, float, int]:
    """Wall seconds, CPU seconds with all child processes, and the KiB of the largest process."""
    start, cpu, peak = time.monotonic(), 0.0, 0
    for command in commands:
        process = subprocess.Popen(command, env=plane.env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            raise RuntimeError(f"{command} failed")
        cpu, peak = cpu + usage.ru_utime + usage.ru_stime, max(peak, usage.ru_maxrss)
    return time.monotonic() - start, cpu, peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--pods-per-node", type=int, default=4)
    parser.add_argument("--seconds", type=float, default=600)
    args = parser.parse_args()
    subjects = {"kubectl get --raw, nodes and pods": [["kubectl", "get", "--raw", f"/api/v1/{resource}"]
                                                      for resource in ("nodes", "pods")],
                "kschedctl explain pod": [[args.binary, "explain", "pod", "pending"]]}
    with control_plane() as plane:
        nodes = populate(plane, args.nodes, args.pods_per_node, args.seconds)
        rounds = [[measure(plane, commands) for commands in subjects.values()] for _ in range(ROUNDS)]
    print(f"{nodes} nodes, {nodes * args.pods_per_node} pods; medians of {ROUNDS}")
    for name, runs in zip(subjects, zip(*rounds)):
        wall, cpu, peak = (float(statistics.median(column)) for column in zip(*runs))
        print(f"{name:36}{wall:6.2f} s{cpu:6.2f} s CPU{peak / 1024:6.0f} MB")


if __name__ == "__main__":
    main()
