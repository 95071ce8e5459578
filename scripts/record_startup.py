#!/usr/bin/env python3
"""Record whether real kube-scheduler binaries start with each case of fixtures/config/startup.json.

A case has `config`, the YAML of a KubeSchedulerConfiguration without its apiVersion and kind, and may have `gates`.
Its `says` lists each distinct error with the releases that gave it; the error is empty where the scheduler starts.
Each binary only writes its configuration and exits. Its API server is a stand-in on loopback that has nothing.
"""
from __future__ import annotations

import argparse
import json
import re
import subprocess
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

CASES = Path(__file__).resolve().parents[1] / "fixtures/config/startup.json"
HEADER = "apiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration\n"


class EmptyServer(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        self.send_error(404)

    def log_message(self, format: str, *args: object) -> None:
        pass


def error_of(binary: Path, case: dict[str, Any], port: int) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        config = Path(scratch, "config.yaml")
        config.write_text(HEADER + case["config"] + "\n")
        gates = [f"--feature-gates={case['gates']}"] if "gates" in case else []
        done = subprocess.run([str(binary), f"--config={config}", f"--master=http://127.0.0.1:{port}", *gates,
                               "--secure-port=0", f"--write-config-to={scratch}/written.yaml"],
                              env={"LC_ALL": "C"}, capture_output=True, text=True, timeout=120, check=False)
    if done.returncode == 0:
        return ""
    if found := re.search(r'"command failed" err=(".*")$', done.stderr, re.MULTILINE):
        return re.sub(r"0x[0-9a-f]+", "ADDRESS", str(json.loads(found[1])))
    if found := re.search(r'^Error: (?:invalid argument ".*" for "--feature-gates" flag: )?(.*)', done.stderr,
                          re.MULTILINE):
        return str(found[1])
    if found := re.search(r'"command failed" err=<(.*)>', done.stderr, re.DOTALL):
        return " ".join(found[1].split())
    return "panic" if "panic" in done.stderr else done.stderr.strip()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binaries", nargs="+", type=Path, help="kube-scheduler of each release, oldest first")
    parser.add_argument("--all", action="store_true", help="also the cases that are recorded already")
    args = parser.parse_args()
    versions = [subprocess.check_output([str(binary), "--version"], text=True).split("v")[-1].strip()
                for binary in args.binaries]
    server = ThreadingHTTPServer(("127.0.0.1", 0), EmptyServer)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    cases = json.loads(CASES.read_text())
    for case in cases:
        if "says" in case and not args.all:
            continue
        releases: dict[str, list[str]] = {}
        for binary, version in zip(args.binaries, versions):
            releases.setdefault(error_of(binary, case, server.server_port), []).append(version)
        case["says"] = [{"releases": " ".join(names), "error": error} for error, names in releases.items()]
        CASES.write_text("[\n" + ",\n".join(json.dumps(one) for one in cases) + "\n]\n")


if __name__ == "__main__":
    main()
