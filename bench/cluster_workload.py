#!/usr/bin/env python3
"""Write a large cluster as `kubectl get -o json` or `-o yaml` prints it, by the ending of OUT.

    cluster_workload.py OUT.json [--shape basic] [--nodes 5000] [--bound 20000] [--pending 5000]

Workloads have 50 replicas; a fifth of the bound ones carry anti-affinity. The pod bench/too-big fits nowhere.
"""
from __future__ import annotations

import argparse
import json
import textwrap
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from api_objects import CREATED, HOST, ZONE, Object, stored

SHAPES = {
    "basic": "plain pending pods",
    "spread": "a hard spread over zones and a soft one over hosts",
    "affinity": "required anti-affinity by host and preferred affinity by zone",
    "preempt": "each pending pod must empty a largest node",
    "unique": "every pod has labels and selectors of its own",
    "namespaces": "one namespace for every two bound pods, and terms that select namespaces",
    "volumes": "every pod has a claim and a volume",
    "nowhere": "the pending pods fit nowhere",
}
REPLICAS = 50


@dataclass(frozen=True)
class Workload:
    shape: str = "basic"
    nodes: int = 5000
    bound: int = 20_000
    pending: int = 5000
    owned: bool = False  # every app has a Deployment and a ReplicaSet

    @property
    def namespaces(self) -> int:
        return self.bound // 2 if self.shape == "namespaces" else 20


# An object is a template, its arguments, and the values of its %(name)s holes. Each template is serialized only once.
Item = tuple[Callable[..., Object], tuple[object, ...], dict[str, object]]


def namespace() -> Object:
    return stored("v1", "Namespace", {"name": "%(namespace)s", "labels": {"unit": "u%(unit)s"}})


def node(cpu: int, reserved: bool) -> Object:
    room = {"cpu": str(cpu), "memory": f"{4 * cpu}Gi", "ephemeral-storage": "300Gi", "pods": "110"}
    labels = {HOST: "worker-%(node)06d", ZONE: "zone-%(zone)s", "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64",
              "pool": "reserved" if reserved else "shared"}
    images = [{"names": [f"registry.example/w%(image)s{slot:02d}:v1"], "sizeBytes": 10**8 + slot * 10**7} for slot in range(20)]
    return stored("v1", "Node", {"name": "worker-%(node)06d", "labels": labels},
                  spec={"taints": [{"key": "pool", "value": "reserved", "effect": "NoSchedule"}]} if reserved else {},
                  status={"allocatable": room, "capacity": dict(room), "images": images,
                          "nodeInfo": {"kubeletVersion": "v1.34.3"},
                          "conditions": [{"type": "Ready", "status": "True", "lastHeartbeatTime": CREATED}]})


def term(key: str, app: str = "w%(app)s") -> Object:
    return {"topologyKey": key, "labelSelector": {"matchLabels": {"app": app}}}


def constraints(rule: str) -> Object:
    required, preferred = "requiredDuringSchedulingIgnoredDuringExecution", "preferredDuringSchedulingIgnoredDuringExecution"
    spread = [{"maxSkew": 1, "whenUnsatisfiable": "DoNotSchedule", **term(ZONE)},
              {"maxSkew": 1, "whenUnsatisfiable": "ScheduleAnyway", **term(HOST)}]
    apart = {"podAntiAffinity": {required: [term(HOST)]}}
    near = {"podAffinity": {preferred: [{"weight": 50, "podAffinityTerm": term(ZONE, "w%(peer)s")}]}}
    rules: dict[str, Object] = {
        "apart": {"affinity": apart},
        "rather-apart": {"affinity": {"podAntiAffinity": {preferred: [{"weight": 100, "podAffinityTerm": term(ZONE)}]}}},
        "spread": {"topologySpreadConstraints": spread},
        "affinity": {"affinity": apart | near},
        "unique": {"affinity": apart | near, "topologySpreadConstraints": spread},
        "namespaces": {"affinity": {"podAntiAffinity": {required: [
            term(HOST) | {"namespaceSelector": {"matchLabels": {"unit": "u%(unit)s"}}}]}}},
        "preempt": {"priority": 1000, "priorityClassName": "critical"},
        "volumes": {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "data-%(pod)s"}}]},
    }
    return rules.get(rule, {})


def pod(rule: str, bound: bool) -> Object:
    def probe(path: str) -> Object:
        return {"httpGet": {"path": path, "port": 8080, "scheme": "HTTP"}, "failureThreshold": 3, "periodSeconds": 10,
                "successThreshold": 1, "timeoutSeconds": 1}

    container = {"name": "app", "image": "registry.example/w%(app)s:v1", "imagePullPolicy": "IfNotPresent",
                 "env": [{"name": f"OPTION_{number}", "value": f"some-value-of-option-{number}"} for number in range(6)],
                 "ports": [{"containerPort": 8080, "name": "http", "protocol": "TCP"}],
                 "livenessProbe": probe("/live"), "readinessProbe": probe("/ready"),
                 "resources": {"requests": {"cpu": "m%(cpu)s", "memory": "m%(memory)s"}},
                 "volumeMounts": [{"mountPath": "/data", "name": "data", "readOnly": True}]}
    spec = {"containers": [container], "volumes": [{"name": "data", "configMap": {"name": "w%(app)s", "defaultMode": 420}}],
            "dnsPolicy": "ClusterFirst", "restartPolicy": "Always", "schedulerName": "default-scheduler", "priority": 0,
            "terminationGracePeriodSeconds": 30,
            "tolerations": [{"key": f"node.kubernetes.io/{key}", "operator": "Exists", "effect": "NoExecute",
                             "tolerationSeconds": 300} for key in ("not-ready", "unreachable")], **constraints(rule)}
    status: Object = {"phase": "Pending"}
    if bound:
        spec["nodeName"] = "worker-%(node)06d"
        status = {"phase": "Running", "qosClass": "Burstable", "startTime": CREATED,
                  "conditions": [{"type": kind, "status": "True", "lastTransitionTime": CREATED}
                                 for kind in ("Initialized", "Ready", "ContainersReady", "PodScheduled")],
                  "containerStatuses": [{"name": "app", "image": "registry.example/w%(app)s:v1", "ready": True,
                                         "imageID": "sha256:%(app)064x", "containerID": "containerd://%(number)064x",
                                         "restartCount": 0, "started": True, "state": {"running": {"startedAt": CREATED}}}]}
    metadata = {"name": "p%(pod)s", "namespace": "n%(ns)s", "annotations": {"example.com/scrape": "true"},
                "labels": {"app": "w%(app)s", "owner": "n%(ns)s", "pod-template-hash": "h5c7b9d8f4"}}
    return stored("v1", "Pod", metadata, spec=spec, status=status)


def owned_by(kind: str, name: str) -> Object:
    return {"ownerReferences": [{"apiVersion": "apps/v1", "kind": kind, "name": name, "controller": True}]}


def owned_pod(rule: str, bound: bool) -> Object:
    made = pod(rule, bound)
    made["metadata"] |= owned_by("ReplicaSet", "w%(app)s-h5c7b9d8f4")
    return made


def owner(kind: str, rule: str) -> Object:
    example = pod(rule, False)
    labels = example["metadata"]["labels"]
    metadata = {"name": "w%(app)s-h5c7b9d8f4", **owned_by("Deployment", "w%(app)s")}
    if kind == "Deployment":
        metadata = {"name": "w%(app)s"}
        del labels["pod-template-hash"]
    spec = {key: value for key, value in example["spec"].items() if key not in ("priority", "tolerations")}
    return stored("apps/v1", kind, {"namespace": "n%(ns)s", **metadata}, spec={
        "replicas": REPLICAS, "selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": spec}})


def claim(bound: bool) -> Object:
    annotations = {"pv.kubernetes.io/bind-completed": "yes"} if bound else {}
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "local", "volumeMode": "Filesystem",
            "resources": {"requests": {"storage": "10Gi"}}}
    return stored("v1", "PersistentVolumeClaim", {"name": "data-%(pod)s", "namespace": "n%(ns)s", "annotations": annotations},
                  spec=spec | ({"volumeName": "disk-%(pod)s"} if bound else {}), status={"phase": "Bound" if bound else "Pending"})


def volume(bound: bool) -> Object:
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "local", "volumeMode": "Filesystem",
            "capacity": {"storage": "20Gi"}, "local": {"path": "/mnt/%(pod)s"},
            "nodeAffinity": {"required": {"nodeSelectorTerms": [
                {"matchExpressions": [{"key": HOST, "operator": "In", "values": ["worker-%(node)06d"]}]}]}}}
    owner = {"claimRef": {"namespace": "n%(ns)s", "name": "data-%(pod)s"}} if bound else {}
    return stored("v1", "PersistentVolume", {"name": "disk-%(pod)s"}, spec=spec | owner,
                  status={"phase": "Bound" if bound else "Available"})


def priority_class() -> Object:
    return stored("scheduling.k8s.io/v1", "PriorityClass", {"name": "critical"}, value=1000)


def storage_class() -> Object:
    return stored("storage.k8s.io/v1", "StorageClass", {"name": "local"}, provisioner="kubernetes.io/no-provisioner",
                  volumeBindingMode="WaitForFirstConsumer")


def pod_items(work: Workload, number: int) -> Iterator[Item]:
    bound = number < work.bound
    app = number if work.shape == "unique" else number // REPLICAS
    ns = (number if work.shape == "namespaces" else app) % work.namespaces
    rule = work.shape
    if bound and rule not in ("unique", "volumes"):
        rule = {0: "apart", 1: "rather-apart"}.get(app % 10, "")
    cpu = 250 * (1 + app % 4) if bound else {"preempt": 63_900, "nowhere": 65_000 + app}.get(rule, 100 * (1 + app % 7))
    values: dict[str, object] = {"pod": f"{app}-{number}", "number": number, "app": app, "peer": app % 100, "ns": ns,
                                 "unit": ns % 10, "node": number * 7919 % work.nodes, "cpu": f"{cpu}m",
                                 "memory": f"{256 * (1 + app % 5)}Mi"}
    if not bound and values["node"] in range(9, work.nodes, 10):
        values["node"] = number % work.nodes // 10 * 10  # a free volume on a reserved node would be out of reach
    yield owned_pod if work.owned else pod, (rule, bound), values
    if work.owned and number % REPLICAS == 0:
        yield from ((owner, (kind, rule), values) for kind in ("Deployment", "ReplicaSet"))
    if work.shape == "volumes":
        yield claim, (bound,), values
        yield volume, (bound,), values


def too_big() -> Object:
    return stored("v1", "Pod", {"name": "too-big", "namespace": "bench"}, status={"phase": "Pending"}, spec={"containers": [
        {"name": "app", "image": "registry.example/big:v1", "resources": {"requests": {"cpu": "65"}}}]})


def items(work: Workload) -> Iterator[Item]:
    yield priority_class, (), {}
    yield storage_class, (), {}
    for number in range(work.namespaces):
        yield namespace, (), {"namespace": f"n{number}", "unit": number % 10}
    yield namespace, (), {"namespace": "bench", "unit": "none"}
    for number in range(work.nodes):
        yield node, ((32, 48, 64)[number % 3], number % 10 == 9), {"node": number, "zone": number % 7 % 3, "image": 1 + number % 19}
    for number in range(work.bound + work.pending):
        yield from pod_items(work, number)
    yield too_big, (), {}


@cache
def template(make: Callable[..., Object], arguments: tuple[object, ...], form: str) -> str:
    text = json.dumps(make(*arguments), indent=4, sort_keys=True)
    text = yaml.safe_dump([json.loads(text)]) if form == ".yaml" else textwrap.indent(text, " " * 8)
    # A quantity's hole carries a letter until here, since YAML would quote a value that starts with a percent sign.
    return text.replace("m%(cpu)", "%(cpu)").replace("m%(memory)", "%(memory)")


def objects(work: Workload) -> Iterator[Object]:
    return (json.loads(template(make, arguments, ".json") % values) for make, arguments, values in items(work))


def write(path: Path, work: Workload) -> None:
    head, between, tail = ("apiVersion: v1\nitems:\n", "", "kind: List\n") if path.suffix == ".yaml" else (
        '{\n    "apiVersion": "v1",\n    "items": [\n', ",\n", '\n    ],\n    "kind": "List"\n}\n')
    with path.open("w") as out:
        for index, (make, arguments, values) in enumerate(items(work)):
            out.write((between if index else head) + template(make, arguments, path.suffix) % values)
        out.write(tail)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter,
                                     epilog="\n".join(f"{name}: {text}" for name, text in SHAPES.items()))
    parser.add_argument("out", type=Path)
    parser.add_argument("--shape", choices=SHAPES, default=Workload.shape)
    for name in ("nodes", "bound", "pending"):
        parser.add_argument(f"--{name}", type=int, default=getattr(Workload, name))
    args = parser.parse_args()
    write(args.out, Workload(args.shape, args.nodes, args.bound, args.pending))


if __name__ == "__main__":
    main()
