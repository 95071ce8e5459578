"""Snapshots in which Karpenter or Kueue has much to decide."""
from __future__ import annotations

from api_objects import Object, stored, zoned_node

KUEUE = "kueue.x-k8s.io/v1beta2"


def containers(cpu: str) -> list[Object]:
    return [{"name": "main", "image": "app", "resources": {"requests": {"cpu": cpu, "memory": "512Mi"}}}]


def full_cluster(nodes: int) -> list[Object]:
    return [*(zoned_node(i, {"cpu": "4", "memory": "16Gi", "pods": "110"}) for i in range(nodes)),
            *(stored("v1", "Pod", {"name": f"running-{i}", "namespace": "bench"}, status={"phase": "Running"},
                     spec={"nodeName": f"node-{i % nodes}", "containers": containers("200m")}) for i in range(20 * nodes))]


def instance_type(number: int) -> Object:
    cpus = 2 ** (1 + number % 6)
    return {"name": f"type-{number}", "labels": {"karpenter.k8s.aws/instance-family": f"family-{number // 6}"},
            "capacity": {"cpu": str(cpus), "memory": f"{cpus * (2 + number % 5)}Gi", "pods": "110"},
            "offerings": [{"zone": f"zone-{zone}", "capacityType": kind, "price": cpus * price + number / 1e4}
                          for zone in range(3) for kind, price in (("on-demand", 0.05), ("spot", 0.02))]}


def karpenter_pools(count: int) -> list[Object]:
    """One for each team, and 800 instance types."""
    ready = {"conditions": [{"type": "Ready", "status": "True"}]}
    return [{"apiVersion": "kschedctl/v1", "kind": "InstanceTypes", "metadata": {"name": "all"},
             "instanceTypes": [instance_type(number) for number in range(800)]},
            *(stored("karpenter.sh/v1", "NodePool", {"name": f"pool-{i}"}, status=ready,
                     spec={"template": {"metadata": {"labels": {"team": f"team-{i}"}}}}) for i in range(count))]


def team_pods(count: int, teams: int) -> list[Object]:
    """Pending pods, each of which selects the nodes of its team."""
    return [stored("v1", "Pod", {"name": f"pending-{i}", "namespace": "bench"}, status={"phase": "Pending"},
                   spec={"nodeSelector": {"team": f"team-{i % teams}"}, "containers": containers(f"{500 * (1 + i % 7)}m")})
            for i in range(count)]


def karpenter_objects(pools: int) -> list[Object]:
    """5,000 full nodes and 5,000 pending pods of 20 teams. With no pools, only kube-scheduler has work."""
    return [*full_cluster(5000), *karpenter_pools(pools), *team_pods(5000, 20)]


def kueue_objects(queues: int) -> list[Object]:
    """Cohorts of ten queues. Each queue has 50 pending Workloads, and quota for half of them."""
    groups = [{"coveredResources": ["cpu", "memory"], "flavors": [{"name": "any", "resources": [
        {"name": "cpu", "nominalQuota": "50"}, {"name": "memory", "nominalQuota": "1Ti"}]}]}]
    return [
        stored(KUEUE, "ResourceFlavor", {"name": "any"}),
        *(stored(KUEUE, "ClusterQueue", {"name": f"queue-{i}"}, spec={
            "cohortName": f"cohort-{i // 10}", "namespaceSelector": {}, "resourceGroups": groups,
            "preemption": {"reclaimWithinCohort": "Any", "withinClusterQueue": "LowerPriority"}}) for i in range(queues)),
        *(stored(KUEUE, "LocalQueue", {"name": f"queue-{i}", "namespace": "bench"}, spec={"clusterQueue": f"queue-{i}"})
          for i in range(queues)),
        *(stored(KUEUE, "Workload", {"name": f"job-{i}", "namespace": "bench"}, spec={
            "queueName": f"queue-{i % queues}", "priority": i % 3,
            "podSets": [{"name": "main", "count": 2, "template": {"spec": {"containers": containers("1")}}}]})
          for i in range(50 * queues))]
