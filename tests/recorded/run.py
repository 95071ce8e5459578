#!/usr/bin/env python3
"""Run kschedctl on recorded cases and compare its output with what the real scheduler did.

    run.py BINARY [SUITE_FILE_OR_NAME...] [-k TEXT] [--every N] [--same-as BINARY] [--show N] [--write DIR]

With no suite, every one in fixtures/recorded. Exits 0 only if every case agrees.
fixtures/recorded/README.md gives the case format.
"""
from __future__ import annotations

import argparse
import gzip
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

SUITES = Path(__file__).resolve().parents[2] / "fixtures/recorded"
# Lists whose order means nothing.
SETS = {"unschedulablePlugins", "pendingPlugins", "feasibleNodes", "bestNodes", "victims", "reasons",
        "candidates", "pendingChecks"}
# Maps in which an entry that the recording lacks is a difference too.
CLOSED = {"nodeToStatus", "rejections", "placements", "scores", "plugins", "newNodes", "requests", "refusals",
          "scaleUpOptions", "admissions", "flavors", "counts", "preempts"}
# Maps whose entries must be present even when all that is expected of them is empty.
ENTRIES = {"pods", "podGroups", "vpods", "admissions", "queues"}
Case = dict[str, Any]


def differences(want: Any, got: Any, path: tuple[str, ...] = ()) -> Iterator[str]:
    field = path[-1] if path else ""
    if isinstance(want, dict) and "$oneOf" in want:
        if all(any(differences(option, got, path)) for option in want["$oneOf"]):
            yield f"{'.'.join(path)}: want one of {want['$oneOf']!r}, got {got!r}"
    elif isinstance(want, dict) and "$between" in want:
        low, high = want["$between"]
        if not isinstance(got or 0, (int, float)) or not low <= (got or 0) <= high:
            yield f"{'.'.join(path)}: want {low}..{high}, got {got!r}"
    elif len(path) == 2 and path[0] in ENTRIES and want and got is None:
        yield f"{'.'.join(path)}: missing"
    elif isinstance(want, dict) and isinstance(got or {}, dict):
        got = got or {}
        for key, value in want.items():
            yield from differences(value, got.get(key), (*path, key))
        if field in CLOSED or not want:
            yield from (f"{'.'.join((*path, k))}: unexpected {v!r}" for k, v in got.items() if v and k not in want)
    elif field in SETS and isinstance(want, list) and isinstance(got or [], list):
        if sorted(want) != sorted(got or []):
            yield f"{'.'.join(path)}: want {sorted(want)!r}, got {sorted(got or [])!r}"
    elif isinstance(want, list) and isinstance(got, list) and len(want) == len(got):
        for index, (wanted, found) in enumerate(zip(want, got)):
            yield from differences(wanted, found, (*path, str(index)))
    elif want != got and (want or got):
        yield f"{'.'.join(path)}: want {want!r}, got {got!r}"


def write_inputs(case: Case, folder: Path) -> list[str]:
    """Write the case's files, and return the arguments that run it."""
    folder.mkdir(parents=True, exist_ok=True)
    args = list(case["command"])
    files = {"-f": ("snapshot", {"apiVersion": "v1", "kind": "List", "items": case["objects"]}),
             "--config": ("config", case.get("config")), "--events": ("events", case.get("timeline"))}
    for flag, (name, document) in files.items():
        if document:
            (folder / f"{name}.json").write_text(json.dumps(document, indent=1))
            args += [flag, str(folder / f"{name}.json")]
    return [*args, "-o", "json"]


def check(binary: str, case: Case, twin: str | None) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        arguments = write_inputs(case, Path(folder))
        try:
            run, *others = (subprocess.run([one, *arguments], capture_output=True, text=True, errors="replace", timeout=30)
                            for one in (binary, twin) if one)
        except subprocess.TimeoutExpired:
            return ["no answer in 30 s"]
    if any((other.returncode, other.stdout, other.stderr) != (run.returncode, run.stdout, run.stderr) for other in others):
        return [f"{twin} prints other bytes"]
    if run.returncode != 0:
        return [f"exit {run.returncode}: {run.stderr.strip()[:300]}"]
    try:
        return list(differences(case["expect"], json.loads(run.stdout)))
    except json.JSONDecodeError as error:
        return [f"output is not JSON: {error}"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("suites", nargs="*")
    parser.add_argument("-k", default="", help="only cases whose name holds this text")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="only each Nth case")
    parser.add_argument("--same-as", metavar="BINARY", help="another build, which must print the same bytes")
    parser.add_argument("--show", type=int, default=5, help="failing cases to print for each suite")
    parser.add_argument("--write", type=Path, help="write the printed cases' files here, to rerun by hand")
    args = parser.parse_intermixed_args()
    suites = [Path(s) if s.endswith(".gz") else SUITES / f"{s}.jsonl.gz" for s in args.suites]
    passed = failed = 0
    for suite in suites or sorted(SUITES.glob("*.jsonl.gz")):
        with gzip.open(suite, "rt") as lines:
            cases = [case for case in map(json.loads, lines) if args.k in case["name"]][::args.every]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(lambda case: check(args.binary, case, args.same_as), cases))
        failures = [(case, found) for case, found in zip(cases, results) if found]
        for case, found in failures[:args.show]:
            print(f"FAIL {case['name']}", *found[:6], sep="\n    ")
            if args.write:
                folder = args.write / case["name"]
                print("    rerun:", shlex.join([args.binary, *write_inputs(case, folder)]))
                (folder / "expect.json").write_text(json.dumps(case["expect"], indent=1))
        print(f"{suite.name}: {len(cases) - len(failures)} of {len(cases)} agree")
        passed += len(cases) - len(failures)
        failed += len(failures)
    print(f"{passed} passed, {failed} failed")
    return 0 if passed and not failed else 1


if __name__ == "__main__":
    sys.exit(main())
