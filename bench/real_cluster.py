"""The baselines that need a real control plane: a generated cluster on it, and its scheduler's time for a pod."""
from __future__ import annotations

import re
import ssl
import sys
import time
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import cluster_workload
from cluster_workload import Workload

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/e2e"))
from controlplane import ControlPlane, control_plane, free_ports  # noqa: E402

WRITERS = 4
PATHS = {"Namespace": "/api/v1/namespaces", "Node": "/api/v1/nodes",
         "PriorityClass": "/apis/scheduling.k8s.io/v1/priorityclasses"}


@contextmanager
def serving(work: Workload) -> Iterator[ControlPlane]:
    """An API server that holds the workload. No scheduler runs yet."""
    objects = list(cluster_workload.objects(work))
    others = [(PATHS[item["kind"]], item) for item in objects if item["kind"] in PATHS]
    pods = [(f"/api/v1/namespaces/{item['metadata']['namespace']}/pods", item) for item in objects
            if item["kind"] == "Pod"]
    with control_plane() as plane, ThreadPoolExecutor(WRITERS) as pool:
        for requests in (others, pods):
            list(pool.map(plane.create, [requests[writer::WRITERS] for writer in range(WRITERS)]))
        yield plane


def seconds_per_pod(work: Workload) -> float:
    """By the scheduler's own metric, which leaves out binding."""
    (port,) = free_ports(1)
    with serving(work) as plane:
        plane.kubectl("delete", "pod", "too-big", "-n", "bench")
        # Cycles do not wait for binds, and few binds leave the cores to the scheduler. Preemption waits for its calls.
        plane.start_scheduler(f"--secure-port={port}", "--bind-address=127.0.0.1", f"--cert-dir={plane.folder}/scheduler",
                              "--authorization-always-allow-paths=/metrics",
                              f"--kube-api-qps={50 if work.shape == 'preempt' else 1}")
        certificate = plane.folder / "scheduler/kube-scheduler.crt"
        plane.wait_until("kube-scheduler", certificate.exists)
        for _ in range(600):
            time.sleep(2)
            trust = ssl.create_default_context(cafile=certificate)
            with urllib.request.urlopen(f"https://127.0.0.1:{port}/metrics", context=trust) as reply:
                totals = dict(re.findall(r"scheduler_scheduling_algorithm_duration_seconds_(sum|count) (\S+)",
                                         reply.read().decode()))
            if float(totals.get("count", 0)) >= work.pending:
                return float(totals["sum"]) / float(totals["count"])
    raise TimeoutError("the real scheduler did not get through its queue")
