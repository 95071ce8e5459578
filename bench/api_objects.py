"""What the generators share: objects as an API server has stored them, and Lists of them."""
from __future__ import annotations

import json
from pathlib import Path
from typing import Any

Object = dict[str, Any]
CREATED = "2025-06-01T08:00:00Z"
HOST, ZONE = "kubernetes.io/hostname", "topology.kubernetes.io/zone"


def stored(api_version: str, kind: str, metadata: Object, **parts: Any) -> Object:
    """The timestamp marks it as stored, so that admission leaves it alone."""
    return {"apiVersion": api_version, "kind": kind, "metadata": {"creationTimestamp": CREATED, **metadata}, **parts}


def zoned_node(number: int, allocatable: dict[str, str]) -> Object:
    name = f"node-{number}"
    return stored("v1", "Node", {"name": name, "labels": {HOST: name, ZONE: f"zone-{number % 3}"}},
                  status={"allocatable": allocatable, "capacity": allocatable})


def write_list(path: Path, items: list[Object]) -> None:
    path.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
