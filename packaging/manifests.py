#!/usr/bin/env python3
"""Write SHA256SUMS, a krew manifest and a Homebrew formula beside the archives in a folder.

    manifests.py FOLDER BASE_URL    BASE_URL is where that folder's files will be served
"""
from __future__ import annotations

import hashlib
import json
import re
import sys
from dataclasses import dataclass
from pathlib import Path

SUMMARY = "Explain why a pod is not running, and what fixes it"
BREW_SYSTEMS, BREW_PROCESSORS = {"darwin": "macos", "linux": "linux"}, {"amd64": "intel", "arm64": "arm"}


@dataclass(frozen=True)
class Archive:
    name: str
    version: str
    system: str
    processor: str
    sha256: str


def archives_in(folder: Path) -> list[Archive]:
    matches = (re.fullmatch(r"kschedctl-([\d.]+)-(\w+)-(\w+)\.tar\.gz", path.name) for path in sorted(folder.iterdir()))
    return [Archive(match[0], match[1], match[2], match[3], hashlib.sha256((folder / match[0]).read_bytes()).hexdigest())
            for match in matches if match]


def krew_manifest(archives: list[Archive], base_url: str) -> str:
    platforms = "".join(f"""\
  - selector:
      matchLabels: {{os: {one.system}, arch: {one.processor}}}
    uri: {json.dumps(f"{base_url}/{one.name}")}
    sha256: "{one.sha256}"
    files:
    - {{from: "*/bin/kschedctl", to: .}}
    - {{from: "*/LICENSE", to: .}}
    - {{from: "*/share/doc/kschedctl/libraries", to: .}}
    bin: kschedctl
""" for one in archives)
    return f"""\
apiVersion: krew.googlecontainertools.github.com/v1alpha2
kind: Plugin
metadata:
  name: sched
spec:
  version: v{archives[0].version}
  shortDescription: Explain why a pod is not running
  description: |
    {SUMMARY}.
    It reads the cluster, and changes nothing there.
  platforms:
{platforms}"""


def brew_formula(archives: list[Archive], base_url: str) -> str:
    def sources(system: str) -> str:
        return "".join(f"""\
    on_{BREW_PROCESSORS[one.processor]} do
      url "{base_url}/{one.name}"
      sha256 "{one.sha256}"
    end
""" for one in archives if one.system == system)

    systems = "".join(f"  on_{name} do\n{sources(system)}  end\n\n" for system, name in BREW_SYSTEMS.items() if sources(system))
    return f"""\
class Kschedctl < Formula
  desc "{SUMMARY}"
  homepage "{base_url}"
  version "{archives[0].version}"
  license "Apache-2.0"

{systems}\
  def install
    prefix.install "bin", "share"
    bash_completion.install_symlink share/"bash-completion/completions/kschedctl"
  end

  test do
    demo = "#{{bin}}/kschedctl explain sts/orders-db -n shop -f #{{pkgshare}}/demo/cluster.yaml"
    assert_match "kubectl uncordon", shell_output(demo)
  end
end
"""


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    folder, base_url = Path(sys.argv[1]), sys.argv[2].rstrip("/")
    archives = archives_in(folder)
    (folder / "SHA256SUMS").write_text("".join(f"{one.sha256}  {one.name}\n" for one in archives))
    (folder / "sched.yaml").write_text(krew_manifest(archives, base_url))
    (folder / "kschedctl.rb").write_text(brew_formula(archives, base_url))


if __name__ == "__main__":
    main()
