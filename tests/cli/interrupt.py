#!/usr/bin/env python3
"""Run a command with a terminal as standard error and endless input, and press Ctrl-C once it shows progress."""
from __future__ import annotations

import os
import pty
import select
import signal
import subprocess
import sys

PIECE = b"---\nkind: Unknown\napiVersion: example.com/v1\nmetadata: {name: a}\n" * 1000


def main() -> None:
    near, far = pty.openpty()
    env = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(sys.argv[1:], stdin=subprocess.PIPE, stderr=far, bufsize=0, env=env,
                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as child:
        assert child.stdin
        while not select.select([near], [], [], 0.01)[0]:
            child.stdin.write(PIECE)
        child.send_signal(signal.SIGINT)
        status = child.wait()
    os.write(far, b"$")
    screen = b""
    while not screen.endswith(b"$"):
        screen += os.read(near, 65536)
    lines = screen.decode().removesuffix("$").split("\r\x1b[K")
    print(f"showed {lines[1].split()[0]}, ended by {signal.Signals(-status).name}, left {lines[-1]!r}")


if __name__ == "__main__":
    main()
