"""Clusters and manifests with a chosen count of workloads, replicas, pools, queues or budgets."""
from __future__ import annotations

from collections.abc import Callable

import actor_workloads
from api_objects import Object, stored, zoned_node

ROOM = {"cpu": "64", "memory": "256Gi", "pods": "110"}
VOLCANO = "scheduling.volcano.sh/v1beta1"


def nodes(count: int = 1000) -> list[Object]:
    return [zoned_node(number, ROOM) for number in range(count)]


def deployment(name: str, replicas: int, cpu: str, **spec: object) -> Object:
    labels = {"app": name}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name, "namespace": "bench"},
            "spec": {"replicas": replicas, "selector": {"matchLabels": labels}, **spec, "template": {
                "metadata": {"labels": labels}, "spec": {"containers": actor_workloads.containers(cpu)}}}}


def running(name: str, replicas: int, first_node: int = 0) -> list[Object]:
    """A stored Deployment, its ReplicaSet and its pods."""
    def owned_by(kind: str, owner: str) -> Object:
        return {"ownerReferences": [{"apiVersion": "apps/v1", "kind": kind, "name": owner, "controller": True}]}

    spec = deployment(name, replicas, "100m")["spec"]
    metadata = {"namespace": "bench", "labels": {"app": name, "pod-template-hash": "old"}}
    return [stored("apps/v1", "Deployment", {"name": name, "namespace": "bench"}, spec=spec),
            stored("apps/v1", "ReplicaSet", {"name": f"{name}-old", **metadata, **owned_by("Deployment", name)}, spec=spec),
            *(stored("v1", "Pod", {"name": f"{name}-old-{i}", **metadata, **owned_by("ReplicaSet", f"{name}-old")},
                     spec={"nodeName": f"node-{(first_node + i) % 1000}", **spec["template"]["spec"]},
                     status={"phase": "Running"}) for i in range(replicas))]


def workloads(count: int) -> list[Object]:
    """Deployments of one namespace, which all roll."""
    return [*nodes(), *(item for i in range(count) for item in running(f"app{i}", 4, 4 * i)),
            *(deployment(f"app{i}", 4, "200m") for i in range(count))]


def replicas(count: int) -> list[Object]:
    """One Deployment, which rolls a pod at a time."""
    one_by_one = {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 0}}
    return [*nodes(), *running("app", count), deployment("app", count, "200m", strategy=one_by_one)]


def budgets(count: int) -> list[Object]:
    """A budget for each Deployment, to drain a zone against."""
    return [*nodes(), *(item for i in range(count) for item in running(f"app{i}", 4, 4 * i)),
            *({"apiVersion": "policy/v1", "kind": "PodDisruptionBudget", "metadata": {"name": f"app{i}", "namespace": "bench"},
               "spec": {"maxUnavailable": 1, "selector": {"matchLabels": {"app": f"app{i}"}}}} for i in range(count))]


def karpenter_pools(count: int) -> list[Object]:
    return [*nodes(), *actor_workloads.karpenter_pools(count), *actor_workloads.team_pods(25 * count, count)]


def autoscaler_groups(count: int) -> list[Object]:
    return [*nodes(), *actor_workloads.team_pods(25 * count, count),
            *({"apiVersion": "kschedctl/v1", "kind": "NodeGroup", "metadata": {"name": f"group-{i}"},
               "spec": {"maxSize": 100, "template": {"labels": {"team": f"team-{i}"}, "capacity": ROOM}}} for i in range(count))]


def kueue_queues(count: int) -> list[Object]:
    return actor_workloads.kueue_objects(count)


def volcano_queues(count: int) -> list[Object]:
    """A group of two pods in each."""
    return [*nodes(), *(item for i in range(count) for item in (
        stored(VOLCANO, "Queue", {"name": f"queue-{i}"}, status={"state": "Open"}),
        stored(VOLCANO, "PodGroup", {"name": f"group-{i}", "namespace": "bench"}, spec={"minMember": 2, "queue": f"queue-{i}"}),
        *(stored("v1", "Pod", {"name": f"group-{i}-{member}", "namespace": "bench",
                               "annotations": {"scheduling.k8s.io/group-name": f"group-{i}"}},
                 spec={"schedulerName": "volcano", "containers": actor_workloads.containers("1")}) for member in range(2))))]


# What grows, its objects, the larger count, and further arguments of `schedule`.
ROWS: list[tuple[str, Callable[[int], list[Object]], int, tuple[str, ...]]] = [
    ("Deployments that roll", workloads, 10_000, ()),
    ("replicas that roll one by one", replicas, 20_000, ()),
    ("budgets in the way of a drain", budgets, 10_000, ("--drain-nodes", "topology.kubernetes.io/zone=zone-0")),
    ("Karpenter pools, with 25 pods each", karpenter_pools, 200, ()),
    ("Cluster Autoscaler groups, with 25 pods each", autoscaler_groups, 100, ()),
    ("Kueue queues, with 50 Workloads each", kueue_queues, 2000, ()),
    ("Volcano queues, with a group each", volcano_queues, 5000, ()),
]
