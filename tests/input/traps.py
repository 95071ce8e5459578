#!/usr/bin/env python3
"""Read each awkward input of fixtures/traps.jsonl, and compare with what kubectl made of it.

    traps.py BINARY FILE

What kubectl accepts, we read to the values of `kubectl apply`. What it refuses, we refuse with the file and the line.
The tables below hold the exceptions.
"""
from __future__ import annotations

import base64
import json
import math
import re
import subprocess
import sys
import tempfile
from fractions import Fraction
from pathlib import Path
from typing import Any

Pod = dict[str, Any]
# kubectl refuses these or drops a pod; we read the pods named.
WE_READ_MORE = {
    "separator with content": ["one", "two"],
    "document end marker alone": ["one", "two"],
    "two objects with no separator": ["one", "two"],
    "%YAML directive": ["trap"],
    "JSON array": ["one"],
    "gzip": ["trap"],
    "unknown field": ["trap"],
    "field in the wrong case": ["trap"],
}
# Part of the input is lost or changed, in kubectl as here; we say so.
WE_WARN = {
    "duplicate key": '"pool" is given twice',
    "duplicate map": '"nodeSelector" is given twice',
    "JSON duplicate key": '"tier" is given twice',
    "unknown field": "did you mean nodeSelector?",
    "field in the wrong case": "did you mean nodeSelector?",
    "label null": '"tier" has no value',
    "label ~": '"tier" has no value',
    "label (nothing)": '"tier" has no value',
    "nodeSelector null": '"gpu" has no value',
    "cpu null": '"cpu" has no value',
    "label key on": "the key on is read as true",
    "label key y": "the key y is read as true",
    "label key 010": "the key 010 is read as 8",
    "label key 1.10": "the key 1.10 is read as 1.1",
}
# The API server refuses these once they are read, and so does our admission.
INVALID = {"cpu -1": "must be greater than or equal to 0"}
WITHOUT_A_LINE = {"empty file", "only comments", "UTF-16LE without BOM"}
UNITS: dict[str, int | Fraction] = {"": 1, "u": Fraction(1, 10**6), "m": Fraction(1, 1000), "k": 10**3, "M": 10**6,
                                    "G": 10**9, "Mi": 2**20, "Gi": 2**30}


def millis(quantity: str) -> int:
    parts = re.fullmatch(r"([-+.\de]+?)([a-zA-Z]*)", quantity)
    assert parts, quantity
    return math.ceil(Fraction(parts[1]) * UNITS[parts[2]] * 1000)


def comparable(pod: Pod) -> Pod:
    requests = {name: millis(amount) for name, amount in pod.get("requests", {}).items()}
    return {key: value for key, value in {**pod, "requests": requests}.items() if value}


def summary(item: dict[str, Any]) -> Pod:
    spec = item["spec"]
    return {"name": item["metadata"]["name"], "labels": item["metadata"].get("labels"),
            "nodeSelector": spec.get("nodeSelector"), "hostNetwork": spec.get("hostNetwork"),
            "requests": spec["containers"][0].get("resources", {}).get("requests", {})}


def fault(binary: str, trap: dict[str, Any], folder: Path) -> str:
    name = trap["name"]
    (folder / "trap.yaml").write_bytes(trap["text"].encode() if "text" in trap else base64.b64decode(trap["base64"]))
    run = subprocess.run([binary, "schedule" if name in INVALID else "snapshot", "-f", "trap.yaml", "-o", "json"],
                         cwd=folder, capture_output=True, text=True, timeout=60, check=False)
    if name in INVALID:
        return "" if INVALID[name] in run.stdout + run.stderr else f"not refused: {run.stdout}"
    if trap["apply"]["exit"] != 0 and name not in WE_READ_MORE:
        place = r"error: trap\.yaml: \S" if name in WITHOUT_A_LINE else r"error: trap\.yaml:\d+: \S"
        return "" if run.returncode == 2 and re.match(place, run.stderr) else f"exit {run.returncode}: {run.stderr}"
    if run.returncode != 0:
        return f"exit {run.returncode}: {run.stderr}"
    if WE_WARN[name] not in " ".join(run.stderr.split()) if name in WE_WARN else run.stderr:
        return f"standard error is {run.stderr!r}"
    pods = [summary(item) for item in json.loads(run.stdout)["items"] if item["kind"] == "Pod"]
    if name in WE_READ_MORE:
        return "" if [pod["name"] for pod in pods] == WE_READ_MORE[name] else f"read {pods}"
    return "" if list(map(comparable, pods)) == list(map(comparable, trap["apply"]["pods"])) else f"read {pods}"


def main() -> int:
    binary = str(Path(sys.argv[1]).resolve())
    traps = [json.loads(line) for line in Path(sys.argv[2]).read_text().splitlines()]
    with tempfile.TemporaryDirectory() as folder:
        faults = [f"{trap['name']}: {why}" for trap in traps if (why := fault(binary, trap, Path(folder)))]
    print(*faults, f"{len(traps) - len(faults)} of {len(traps)} inputs are read as they should be", sep="\n")
    return 1 if faults or not traps else 0


if __name__ == "__main__":
    sys.exit(main())
