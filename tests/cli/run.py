#!/usr/bin/env python3
"""Run the commands of golden files and of Markdown pages, and compare what they print.

Commands run in bash at the repository's root, with the binary and a stand-in for kubectl on PATH.

A golden file (tests/cli/*.golden) has these lines; any other is a comment:

    == the-name-of-a-case
    $ a command
    > more of it, such as a here-document
    | a line of standard output
    ! a line of standard error
    ? the exit status, unless it is 0

The commands of a case run in order and share a scratch folder, $TMP. No case sees another's files, so each can run
alone. Commands above the first case are the setup: every case starts with the files that they leave in $TMP.

In Markdown, each ```console block holds `$ command` lines, each followed by both of its streams. A line of `...`
stands for any number of lines. A command must exit 0, unless `$ echo $?` follows it and shows its status. The commands
of a page share one $TMP.

To add a case, write its name and commands, and run this with --update.
"""
from __future__ import annotations

import argparse
import difflib
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
CASE_START = re.compile(r"^(?===)", re.MULTILINE)
CASE_NAME = re.compile(r"== ([a-z0-9][a-z0-9.-]*)\n")
GOLDEN_COMMAND = re.compile(r"^(\$ .*\n(?:>.*\n)*)(?:[|!?].*\n)*", re.MULTILINE)
CONSOLE_BLOCK = re.compile(r"^```console\n.*?^```$", re.MULTILINE | re.DOTALL)
CONSOLE_COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*\n)((?:(?!\$ |```).*\n)*)", re.MULTILINE)
SHOW_STATUS = "$ echo $?\n"


class BadFile(Exception):
    pass


class Rerun(NamedTuple):
    name: str
    before: str
    after: str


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
        # `head` and `grep -m` leave early, and it is a race whether the writer still has something to write.
        self.status = 0 if done.returncode == 128 + signal.SIGPIPE else done.returncode
        return self.stable(done.stdout), self.stable(done.stderr or b"")

    def keep_setup(self) -> None:
        shutil.copytree(self.tmp, self.scratch / "setup", symlinks=True)

    def start_case(self) -> None:
        shutil.rmtree(self.tmp)
        shutil.copytree(self.scratch / "setup", self.tmp, symlinks=True)
        self.status = 0

    def stable(self, output: bytes) -> str:
        text = output.decode(errors="backslashreplace")
        return text.replace(str(self.tmp), "$TMP").replace(str(self.scratch), "$HOME")


def marked(mark: str, text: str) -> str:
    lines = text.removesuffix("\n").split("\n") if text else []
    return "".join(f"{mark} {line}\n" if line else f"{mark}\n" for line in lines)


def rerun_commands(text: str, shell: Shell) -> str:
    def rerun(command: re.Match[str]) -> str:
        out, err = shell.run(re.sub(r"(?m)^[$>] ?", "", command[1]), subprocess.PIPE)
        return command[1] + marked("|", out) + marked("!", err) + (f"? {shell.status}\n" if shell.status else "")

    return GOLDEN_COMMAND.sub(rerun, text)


def split_cases(text: str) -> tuple[str, dict[str, str]]:
    setup, *parts = CASE_START.split(text)
    cases: dict[str, str] = {}
    for part in parts:
        name = CASE_NAME.match(part)
        if not name:
            raise BadFile(f"{part.splitlines()[0]!r}: a case starts with `== lower-case-name`")
        if name[1] in cases:
            raise BadFile(f"two cases are named {name[1]}")
        if not GOLDEN_COMMAND.search(part):
            raise BadFile(f"case {name[1]} has no command")
        cases[name[1]] = part
    if not cases:
        raise BadFile("no case; start each with a line `== its-name`")
    return setup, cases


def rerun_golden(text: str, shell: Shell, wanted: list[str]) -> Iterator[Rerun]:
    setup, cases = split_cases(text)
    if unknown := [name for name in wanted if name not in cases]:
        raise BadFile(f"no case {unknown[0]}; there are: {' '.join(cases)}")
    yield Rerun("(setup)", setup, rerun_commands(setup, shell))
    shell.keep_setup()
    for name, case in cases.items():
        if wanted and name not in wanted:
            yield Rerun(name, case, case)
        else:
            shell.start_case()
            yield Rerun(name, case, rerun_commands(case, shell))


def shows(shown: str, output: str) -> bool:
    lines = [r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line) for line in shown.splitlines(keepends=True)]
    return re.fullmatch("".join(lines), output) is not None


def rerun_markdown(text: str, shell: Shell, wanted: list[str]) -> Iterator[Rerun]:
    def rerun(command: re.Match[str]) -> str:
        output, _ = shell.run(command[1].replace("build/kschedctl", "kschedctl"), subprocess.STDOUT)
        shown = command[0] if shows(command[2], output) else f"$ {command[1]}{output}"
        if shell.status and not command.string.startswith(SHOW_STATUS, command.end()):
            shown += f"{SHOW_STATUS}{shell.status}\n"
        return shown

    if wanted:
        raise BadFile("a page has no named cases")
    yield Rerun("(examples)", text, CONSOLE_BLOCK.sub(lambda block: CONSOLE_COMMAND.sub(rerun, block[0]), text))


def check(binary: Path, file: Path, wanted: list[str], update: bool) -> bool:
    text = file.read_text().removesuffix("\n") + "\n"
    rerun = rerun_markdown if file.suffix == ".md" else rerun_golden
    with tempfile.TemporaryDirectory() as scratch:
        parts = list(rerun(text, Shell(binary, Path(scratch)), wanted))
    changed = [part for part in parts if part.after != part.before]
    for name, before, after in changed:
        sys.stdout.writelines(difflib.unified_diff(before.splitlines(True), after.splitlines(True), f"{file} {name}", "now"))
    if changed and update:
        file.write_text("".join(part.after for part in parts))
    return update or not changed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=Path)
    parser.add_argument("words", nargs="+", metavar="FILE [CASE...]", help="a .golden or .md file, and the cases to run if not all")
    parser.add_argument("--update", action="store_true", help="rewrite the files with what the commands print now")
    args = parser.parse_intermixed_args()
    files: list[tuple[Path, list[str]]] = []
    for word in args.words:
        if word.endswith((".golden", ".md")) or not files:
            files.append((Path(word), []))
        else:
            files[-1][1].append(word)
    passed = True
    for file, wanted in files:
        try:
            passed &= check(args.binary.resolve(), file, wanted, args.update)
        except (BadFile, FileNotFoundError) as error:
            parser.exit(2, f"{file}: {error}\n")
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
