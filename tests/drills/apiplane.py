"""The control plane of tests/e2e, with a client for any kind of object."""
from __future__ import annotations

import http.client
import json
import ssl
import subprocess
import sys
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Any

sys.path.append(str(Path(__file__).resolve().parents[1] / "e2e"))
from controlplane import MINOR, binaries, control_plane  # noqa: E402

TOKEN = "admin"
Object = dict[str, Any]


class ApiError(RuntimeError):
    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"HTTP {status}: {body[:600]}")
        self.status = status


class ApiPlane:
    def __init__(self, apiserver_flags: tuple[str, ...] = ()) -> None:
        self._flags = apiserver_flags
        self._stack = ExitStack()
        self._local = threading.local()
        self._resources: dict[tuple[str, str], tuple[str, bool, bool]] = {}

    def __enter__(self) -> ApiPlane:
        self._plane = plane = self._stack.enter_context(control_plane(*self._flags))
        self.bin, self.dir, self.kubeconfig, self.port = binaries(MINOR), plane.folder, plane.kubeconfig, plane.port
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def spawn(self, program: Path, *arguments: str) -> subprocess.Popen[bytes]:
        return self._plane.spawn(program, *arguments)

    def start_scheduler(self, config: Object) -> None:
        path = self.dir / "scheduler.json"
        path.write_text(json.dumps({
            "apiVersion": "kubescheduler.config.k8s.io/v1", "kind": "KubeSchedulerConfiguration", **config,
            "leaderElection": {"leaderElect": False},
            "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000}}))
        self._plane.start_scheduler(f"--config={path}", "--secure-port=0")

    def request(self, method: str, path: str, body: Any = None) -> Any:
        if getattr(self._local, "connection", None) is None:
            context = ssl.create_default_context(cafile=self._plane.certificate)
            self._local.connection = http.client.HTTPSConnection("127.0.0.1", self.port, context=context)
        media = "application/merge-patch+json" if method == "PATCH" else "application/json"
        try:
            self._local.connection.request(method, path, None if body is None else json.dumps(body),
                                           {"Authorization": f"Bearer {TOKEN}", "Content-Type": media})
            response = self._local.connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException):
            self._local.connection = None
            raise
        if response.status >= 300:
            raise ApiError(response.status, text)
        return json.loads(text) if text.startswith("{") else text

    def _resource(self, obj: Object) -> tuple[str, bool]:
        """The object's collection path, and whether its status is a subresource."""
        version, kind = obj["apiVersion"], obj["kind"]
        root = "/api/v1" if version == "v1" else f"/apis/{version}"
        if (version, kind) not in self._resources:
            found = self.request("GET", root)["resources"]
            names = {r["name"] for r in found}
            for r in found:
                if "/" not in r["name"]:
                    self._resources[version, r["kind"]] = (r["name"], r["namespaced"], r["name"] + "/status" in names)
        plural, namespaced, has_status = self._resources[version, kind]
        scope = f"/namespaces/{obj['metadata'].get('namespace', 'default')}" if namespaced else ""
        return f"{root}{scope}/{plural}", has_status

    def path(self, obj: Object) -> str:
        return f"{self._resource(obj)[0]}/{obj['metadata']['name']}"

    def create(self, obj: Object) -> Any:
        collection, has_status = self._resource(obj)
        stored = self.request("POST", collection, obj)
        if obj.get("status") and has_status and obj["kind"] != "Node":
            stored = self.request("PATCH", self.path(stored) + "/status", {"status": obj["status"]})
        return stored

    def delete(self, obj: Object) -> None:
        self.request("DELETE", self.path(obj) + "?gracePeriodSeconds=0")

    def env(self) -> dict[str, str]:
        return dict(self._plane.env)

    def kubectl(self, *arguments: str) -> str:
        return self._plane.kubectl(*arguments)
