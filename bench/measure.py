"""The time and memory that a command takes."""
from __future__ import annotations

import os
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    seconds: float
    mebibytes: int  # the peak of the largest process
    cpu_seconds: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.mebibytes} MiB"


def measure(*command: str | Path, runs: int = 3, piped: Path | None = None,
            env: Mapping[str, str] | None = None, may_differ: bool = False) -> Cost:
    """The quickest of several runs. `piped` is a file that reaches the command through a pipe.

    With `may_differ`, it may also exit with 1.
    """
    costs = []
    for _ in range(runs):
        start = time.perf_counter()
        with (subprocess.Popen(["cat", piped or os.devnull], stdout=subprocess.PIPE) as source,
              subprocess.Popen(command, env=env, stdin=source.stdout, stdout=subprocess.DEVNULL,
                               stderr=subprocess.DEVNULL) as process):
            _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) not in ((0, 1) if may_differ else (0,)):
            raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
        costs.append(Cost(time.perf_counter() - start, usage.ru_maxrss // 1024, usage.ru_utime + usage.ru_stime))
    return min(costs, key=lambda cost: cost.seconds)
