#!/usr/bin/env python3
"""Check that a snapshot keeps its source's Outcome; anonymized, its verdicts; and minimized, a pod's reasons.

    snapshots.py BINARY SUITE.jsonl.gz... [--all]

Without --all it takes each case that has a kind or a field which none before had.
"""
from __future__ import annotations

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Case = dict[str, Any]
FIELD_OR_KIND = re.compile(rb'"(kind": ?"\w+|[a-z][A-Za-z]+(?=":))')
MAPS = {"labels", "matchLabels", "attributes", "counters", "nodeLabels", "minTaskMember"}
# Names that mean something to a scheduler, or that the API's own words spell.
MEANINGFUL = re.compile(r"(default|kube-|system(-|$)|config-|kafka|adapter|cluster-autoscaler|volcano|kueue-)|.*\.(io|com|org)$")
KARPENTERS_WORD = re.compile(r"(karpenter|spot|gpu)(-0)?$")  # of its labels, which are kept


def read_cases(suites: list[Path], everything: bool) -> Iterator[Case]:
    seen: set[bytes] = set()
    for suite in suites:
        for line in gzip.decompress(suite.read_bytes()).splitlines():
            found = set(FIELD_OR_KIND.findall(line.partition(b'"expect":')[0]))
            if everything or not found <= seen:
                seen |= found
                yield {**json.loads(line), "suite": suite.name}


def strings(value: Any) -> Iterator[str]:
    """Every string that is not a word of the API's own, with the keys of labels."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)
    elif isinstance(value, dict):
        for key, member in value.items():
            yield from member if key in MAPS else ()
            yield from strings(member) if key not in ("listed", "plugins", "pluginConfig") else ()


def verdicts(outcome: Any) -> list[Any]:
    """In the order of the keys, which renaming keeps."""
    pods = [(pod["result"], pod.get("diagnosis", {}).get("unschedulablePlugins"), len(pod.get("feasibleNodes", [])),
             [score["total"] for score in pod.get("scores", {}).values()], list(pod.get("rejections", {}).values()),
             len(pod.get("preemption", {}).get("victims", []))) for pod in outcome["pods"].values()]
    vpods = [(vpod["result"], vpod["pending"], sum(vpod["placements"].values())) for vpod in outcome.get("vpods", {}).values()]
    return [pods, vpods, outcome.get("vpodScheduler"), [group.get("minMember") for group in outcome.get("podGroups", {}).values()]]


def reasons(pod: Any) -> tuple[str, set[str]]:
    statuses = pod.get("diagnosis", {}).get("nodeToStatus", {}).values()
    return pod["result"], {reason for status in statuses for reason in status.get("reasons", [])}


def check(binary: str, case: Case, folder: Path) -> str:
    def run(*arguments: object) -> str:
        return subprocess.run([binary, *map(str, arguments)], capture_output=True, text=True, check=True, timeout=60).stdout

    def outcome(command: list[str], file: Path) -> Any:
        result = json.loads(run(*command, "-f", file, "-o", "json"))
        return {key: value for key, value in result.items() if key not in ("basis", "warnings")}

    source, saved, renamed = folder / "source.json", folder / "saved.yaml.gz", folder / "renamed.json"
    items = case["objects"] + ([case["config"]] if case.get("config") else [])
    source.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": items}))
    command: list[str] = case["command"]
    flags = [word for word in command[1:] if word not in ("--each", "--detail")]
    if case.get("timeline"):
        (folder / "events.json").write_text(json.dumps(case["timeline"]))
        command = [*command, "--events", str(folder / "events.json")]
    try:
        run("snapshot", saved, "-f", source, *flags)
        if outcome(command, saved) != outcome(command, source):
            return "the snapshot gives another Outcome"
        warnings = subprocess.run([binary, "snapshot", renamed, "--anonymize", "-f", source, *flags],
                                  capture_output=True, text=True, check=True, timeout=60).stderr
        each = ["schedule", "--each", "--detail", *flags]
        alone = outcome(each, source)
        if verdicts(outcome(each, renamed)) != verdicts(alone):
            return "the anonymized snapshot gives other verdicts"
        for name in [name for name, pod in alone["pods"].items() if pod["result"] == "Unschedulable"][:1]:
            run("snapshot", saved, "--minimize", name, "-f", source, *flags)
            if reasons(outcome(each, saved)["pods"][name]) != reasons(alone["pods"][name]):
                return f"the minimized snapshot gives {name} other reasons"
    except subprocess.CalledProcessError as error:
        return f"{error.cmd[1]}: {error.stderr.strip()[-300:]}"
    names = {item["metadata"]["name"] for item in case["objects"]}
    if "words of device selectors and attributes are not renamed" in warnings:
        devices = [item.get("spec") for item in case["objects"] if item["apiVersion"].startswith("resource.k8s.io/")]
        names -= set(re.findall(r"\w+", json.dumps(devices)))
    if any(item["kind"] == "NodePool" for item in case["objects"]):
        names = {name for name in names if not KARPENTERS_WORD.match(name)}
    leaked = {name for name in names & set(strings(json.loads(renamed.read_text()))) if not MEANINGFUL.match(name)}
    return f"the anonymized snapshot names {sorted(leaked)}" if leaked else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("suites", nargs="+", type=Path)
    parser.add_argument("--all", action="store_true")
    args = parser.parse_args()
    chosen = list(read_cases(args.suites, args.all))

    def fault(case: Case) -> str:
        with tempfile.TemporaryDirectory() as folder:
            found = check(args.binary, case, Path(folder))
        return found and f"FAIL {case['suite']} {case['name']}: {found}"

    with ThreadPoolExecutor(2) as pool:
        faults = [found for found in pool.map(fault, chosen) if found]
    print(*faults, f"{len(chosen) - len(faults)} of {len(chosen)} are kept", sep="\n")
    return 1 if faults or not chosen else 0


if __name__ == "__main__":
    sys.exit(main())
