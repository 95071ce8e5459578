#!/usr/bin/env python3
"""Run the commands of golden files and of Markdown pages, and compare what they print.

Commands run in bash at the repository's root, with the binary and a stand-in for kubectl on PATH. The commands of one
file run in order, and share a scratch folder, $TMP.

A golden file (tests/cli/*.golden) has these lines; any other is a comment:

    $ a command
    > more of it, such as a here-document
    | a line of standard output
    ! a line of standard error
    ? the exit status, unless it is 0

In Markdown, each ```console block holds `$ command` lines, each followed by both of its streams. A line of `...`
stands for any number of lines.

To add a case, write its command and run this with --update.
"""
from __future__ import annotations

import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
GOLDEN_CASE = re.compile(r"^(\$ .*\n(?:>.*\n)*)(?:[|!?].*\n)*", re.MULTILINE)
CONSOLE_BLOCK = re.compile(r"^```console\n.*?^```$", re.MULTILINE | re.DOTALL)
CONSOLE_CASE = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ |```).*\n)*)", re.MULTILINE)


class Shell:
    def __init__(self, binary: Path, scratch: Path) -> None:
        (scratch / "bin").mkdir()
        (scratch / "bin/kschedctl").symlink_to(binary)
        (scratch / "bin/kubectl").symlink_to(ROOT / "tests/cli/bin/kubectl")
        self.tmp = scratch / "tmp"
        self.tmp.mkdir()
        self.env = {**os.environ, "PATH": f"{scratch / 'bin'}:{os.environ['PATH']}", "TMP": str(self.tmp),
                    "KUBECONFIG": str(scratch / "no-kubeconfig"), "HOME": str(scratch), "LC_ALL": "C.UTF-8"}
        self.env.pop("KUBERNETES_SERVICE_HOST", None)
        self.scratch = scratch
        self.status = 0

    def run(self, command: str, stderr: int) -> tuple[str, str]:
        script = f"set -o pipefail; (exit {self.status}); {command}"
        done = subprocess.run(["bash", "-c", script], cwd=ROOT, env=self.env, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=stderr, timeout=120, check=False)
        self.status = done.returncode
        return self.stable(done.stdout), self.stable(done.stderr or b"")

    def stable(self, output: bytes) -> str:
        text = output.decode(errors="backslashreplace")
        return text.replace(str(self.tmp), "$TMP").replace(str(self.scratch), "$HOME")


def marked(mark: str, text: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    return "".join(f"{mark} {line}\n" if line else f"{mark}\n" for line in lines)


def rerun_golden(text: str, shell: Shell) -> str:
    def rerun(case: re.Match[str]) -> str:
        out, err = shell.run(re.sub(r"(?m)^[$>] ?", "", case[1]), subprocess.PIPE)
        return case[1] + marked("|", out) + marked("!", err) + (f"? {shell.status}\n" if shell.status else "")

    return GOLDEN_CASE.sub(rerun, text)


def shows(shown: str, output: str) -> bool:
    lines = [r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(keepends=True)]
    return re.fullmatch("".join(lines), output) is not None


def rerun_markdown(text: str, shell: Shell) -> str:
    def rerun(case: re.Match[str]) -> str:
        output, _ = shell.run(case[1].replace("build/kschedctl", "kschedctl"), subprocess.STDOUT)
        return case[0] if shows(case[2], output) else f"$ {case[1]}{output}"

    return CONSOLE_BLOCK.sub(lambda block: CONSOLE_CASE.sub(rerun, block[0]), text)


def check(binary: Path, file: Path, update: bool) -> bool:
    before = file.read_text()
    with tempfile.TemporaryDirectory() as scratch:
        rerun = rerun_markdown if file.suffix == ".md" else rerun_golden
        after = rerun(before if before.endswith("\n") else before + "\n", Shell(binary, Path(scratch)))
    if after == before:
        return True
    sys.stdout.writelines(difflib.unified_diff(before.splitlines(True), after.splitlines(True), str(file), "now"))
    if update:
        file.write_text(after)
    return update


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--update", action="store_true", help="rewrite the files with what the commands print now")
    args = parser.parse_intermixed_args()
    results = [check(args.binary.resolve(), file, args.update) for file in args.files]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
