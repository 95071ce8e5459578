#!/usr/bin/env python3
"""Write a snapshot of GPU nodes, each with a ResourceSlice, in which pending pods claim more devices than are free.

    device_workload.py OUT.json [--nodes 5000] [--devices 8] [--pending 1000] [--partitioned]

Time `kschedctl schedule -f OUT.json -o json` on it, and `kschedctl explain pod pending-3 -f OUT.json`.
"""
from __future__ import annotations

import argparse
from pathlib import Path

from api_objects import Object, stored, write_list

DRIVER = "gpu.example.com"
RESOURCE = "resource.k8s.io/v1"
MODELS = [("A100", "80Gi"), ("H100", "81559Mi"), ("L4", "23034Mi"), ("T4", "15Gi")]
ATTRIBUTES, CAPACITY = f"device.attributes['{DRIVER}']", f"device.capacity['{DRIVER}']"


def slices(node: int, devices: int, partitioned: bool) -> list[Object]:
    model, memory = MODELS[node % len(MODELS)]
    gpus: list[Object] = [{"name": f"gpu-{i}", "capacity": {"memory": {"value": memory}},
                           "attributes": {"model": {"string": model}, "uuid": {"string": f"GPU-{node}-{i}"},
                                          "root": {"int": i % 2}, "driverVersion": {"version": "570.86.15"}}}
                          for i in range(devices)]
    spec = {"driver": DRIVER, "nodeName": f"node-{node}",
            "pool": {"name": f"node-{node}", "generation": 1, "resourceSliceCount": 1 + partitioned}}
    result = [stored(RESOURCE, "ResourceSlice", {"name": f"node-{node}-devices"}, spec={**spec, "devices": gpus})]
    if partitioned:
        for gpu in gpus:
            gpu["consumesCounters"] = [{"counterSet": "board", "counters": {"lanes": {"value": "1"}}}]
        counters = [{"name": "board", "counters": {"lanes": {"value": str(devices)}}}]
        result.append(stored(RESOURCE, "ResourceSlice", {"name": f"node-{node}-counters"},
                             spec={**spec, "sharedCounters": counters}))
    return result


def claim(namespace: str, name: str, count: int, selector: str = "", same_root: bool = False) -> Object:
    exactly = {"deviceClassName": DRIVER, "count": count,
               "selectors": [{"cel": {"expression": selector}}] * bool(selector)}
    constraints = [{"matchAttribute": f"{DRIVER}/root"}] * same_root
    return stored(RESOURCE, "ResourceClaim", {"name": name, "namespace": namespace},
                  spec={"devices": {"requests": [{"name": "gpu", "exactly": exactly}], "constraints": constraints}})


def pod(namespace: str, name: str, **spec: str) -> Object:
    container = {"name": "main", "resources": {"requests": {"cpu": "1"}, "claims": [{"name": "gpu"}]}}
    claims = [{"name": "gpu", "resourceClaimName": name}]
    return stored("v1", "Pod", {"name": name, "namespace": namespace, "uid": f"Pod-{name}"},
                  spec={"containers": [container], "resourceClaims": claims, **spec})


def tenant(node: int, count: int) -> list[Object]:
    name = f"running-{node}"
    field = {"key": "metadata.name", "operator": "In", "values": [f"node-{node}"]}
    here = {"nodeSelectorTerms": [{"matchFields": [field]}]}
    results = [{"request": "gpu", "driver": DRIVER, "pool": f"node-{node}", "device": f"gpu-{i}"} for i in range(count)]
    status = {"allocation": {"devices": {"results": results}, "nodeSelector": here},
              "reservedFor": [{"resource": "pods", "name": name, "uid": f"Pod-{name}"}]}
    return [{**claim("tenants", name, count), "status": status}, pod("tenants", name, nodeName=f"node-{node}")]


def objects(nodes: int, devices: int, pending: int, partitioned: bool) -> list[Object]:
    result = [stored(RESOURCE, "DeviceClass", {"name": DRIVER},
                     spec={"selectors": [{"cel": {"expression": f"device.driver == '{DRIVER}'"}}]})]
    for node in range(nodes):
        result.append(stored("v1", "Node", {"name": f"node-{node}"}, status={
            "allocatable": {"cpu": "64", "memory": "512Gi", "pods": "110"}, "nodeInfo": {"kubeletVersion": "v1.36.3"}}))
        result += slices(node, devices, partitioned) + tenant(node, devices // 2 + node // 4 % (devices // 2))
    # The first three fit; the last two fit nowhere, so that every node is searched for them.
    wishes = [(1, "", False), (2, f"{CAPACITY}.memory.compareTo(quantity('40Gi')) >= 0", True),
              (1, f"{ATTRIBUTES}.model.matches('^[LT]4$')", False),
              (devices // 2 + 1, "", False), (devices // 2, "", True)]
    for i in range(pending):
        result += [claim("default", f"pending-{i}", *wishes[i % len(wishes)]), pod("default", f"pending-{i}")]
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("out", type=Path)
    parser.add_argument("--nodes", type=int, default=5000)
    parser.add_argument("--devices", type=int, default=8, help="on each node; at least 2")
    parser.add_argument("--pending", type=int, default=1000)
    parser.add_argument("--partitioned", action="store_true", help="a second slice on each node, with shared counters")
    args = parser.parse_args()
    write_list(args.out, objects(args.nodes, args.devices, args.pending, args.partitioned))


if __name__ == "__main__":
    main()
