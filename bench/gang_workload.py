#!/usr/bin/env python3
"""Write a snapshot in which one large gang waits, and the cluster has room for all or some of its members.

    gang_workload.py OUT.json [--nodes 5000] [--members 1000] [--room 1000] [--dialect scheduler-plugins]

It prints the command to time. The dialect `plain` gives the same pods without a gang, to compare with.
"""
from __future__ import annotations

import argparse
from pathlib import Path

from api_objects import Object, stored, write_list, zoned_node

GANG = "train"
GPU = "nvidia.com/gpu"
# What makes kschedctl run each dialect's plugin.
FLAGS = {
    "plain": ["--kube-version", "1.35"],
    "scheduler-plugins": ["--kube-version", "1.35", "--gang-scheduler", "scheduler-plugins"],
    "koordinator": ["--kube-version", "1.35", "--gang-scheduler", "koordinator"],
    "workload": ["--kube-version", "1.35", "--feature-gates", "GenericWorkload=true,GangScheduling=true"],
    "native": ["--kube-version", "1.37", "--feature-gates", "GenericWorkload=true"],
    "volcano": ["--kube-version", "1.35"],
}
MEMBER_LABELS: dict[str, dict[str, str]] = {
    "scheduler-plugins": {"scheduling.x-k8s.io/pod-group": GANG},
    "koordinator": {"pod-group.scheduling.sigs.k8s.io": GANG},
}
MEMBER_FIELDS: dict[str, Object] = {
    "workload": {"workloadRef": {"name": GANG, "podGroup": "workers"}},
    "native": {"schedulingGroup": {"podGroupName": GANG}},
    "volcano": {"schedulerName": "volcano"},
}


def pod(name: str, gpus: int, labels: Object, phase: str, **spec: object) -> Object:
    resources = {"requests": {"cpu": "8", "memory": "64Gi", GPU: str(gpus)}, "limits": {GPU: str(gpus)}}
    annotations = {"scheduling.k8s.io/group-name": GANG} if spec.get("schedulerName") == "volcano" else {}
    return stored("v1", "Pod", {"name": name, "namespace": "ml", "labels": labels, "annotations": annotations},
                  status={"phase": phase},
                  spec={"containers": [{"name": "main", "image": "trainer", "resources": resources}], **spec})


def declaration(dialect: str, members: int) -> list[Object]:
    metadata, policy = {"name": GANG, "namespace": "ml"}, {"gang": {"minCount": members}}
    kinds: dict[str, tuple[str, str, Object]] = {
        "scheduler-plugins": ("scheduling.x-k8s.io/v1alpha1", "PodGroup", {"minMember": members}),
        "koordinator": ("scheduling.sigs.k8s.io/v1alpha1", "PodGroup", {"minMember": members}),
        "workload": ("scheduling.k8s.io/v1alpha1", "Workload", {"podGroups": [{"name": "workers", "policy": policy}]}),
        "native": ("scheduling.k8s.io/v1beta1", "PodGroup", {"schedulingPolicy": policy}),
        "volcano": ("scheduling.volcano.sh/v1beta1", "PodGroup", {"minMember": members}),
    }
    if dialect == "plain":
        return []
    api_version, kind, spec = kinds[dialect]
    queues = [stored(api_version, "Queue", {"name": "default"}, status={"state": "Open"})] if dialect == "volcano" else []
    return [*queues, stored(api_version, kind, metadata, spec=spec)]


def objects(nodes: int, members: int, room: int, dialect: str) -> list[Object]:
    # A member takes a whole node. The free nodes are spread evenly, and a notebook holds a GPU of each other one.
    free = {i * nodes // room for i in range(room)}
    labels, fields = MEMBER_LABELS.get(dialect, {}), MEMBER_FIELDS.get(dialect, {})
    return [
        *(zoned_node(i, {"cpu": "96", "memory": "1Ti", "pods": "110", GPU: "8"}) for i in range(nodes)),
        *(pod(f"notebook-{i}", 1, {}, "Running", nodeName=f"node-{i}") for i in range(nodes) if i not in free),
        *declaration(dialect, members),
        *(pod(f"{GANG}-{i}", 8, labels, "Pending", **fields) for i in range(members)),
    ]


def write(path: Path, nodes: int, members: int, room: int, dialect: str) -> list[str]:
    """Returns the arguments that schedule it."""
    write_list(path, objects(nodes, members, room, dialect))
    return ["schedule", "-f", str(path), *FLAGS[dialect], "-o", "json"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--members", type=int, default=1000)
    parser.add_argument("--room", type=int, default=1000, help="for how many members")
    parser.add_argument("--dialect", default="scheduler-plugins", choices=list(FLAGS))
    args = parser.parse_args()
    print("kschedctl", *write(args.out, args.nodes, args.members, args.room, args.dialect))


if __name__ == "__main__":
    main()
