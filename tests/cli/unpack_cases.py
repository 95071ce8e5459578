#!/usr/bin/env python3
"""Write each case of a recorded suite as a snapshot, FOLDER/NAME.json, with its configuration among the objects.

    unpack_cases.py SUITE_FILE FOLDER
"""
import gzip
import json
import sys
from pathlib import Path

suite, folder = sys.argv[1:]
with gzip.open(suite, "rt") as lines:
    for case in map(json.loads, lines):
        items = case["objects"] + ([case["config"]] if case.get("config") else [])
        Path(folder, case["name"] + ".json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
