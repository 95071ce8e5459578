#!/usr/bin/env python3
"""Write a Timeline and its waiting pods, to time `kschedctl replay` on a large cluster.

    replay_workload.py FOLDER [--nodes 5000] [--bound 50000] [--waiting 1000] [--events 100000]

The events are an hour of a busy cluster: heartbeats, pods' status changes, relabelling, pods that come and go, and
nodes that are cordoned and come back. The waiting pods are held by five different plugins, and nothing frees them.
"""
from __future__ import annotations

import argparse
import json
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]

CREATED = "2026-01-01T00:00:00Z"
ZONE = "topology.kubernetes.io/zone"
NAMESPACES = 50
REPLICAS = 10
SECONDS = 3600


@dataclass(frozen=True)
class Size:
    nodes: int = 5000
    bound: int = 50_000
    waiting: int = 1000
    events: int = 100_000


def node(index: int) -> Json:
    name = f"node-{index:05}"
    labels = {"kubernetes.io/hostname": name, ZONE: f"zone-{index % 3}", "pool": "gpu" if index % 50 == 0 else "main"}
    taints = [{"key": "gpu", "effect": "NoSchedule"}] if index % 50 == 0 else []
    return {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": name, "labels": labels, "creationTimestamp": CREATED},
        "spec": {"taints": taints},
        "status": {
            "allocatable": {"cpu": "32", "memory": "128Gi", "pods": "110"},
            "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": CREATED}],
        },
    }


def pod(name: str, namespace: str, app: str, spec: Json) -> Json:
    container = {"name": "main", "image": f"{app}:1", "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}}}
    return {
        "apiVersion": "v1",
        "kind": "Pod",
        "metadata": {"name": name, "namespace": namespace, "labels": {"app": app}, "creationTimestamp": CREATED},
        "spec": {"containers": [container], **spec},
        "status": {"phase": "Running" if "nodeName" in spec else "Pending"},
    }


def bound_pod(index: int, size: Size) -> Json:
    place = {"nodeName": f"node-{index % size.nodes:05}"}
    return pod(f"run-{index}", f"team-{index % NAMESPACES}", f"app-{index % 1000}", place)


def waiting_pod(index: int) -> Json:
    workload = index // REPLICAS
    app = f"wait-{workload}"
    selector = {"matchLabels": {"app": app}}
    absent = {"topologyKey": ZONE, "labelSelector": {"matchLabels": {"app": "absent"}}}
    obstacles: list[Json] = [
        {"nodeSelector": {"pool": "arm"}},
        {"nodeSelector": {"pool": "gpu"}},
        {"affinity": {"podAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [absent]}}},
        {
            "topologySpreadConstraints": [
                {"maxSkew": 1, "topologyKey": "rack", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": selector}
            ]
        },
        {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "absent"}}]},
    ]
    return pod(f"{app}-{index}", f"team-{workload % NAMESPACES}", app, obstacles[workload % len(obstacles)])


def update(kind: str, target: Json, patch: Json) -> Json:
    return {"update": {"apiVersion": "v1", "kind": kind, **target, "patch": patch}}


def changes(size: Size, rng: random.Random) -> Iterator[Json]:
    """Yield events without end."""
    first, last = 0, size.bound  # the bound pods that exist

    def pod_named(index: int) -> Json:
        return {"namespace": f"team-{index % NAMESPACES}", "name": f"run-{index}"}

    while True:
        some_node = {"name": f"node-{rng.randrange(size.nodes):05}"}
        some_pod = pod_named(rng.randrange(first, last))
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
            yield {"create": bound_pod(last, size)}
            yield {"delete": {"apiVersion": "v1", "kind": "Pod", **pod_named(first)}}
            first, last = first + 1, last + 1


def write(folder: Path, size: Size) -> tuple[Path, Path]:
    """Write the snapshot and the Timeline, and return their paths."""
    folder.mkdir(parents=True, exist_ok=True)
    items = [node(i) for i in range(size.nodes)]
    items += [bound_pod(i, size) for i in range(size.bound)]
    items += [waiting_pod(i) for i in range(size.waiting)]
    snapshot = folder / "replay-snapshot.json"
    snapshot.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}, indent=4))

    times = (f"{number * SECONDS * 1000 // size.events}ms" for number in range(size.events))
    events = [{"at": at, **change} for at, change in zip(times, changes(size, random.Random(0)))]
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
