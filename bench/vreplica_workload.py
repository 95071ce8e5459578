#!/usr/bin/env python3
"""Write a snapshot in which Knative's scheduler has to place every vreplica of many vpods.

    vreplica_workload.py OUT.json [--vpods 1000] [--vreplicas 100] [--pods 200] [--algorithm policy]

Time `kschedctl schedule -f OUT.json -o json` on it.
"""
from __future__ import annotations

import argparse
from pathlib import Path

from api_objects import Object, stored, write_list, zoned_node

NAMESPACE = "knative-eventing"
SKEW = '{"MaxSkew": 2}'
# Every predicate, and every priority that adds.
POLICY = {
    "predicates": [{"name": "PodFitsResources"}, {"name": "NoMaxResourceCount", "args": '{"NumPartitions": 100}'},
                   {"name": "EvenPodSpread", "args": SKEW}],
    "priorities": [{"name": "AvailabilityZonePriority", "weight": 10, "args": SKEW},
                   {"name": "AvailabilityNodePriority", "weight": 5, "args": SKEW},
                   {"name": "EvenPodSpread", "weight": 5, "args": SKEW},
                   {"name": "LowestOrdinalPriority", "weight": 1}],
}


def objects(vpods: int, vreplicas: int, pods: int, algorithm: str) -> list[Object]:
    nodes = max(1, pods // 4)
    # Twice the room needed, so that no vpod stops early.
    settings: Object = {"statefulSet": "adapter", "podCapacity": 2 * vpods * vreplicas // pods + 1, "algorithm": algorithm}
    if algorithm == "policy":
        settings["schedulerPolicy"] = POLICY
    adapter = {"name": "adapter", "namespace": NAMESPACE}
    return [
        *(zoned_node(i, {"cpu": "8", "memory": "32Gi", "pods": "110"}) for i in range(nodes)),
        stored("apps/v1", "StatefulSet", adapter, spec={"replicas": pods}),
        *(stored("v1", "Pod", {"name": f"adapter-{i}", "namespace": NAMESPACE},
                 spec={"nodeName": f"node-{i % nodes}", "containers": [{"name": "adapter"}]},
                 status={"phase": "Running"}) for i in range(pods)),
        stored("kschedctl/v1", "VPodScheduler", adapter, spec=settings),
        *(stored("kschedctl/v1", "VPod", {"name": f"source-{i}", "namespace": "default"}, spec={"vreplicas": vreplicas})
          for i in range(vpods)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--vpods", type=int, default=1000)
    parser.add_argument("--vreplicas", type=int, default=100)
    parser.add_argument("--pods", type=int, default=200)
    parser.add_argument("--algorithm", default="policy", choices=["policy", "maxfillup", "current"])
    args = parser.parse_args()
    write_list(args.out, objects(args.vpods, args.vreplicas, args.pods, args.algorithm))


if __name__ == "__main__":
    main()
