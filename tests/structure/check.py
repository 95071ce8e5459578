#!/usr/bin/env python3
"""Check the rules of the source tree that the compiler cannot.

    check.py layers      a folder includes only folders above it, and each heavy library enters where it may
    check.py cycles      no subfolders include each other in a circle, and no headers or their sources do
    check.py releases    only src/release compares a version or names a feature gate, and no Behaviour is idle
"""
from __future__ import annotations

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

ROOT = Path(__file__).resolve().parents[2]
# The start of an #include <...>, and of the only paths that may have it.
LIBRARIES = {"simdjson": "src/doc/", "yaml": "src/doc/", "CLI/": "commands/cli/parse.cpp", "dtl/": "src/diff/words.cpp",
             "rang.hpp": "src/page/page.cpp", "utf8proc.h": "src/page/page.cpp", "archive": "src/doc/archive.cpp",
             "httplib.h": "src/live/proxy.cpp", "iostream": "commands/main.cpp"}
# Gates that share their name with a plugin, an access mode or a feature that a node declares.
ALSO_OTHER_THINGS = {"GangScheduling", "NodeDeclaredFeatures", "ReadWriteOncePod", "VolumeBindMountOptions",
                     "RestartAllContainersOnContainerExits", "UserNamespacesHostNetworkSupport"}
# Reads a part of a version, states one, orders by the release's, or asks a table directly.
COMPARES_VERSION = re.compile(r"(\.|->)minor\b|\bVersion( \w+( =)?)? ?[{(]\s*[.\d]|\"v?1\.[23]\d(\.\d+)?\""
                              r"|\bversion\(\)\s*(\.patch|[<>]=?\s|[=!]=)|\s[<>]=? [\w.()]*version\(\)"
                              r"|\"release/(rule|gate_table)\.h\"")


def code_lines() -> Iterator[tuple[str, int, str]]:
    for file in sorted([*ROOT.glob("src/**/*"), *ROOT.glob("commands/**/*")]):
        if file.suffix in (".h", ".cpp"):
            for number, line in enumerate(file.read_text().splitlines(), 1):
                yield str(file.relative_to(ROOT)), number, re.sub(r"(^|\s)//.*", "", line)


def layer_faults() -> Iterator[str]:
    layers = [*re.findall(r"ksched_layer\(src/(\w+)", (ROOT / "CMakeLists.txt").read_text()), "commands"]
    for path, number, line in code_lines():
        own = path.removeprefix("src/").split("/")[0]
        if (ours := re.match(r'#include "([^/"]+)', line)) and ours[1] not in layers[:layers.index(own) + 1]:
            yield f"{path}:{number}: {own} may not include {ours[1]}"
        for library, place in LIBRARIES.items():
            if line.startswith(f"#include <{library}") and not path.startswith(place):
                yield f"{path}:{number}: {library} belongs in {place}"


def circle_of(part_of: Callable[[PurePath], PurePath]) -> Iterator[str]:
    includes: dict[PurePath, set[PurePath]] = defaultdict(set)
    for path, _, line in code_lines():
        if ours := re.match(r'#include "(.*)"', line):
            own = part_of(PurePath(path.removeprefix("src/")))
            includes[own] |= {part_of(PurePath(ours[1]))} - {own}
    try:
        graphlib.TopologicalSorter(includes).prepare()
    except graphlib.CycleError as error:
        yield " includes ".join(map(str, reversed(error.args[1])))


def cycle_faults() -> Iterator[str]:
    yield from circle_of(lambda file: file.parent)
    yield from circle_of(lambda file: file.with_suffix(""))


def release_faults() -> Iterator[str]:
    table = (ROOT / "src/release/gate_table.cpp").read_text()
    gates = {name for row in re.findall(r'"([\w ]+)"', table) for name in row.split()} - ALSO_OTHER_THINGS
    if not gates:
        yield "src/release: found no feature gate to look for"
    idle = set(re.findall(r"(?m)^ +\{(\w+),", (ROOT / "src/release/behaviour.cpp").read_text()))
    for path, number, line in code_lines():
        if path.startswith("src/release/"):
            continue
        idle.difference_update(re.findall(r"\w+", re.sub(r'"[^"]*"', "", line)))
        if COMPARES_VERSION.search(line):
            yield f"{path}:{number}: compares a version; ask for a Behaviour"
        for gate in sorted(gates.intersection(re.findall(r'"(\w+)(?:=true|=false)?"', line))):
            yield f"{path}:{number}: names the gate {gate}; ask for a Behaviour"
    for behaviour in sorted(idle):
        yield f"src/release/behaviour.h: nothing asks for {behaviour}"


def main() -> int:
    faults = list({"layers": layer_faults, "cycles": cycle_faults, "releases": release_faults}[sys.argv[1]]())
    print(*faults, sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
