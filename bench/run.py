#!/usr/bin/env python3
"""Measure every figure of docs/performance.md, and print its tables.

    bench/run.py [SECTION...] [--build build] [--data FOLDER] [--without-real-scheduler]

A time is the least of several runs, and memory the peak resident size. The inputs, about 12 GB, are kept in --data.
`live`, and the baseline of `schedule`, need what tests/e2e/run.py needs, and take some minutes for each workload.
"""
from __future__ import annotations

import argparse
import multiprocessing
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import actor_workloads
import cluster_workload
import gang_workload
import growth_workloads
import real_cluster
import replay_workload
from api_objects import Object, write_list
from cluster_workload import Workload
from measure import Cost, measure

ROOT = Path(__file__).resolve().parents[1]
EXPLAIN = ("explain", "pod", "too-big", "-n", "bench")
SCHEDULE = ("schedule", "-o", "json")
LARGEST = Workload(bound=150_000, pending=0)
Row = tuple[str, ...]


def write_objects(path: Path, make: Callable[[int], list[Object]], count: int) -> None:
    write_list(path, make(count))


@dataclass(frozen=True)
class Bench:
    build: Path
    data: Path
    with_real_scheduler: bool

    def ours(self, *arguments: str | Path, runs: int = 3, piped: Path | None = None) -> Cost:
        return measure(self.build / "kschedctl", *arguments, runs=runs, piped=piped, may_differ=arguments[0] == "diff")

    def file(self, work: Workload, form: str = "json") -> Path:
        path = self.data / f"{work.shape}-{work.nodes}-{work.bound}-{work.pending}{'-owned' * work.owned}.{form}"
        if not path.exists():
            unfinished = path.with_stem("unfinished")
            if form.endswith(".gz"):
                with unfinished.open("wb") as out:
                    subprocess.run(["gzip", "-1c", self.file(work, form.removesuffix(".gz"))], stdout=out, check=True)
            else:
                cluster_workload.write(unfinished, work)
            unfinished.rename(path)
        return path

    def listed(self, make: Callable[[int], list[Object]], count: int) -> Path:
        path = self.data / f"{make.__name__}-{count}.json"
        # In a process of its own, as a child's peak memory starts from its parent's size.
        with multiprocessing.Pool(1) as pool:
            pool.apply(write_objects, (path, make, count))
        return path

    def generated(self, script: str) -> Path:
        path = self.data / f"{script}.json"
        subprocess.run([sys.executable, ROOT / f"bench/{script}.py", path], check=True, stdout=subprocess.DEVNULL)
        return path


def schedule(bench: Bench) -> Iterator[Row]:
    yield "pending pods", "kschedctl, a pod", "kube-scheduler 1.34", "times faster"
    idle = bench.ours(*SCHEDULE, "-f", bench.file(Workload(pending=0)), runs=5)
    for work in (Workload("basic"), Workload("spread"), Workload("affinity"), Workload("preempt", pending=500)):
        ours = (bench.ours(*SCHEDULE, "-f", bench.file(work), runs=5).seconds - idle.seconds) / work.pending
        row: Row = f"{work.pending:,} {work.shape}", f"{ours * 1e3:.3f} ms"
        if bench.with_real_scheduler:
            real = real_cluster.seconds_per_pod(work)
            row += f"{real * 1e3:.1f} ms", f"{real / ours:.0f}"
        yield row


def load(bench: Bench) -> Iterator[Row]:
    subprocess.run(["cmake", "--build", bench.build, "--target", "bare_parse"], check=True, stdout=sys.stderr)
    yield "150,000 pods", "bare parse", "`explain pod`", "ratio", "from a pipe", "from gzip"
    for form in ("json", "yaml"):
        path = bench.file(LARGEST, form)
        bare, ours = measure(bench.build / "bench/bare_parse", path), bench.ours(*EXPLAIN, "-f", path)
        yield (f"{form}, {path.stat().st_size >> 20:,} MiB", f"{bare.seconds:.2f} s", str(ours),
               f"{ours.seconds / bare.seconds:.2f}", str(bench.ours(*EXPLAIN, "-f", "-", piped=path, runs=1)),
               str(bench.ours(*EXPLAIN, "-f", bench.file(LARGEST, f"{form}.gz"), runs=1)))


def questions(bench: Bench) -> Iterator[Row]:
    busy = Workload(bound=100_000, pending=0, owned=True)
    few, many = (replace(busy, shape="nowhere", pending=pending) for pending in (50, 1500))
    without_zone = "--remove-nodes topology.kubernetes.io/zone=zone-1"
    expected = bench.data / "expected.yaml"
    yield "question", "CPU time", "times the load", "memory", "times the load"
    for name, work, command in (
            ("`explain` of a Deployment, with fixes", few, "explain deploy/w2000 -o json"),
            ("`schedule` without a zone", busy, f"schedule {without_zone}"),
            ("the same, diffed against another release", busy, f"diff outcome {without_zone} --against-version 1.33"),
            ("`diff diagnosis` against another release, 1,500 stuck pods", many, "diff diagnosis --against-version 1.33"),
            ("`diff diagnosis --update` into a new file, 50 stuck pods", few, f"diff diagnosis --update --expected {expected}"),
            ("`diff diagnosis` against that file", few, f"diff diagnosis --expected {expected}"),
            ("`rehearse --lose-each node`", busy, "rehearse --lose-each node -o json")):
        loading = bench.ours("explain", "pod", "p0-0", "-f", bench.file(work))
        if "--update" in command:
            expected.unlink(missing_ok=True)
        cost = bench.ours(*command.split(), "-f", bench.file(work), runs=1 if "--update" in command else 2)
        yield (name, f"{cost.cpu_seconds:.1f} s", f"{cost.cpu_seconds / loading.cpu_seconds:.1f}", f"{cost.mebibytes} MiB",
               f"{cost.mebibytes / loading.mebibytes:.1f}")


def saving(bench: Bench) -> Iterator[Row]:
    yield "150,000 pods", "time and memory", "times the load"
    path = bench.file(LARGEST)
    loading = bench.ours(*EXPLAIN, "-f", path)
    for name in ("saved.json", "saved.json.gz", "saved.yaml"):
        cost = bench.ours("snapshot", bench.data / name, "-f", path)
        yield f"`snapshot {name}`", str(cost), f"{cost.seconds / loading.seconds:.1f}, {cost.mebibytes / loading.mebibytes:.1f}"


def huge(bench: Bench) -> Iterator[Row]:
    yield "input", "`explain pod`"
    path = bench.file(Workload(nodes=20_000, bound=650_000, pending=0))
    yield f"650,000 pods, {path.stat().st_size / 2**30:.1f} GiB of JSON", str(bench.ours(*EXPLAIN, "-f", path, runs=1))


def growth_row(bench: Bench, name: str, command: tuple[str, ...], small: Path, large: Path) -> Row:
    before, after = (bench.ours(*command, "-f", path) for path in (small, large))
    return (name, f"`{command[0]}`", str(before), str(after), f"{after.seconds / before.seconds:.1f}",
            f"{after.mebibytes / before.mebibytes:.1f}")


def growth(bench: Bench) -> Iterator[Row]:
    def grown(name: str, command: tuple[str, ...], small: Workload, *fields: str) -> Row:
        large = replace(small, **{field: 10 * getattr(small, field) for field in fields})
        return growth_row(bench, name, command, bench.file(small), bench.file(large))

    yield "ten times as many", "command", "before", "after", "time", "memory"
    yield grown("bound pods, to 150,000", EXPLAIN, replace(LARGEST, bound=15_000), "bound")
    yield grown("nodes, to 50,000", SCHEDULE, Workload("spread"), "nodes")
    yield grown("pending pods, to 50,000", SCHEDULE, Workload("spread"), "pending")
    tenth = Workload(bound=2000, pending=500)
    yield grown("pods with their own selectors, to 25,000", SCHEDULE, replace(tenth, shape="unique"), "bound", "pending")
    yield grown("namespaces, to 10,000", SCHEDULE, replace(tenth, shape="namespaces"), "bound", "pending")
    yield grown("volumes and claims, to 50,000", SCHEDULE, Workload("volumes", bound=4500, pending=500), "bound", "pending")
    for command in (SCHEDULE, ("verify",), ("explain",)):
        yield grown("pods that fit nowhere, to 5,000", command, Workload("nowhere", pending=500), "pending")


def programs(bench: Bench) -> Iterator[Row]:
    yield "ten times as many", "command", "before", "after", "time", "memory"
    for name, make, count, flags in growth_workloads.ROWS:
        yield growth_row(bench, f"{name}, to {count:,}", (*SCHEDULE, *flags), bench.listed(make, count // 10),
                         bench.listed(make, count))


def volumes(bench: Bench) -> Iterator[Row]:
    yield "claims that wait for a local volume, on 5,000 nodes", "a claim"
    for pending in (500, 5000):
        path = bench.file(Workload("volumes", bound=4500, pending=pending))
        loading, placing = bench.ours("nodes", "-f", path, runs=5), bench.ours(*SCHEDULE, "-f", path, runs=5)
        yield f"{pending:,}, with as many free volumes", f"{(placing.seconds - loading.seconds) / pending * 1e3:.2f} ms"


def others(bench: Bench) -> Iterator[Row]:
    # No memory here: these generators swell this process, and a child's peak starts from its parent's size.
    def seconds(*arguments: str | Path) -> str:
        return f"{bench.ours(*arguments).seconds:.2f} s"

    yield "work", "time"
    for dialect in gang_workload.FLAGS:
        times = [seconds(*gang_workload.write(bench.data / "gang.json", 5000, 1000, room, dialect)) for room in (1000, 900)]
        yield f"1,000 members on 5,000 nodes, with room for all and for 900: {dialect}", ", ".join(times)
    gang_workload.write(bench.data / "gang.json", 5000, 1000, 900, "scheduler-plugins")
    yield "`explain podgroup` with room for 900, with fixes", seconds(
        "explain", "podgroup", gang_workload.GANG, "-f", bench.data / "gang.json", *gang_workload.FLAGS["scheduler-plugins"])
    snapshot, timeline = replay_workload.write(bench.data / "replay", replay_workload.Size())
    yield "`verify` on the snapshot of the next row", seconds("verify", "-f", snapshot)
    yield "`replay` of 100,000 events, 1,000 waiting pods", seconds("replay", "-f", snapshot, "--events", timeline)
    devices = bench.generated("device_workload")
    yield "1,000 claims on 5,000 ResourceSlices", seconds(*SCHEDULE, "-f", devices)
    yield "`explain pod` for one that fits nowhere, with fixes", seconds("explain", "pod", "pending-3", "-f", devices)
    yield "1,000 vpods of 100 vreplicas on 200 pods", seconds(*SCHEDULE, "-f", bench.generated("vreplica_workload"))


def actors(bench: Bench) -> Iterator[Row]:
    def seconds(path: Path, *command: str) -> str:
        return f"{bench.ours(*command, '-f', path).seconds:.2f} s"

    yield "work", "loading alone", "`schedule` without the program", "with it"
    plain, pooled = (bench.listed(actor_workloads.karpenter_objects, pools) for pools in (0, 20))
    yield ("Karpenter: 5,000 pods, 20 pools of 800 types, 5,000 full nodes", seconds(pooled, "nodes"),
           seconds(plain, *SCHEDULE), seconds(pooled, *SCHEDULE))
    # Every other command lets Kueue admit what it can first.
    queued = bench.listed(actor_workloads.kueue_objects, 200)
    yield "Kueue: 10,000 Workloads in 200 queues", seconds(queued, "snapshot"), "", seconds(queued, *SCHEDULE)


def small(bench: Bench) -> Iterator[Row]:
    yield "command", "time"
    sample = ("explain", "pod", "checkout", "-n", "shop", "-f")
    for command in (("version",), (*sample, "fixtures/cluster/get.json.gz"), (*sample, "fixtures/cluster/get.yaml.gz")):
        yield f"`{' '.join(command)}`", f"{bench.ours(*command, runs=30).seconds * 1e3:.1f} ms"


def live(bench: Bench) -> Iterator[Row]:
    # No memory here either: the objects that fill the API server swell this process.
    yield "5,000 nodes and 20,000 pods", "time"
    with real_cluster.serving(Workload(pending=0)) as plane:
        fetches = (measure("kubectl", "get", "--raw", f"/api/v1/{kind}", env=plane.env) for kind in ("nodes", "pods"))
        yield "`kubectl get --raw` of the nodes and the pods", f"{sum(fetch.seconds for fetch in fetches):.1f} s"
        yield "a live `explain pod`", f"{measure(bench.build / 'kschedctl', *EXPLAIN, env=plane.env).seconds:.1f} s"


SECTIONS: list[Callable[[Bench], Iterator[Row]]] = [
    schedule, load, questions, saving, huge, growth, programs, volumes, actors, others, small, live]


def main() -> None:
    names = [section.__name__ for section in SECTIONS]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(names))
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--data", type=Path, default=ROOT / "build-bench")
    parser.add_argument("--without-real-scheduler", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(names):
        parser.error(f"no such section: {', '.join(sorted(unknown))}")
    bench = Bench(args.build.resolve(), args.data.resolve(), not args.without_real_scheduler)
    bench.data.mkdir(parents=True, exist_ok=True)
    os.chdir(ROOT)
    for section in SECTIONS:
        if section.__name__ in (args.sections or names):
            print(f"\n## {section.__name__}")
            for number, row in enumerate(section(bench)):
                print("|", " | ".join(row), "|" + ("" if number else "\n" + "| --- " * len(row) + "|"), flush=True)


if __name__ == "__main__":
    main()
