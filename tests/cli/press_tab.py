#!/usr/bin/env python3
"""Press Tab in a real shell, and check the words that the shell then passes to a program.

    press_tab.py BINARY bash|zsh|fish
"""
from __future__ import annotations

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LEFT = "\x02"
ODD_POD = "odd a'b\"$(touch pwned)`touch pwned`*:=\\z"
# What is typed after `kschedctl`, and the last words that it must give. `X` shows where the cursor is after the Tab.
CASES = [
    ("sched\tX", ["schedule", "X"]),
    ("diff pl\t", ["diff", "plugins"]),
    ("schedule --fail-\tunschedulable,st\t", ["--fail-on", "unschedulable,stuck"]),
    ("schedule --output=ma\t", ["--output=markdown"]),
    ("schedule -oya\t", ["-oyaml"]),
    ("schedule --kube-version 1.2\t", ["1.29"]),
    ("schedule --kube-version 1.33 --feature-gates A=true,SchedulerQueueingH\tf\t",
     ["A=true,SchedulerQueueingHints=false"]),
    ("schedule --feature-gates=SchedulerQueueingHints=t\t", ["--feature-gates=SchedulerQueueingHints=true"]),
    ("schedule -f clu\t", ["cluster.yaml"]),
    ("schedule --filename=clu\t", ["--filename=cluster.yaml"]),
    ("test cl\tX", ["closet/X"]),
    ("explain pod -f cluster.yaml re\t", ["report"]),
    ("explain pod -f ~/cluster.yaml shop/\t", ["shop/report"]),
    ("explain pod -f cluster.yaml --node g\t -n ku\t", ["gpu-1", "-n", "kube-system"]),
    ("explain pod -f 'odd names.json' od\t", [ODD_POD]),
    ("explain pod -f odd\\ names.json 'od\t", [ODD_POD]),
    ("explain pod -f \"odd names.json\" \"od\t", [ODD_POD]),
    ("explain pod -f odd\\ names.json odd\\ a\t", [ODD_POD]),
    ("explain pod -f broken.yaml re\t", ["re"]),
    ("explain pod -f '$(touch pwned)' cl\t", ["cl"]),
]
# fish shows a completion nothing of the line after the cursor.
MID_LINE_CASES = [
    ("explain pod re -f cluster.yaml" + LEFT * 16 + "\t", ["report", "-f", "cluster.yaml"]),
    ("explain pod  -f cluster.yaml" + LEFT * 16 + "\t", ["report", "-f", "cluster.yaml"]),
]
START = {
    "bash": (["bash", "--norc", "--noprofile"], "source <(kschedctl completion bash)"),
    "zsh": (["zsh", "-f"], "bindkey -e; autoload compinit; compinit -uD; source <(kschedctl completion zsh)"),
    "fish": (["fish", "--no-config"], "fish_default_key_bindings; kschedctl completion fish | source"),
}


def furnish(home: Path, binary: Path) -> None:
    (home / "closet").mkdir()
    (home / "bin").mkdir()
    (home / "bin/kschedctl").symlink_to(binary)
    (home / "bin/show").write_text("#!/bin/sh\nprintf '%s\\0' \"$@\" > words; echo shown.\n")
    (home / "bin/show").chmod(0o755)
    shutil.copy(ROOT / "fixtures/ci/cluster.yaml", home)
    (home / "broken.yaml").write_text("kind: [")
    (home / "odd names.json").write_text(json.dumps({
        "apiVersion": "v1", "kind": "Pod", "metadata": {"name": ODD_POD, "namespace": "a", "uid": "1"},
        "spec": {"containers": [{"name": "c", "image": "i"}]}}))


class Terminal:
    def __init__(self, command: list[str], home: Path) -> None:
        self.keys, far = pty.openpty()
        self.home = home
        env = {"HOME": str(home), "PATH": f"{home / 'bin'}:{os.environ['PATH']}", "TERM": "xterm", "LC_ALL": "C.UTF-8"}
        self.shell = subprocess.Popen(["setsid", "--ctty", *command], stdin=far, stdout=far, stderr=far,
                                      cwd=home, env=env)
        os.close(far)

    def enter(self, keys: str, until: bytes) -> bytes:
        os.write(self.keys, keys.encode())
        screen = b""
        while until not in screen:
            if not select.select([self.keys], [], [], 60)[0]:
                raise TimeoutError(f"after {keys!r} the shell shows {screen!r}")
            screen += os.read(self.keys, 65536)
        return screen

    def words_of(self, keys: str) -> tuple[list[str], bytes]:
        screen = self.enter(f"kschedctl {keys}\x01show \n", b"shown.")
        return (self.home / "words").read_text().split("\0")[:-1], screen


def main() -> int:
    command, setup = START[sys.argv[2]]
    cases = CASES if sys.argv[2] == "fish" else CASES + MID_LINE_CASES
    faults = []
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        furnish(home, Path(sys.argv[1]).resolve())
        terminal = Terminal(command, home)
        try:
            terminal.enter(f"{setup}; show\n", b"shown.")
            for keys, wanted in cases:
                words, screen = terminal.words_of(keys)
                if words[-len(wanted):] != wanted or b"rror" in screen:
                    faults.append(f"{keys!r}: wanted {wanted}, got {words}\n    {screen[-300:]!r}")
        finally:
            terminal.shell.kill()
            terminal.shell.wait()
        if (home / "pwned").exists():
            faults.append("the shell ran a name as a command")
    print(*faults, f"{len(cases)} cases, {len(faults)} faults", sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
