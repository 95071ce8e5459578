"""A real etcd, kube-apiserver and kube-scheduler on loopback. There is no kubelet and no controller manager."""
from __future__ import annotations

import json
import os
import shutil
import socket
import ssl
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from http.client import HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
PATCH_RELEASES = {"1.33": "1.33.4", "1.34": "1.34.3"}
MINOR = "1.34"
RELEASE = PATCH_RELEASES[MINOR]
# Each user's token is its name. Only `admin` has rights of its own.
USERS = {"admin": "system:masters", "reader": "readers", "no-volumes": "readers"}


def binaries(minor: str) -> Path:
    """The folder of that release's Kubernetes binaries, which are installed on first use."""
    release = PATCH_RELEASES[minor]
    prefix = Path(os.environ.get("KUBE_BINARIES", Path.home() / ".cache/kube-binaries")) / release
    if not all((prefix / "bin" / name).exists() for name in ("kube-apiserver", "kube-scheduler", "kubectl")):
        if not shutil.which("micromamba"):
            sys.exit(f"Kubernetes {release} is not in {prefix}/bin, and there is no micromamba to install it with")
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", str(prefix), "-c", "conda-forge",
                        f"kubernetes-server={release}", f"kubernetes-client={release}"], check=True, stdout=sys.stderr)
    return prefix / "bin"


def install() -> Path:
    """Installs what a control plane needs, and returns the folder of the Kubernetes binaries."""
    subprocess.run([ROOT / "scripts/install-packages", "etcd-server", "openssl"], check=True)
    return binaries(MINOR)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        ports = [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]
    return ports


class ControlPlane:
    def __init__(self, folder: Path, stack: ExitStack) -> None:
        self.folder = folder
        self.kubeconfig = folder / "kubeconfig"
        self.certificate = folder / "certs/apiserver.crt"
        self.port, self._etcd_port, self._peer_port = free_ports(3)
        self._bin = install()
        self._stack = stack
        self.env = {**os.environ, "KUBECONFIG": str(self.kubeconfig), "KUBECACHEDIR": str(folder / "cache"),
                    "PATH": f"{self._bin}:{os.environ['PATH']}"}

    def spawn(self, program: Path, *arguments: str) -> subprocess.Popen[bytes]:
        with open(self.folder / f"{program.name}.log", "wb") as log:
            process = subprocess.Popen([program, *arguments], stdout=log, stderr=log)
        self._stack.callback(process.wait)
        self._stack.callback(process.kill)
        return process

    def start_server(self, *flags: str) -> None:
        etcd, peer = f"http://127.0.0.1:{self._etcd_port}", f"http://127.0.0.1:{self._peer_port}"
        self.spawn(Path("etcd"), f"--data-dir={self.folder}/etcd", f"--listen-client-urls={etcd}",
                    f"--advertise-client-urls={etcd}", f"--listen-peer-urls={peer}",
                    f"--initial-advertise-peer-urls={peer}", f"--initial-cluster=default={peer}", "--unsafe-no-fsync")
        key, tokens = self.folder / "signing.key", self.folder / "tokens.csv"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        tokens.write_text("".join(f"{user},{user},{user},{group}\n" for user, group in USERS.items()))
        self.spawn(self._bin / "kube-apiserver", f"--etcd-servers={etcd}", f"--cert-dir={self.folder}/certs",
                    "--bind-address=127.0.0.1", "--advertise-address=127.0.0.1", f"--secure-port={self.port}",
                    "--endpoint-reconciler-type=none", "--service-cluster-ip-range=127.16.0.0/16",
                    f"--token-auth-file={tokens}", "--authorization-mode=RBAC", f"--service-account-key-file={key}",
                    f"--service-account-signing-key-file={key}", "--service-account-issuer=https://127.0.0.1",
                    # These wait for controllers, which do not run here.
                    "--disable-admission-plugins=ServiceAccount,TaintNodesByCondition,StorageObjectInUseProtection",
                   *flags)
        self.kubeconfig.write_text(json.dumps({
            "apiVersion": "v1", "kind": "Config", "current-context": "admin",
            "clusters": [{"name": "loopback", "cluster": {
                "server": f"https://127.0.0.1:{self.port}",
                "certificate-authority": str(self.certificate)}}],
            "users": [{"name": user, "user": {"token": user}} for user in USERS],
            "contexts": [{"name": user, "context": {"cluster": "loopback", "user": user}} for user in USERS]}))
        self.wait_until("kube-apiserver", lambda: self.succeeds("get", "--raw", "/readyz")
                        and self.succeeds("get", "--raw", "/api/v1/namespaces/default"))

    def start_scheduler(self, *flags: str) -> subprocess.Popen[bytes]:
        return self.spawn(self._bin / "kube-scheduler", f"--kubeconfig={self.kubeconfig}", "--leader-elect=false",
                           *(flags or ["--secure-port=0"]))

    def wait_until(self, program: str, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + 300
        while not done():
            if time.monotonic() > deadline:
                raise TimeoutError(f"waiting for {program}:\n{(self.folder / f'{program}.log').read_text()[-2000:]}")
            time.sleep(0.5)

    def create(self, objects: Iterable[tuple[str, object]]) -> None:
        """Posts each (path, body) over one connection, which is far quicker than kubectl."""
        trust = ssl.create_default_context(cafile=self.certificate)
        connection = HTTPSConnection("127.0.0.1", self.port, context=trust)
        for path, body in objects:
            connection.request("POST", path, json.dumps(body), {"Authorization": "Bearer admin"})
            response = connection.getresponse()
            answer = response.read()
            if response.status != 201:
                raise RuntimeError(f"POST {path}: {answer!r}")

    def succeeds(self, *arguments: str) -> bool:
        return subprocess.run([self._bin / "kubectl", *arguments], env=self.env, capture_output=True).returncode == 0

    def kubectl(self, *arguments: str, stdin: str = "") -> str:
        return subprocess.run([self._bin / "kubectl", *arguments], env=self.env, input=stdin, stdout=subprocess.PIPE,
                              text=True, check=True).stdout


@contextmanager
def control_plane(*apiserver_flags: str) -> Iterator[ControlPlane]:
    """A ready API server. Every process ends with the block."""
    with ExitStack() as stack:
        plane = ControlPlane(Path(stack.enter_context(TemporaryDirectory(prefix="kschedctl-e2e-"))), stack)
        plane.start_server(*apiserver_flags)
        yield plane
