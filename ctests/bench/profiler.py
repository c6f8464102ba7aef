#!/usr/bin/env python3
"""Measures papi_profile beside perf and Callgrind. doc/profiling.md has the figures.

    profiler.py BUILD shares                 known shares of 50, 30 and 20%
    profiler.py BUILD top      COMMAND...    the top five functions, and those of perf report
    profiler.py BUILD slowdown COMMAND...    elapsed time with stacks, for up to 150 seconds
    profiler.py BUILD size     COMMAND...    the profiler's peak memory, and its files
    profiler.py BUILD sim      COMMAND...    --sim, and Callgrind with its cache model
"""

import collections
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Callable, Dict, List, Tuple

Command = List[str]
SLOWDOWN_SECONDS = 150


class Bench:
    def __init__(self, build: Path, scratch: Path) -> None:
        self.build = build
        self.profile_folder = scratch / "profile"
        self.peer_file = scratch / "peer.data"

    def ours(self, *options: str) -> Command:
        return [f"{self.build}/bin/papi_profile", "-o", str(self.profile_folder), *options, "--"]

    def perf(self, *options: str) -> Command:
        """-N keeps perf from copying each library into a cache in the home directory."""
        return ["perf", "record", "-q", "-N", "-o", str(self.peer_file), *options, "--"]

    def callgrind(self) -> Command:
        """As under papi_sim, no thread may spin at a barrier while the others can't run."""
        return ["env", "OMP_WAIT_POLICY=passive", "valgrind", "-q", "--tool=callgrind", "--cache-sim=yes",
                f"--callgrind-out-file={self.peer_file}"]

    def report(self) -> Any:
        return json.loads(output_of([f"{self.build}/bin/papi_report", "--json", str(self.profile_folder)]))

    def our_shares(self) -> Dict[str, float]:
        rows = [row for row in self.report()["regions"] if row["kind"] == "function"]
        return as_shares([(row["name"], row["time"]["total"]) for row in rows])

    def perfs_shares(self) -> Dict[str, float]:
        text = output_of(["perf", "report", "-i", str(self.peer_file), "--stdio", "--no-children",
                          "-g", "none", "-t", "\t", "-F", "period,comm,dso,sym"])
        rows = [[part.strip() for part in line.split("\t")] for line in text.splitlines()
                if line.strip() and not line.startswith("#")]
        return as_shares([(as_we_name_it(module, symbol), float(period))
                          for period, program, module, symbol in rows
                          if not program.startswith(("papi_profile", "mpirun", "orted"))])


def as_we_name_it(module: str, symbol: str) -> str:
    """perf lists each outlined body and each unnamed address apart."""
    if symbol.startswith("[k]"):
        return "[kernel]"
    if symbol[4:].startswith("0x"):
        return "[" + re.sub(r"\.so\..*", ".so", module) + "]"
    return re.sub(r"^__(\w+)_MOD_", r"\1::", symbol[4:].split(".")[0])


def as_shares(values: List[Tuple[str, float]]) -> Dict[str, float]:
    """Of the time outside the kernel, which is all that perf sees without privileges."""
    sums: Dict[str, float] = collections.defaultdict(float)
    for name, value in values:
        if not name.startswith("[kernel]"):
            sums[re.sub(r" ?\(.*", "", name)] += value
    whole = sum(sums.values())
    return {name: 100 * value / whole for name, value in sorted(sums.items(), key=lambda item: -item[1])}


def output_of(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
                          universal_newlines=True).stdout


def timed(command: Command) -> Tuple[float, float]:
    """Elapsed seconds, and the CPU seconds of all its processes."""
    before, start = os.times(), time.monotonic()
    output_of(command)
    after = os.times()
    return (time.monotonic() - start, after.children_user + after.children_system -
            before.children_user - before.children_system)


def peak_kib(process: str) -> int:
    try:
        match = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process}/status").read_text())
    except OSError:
        return 0
    return int(match[1]) if match else 0


def measure_shares(bench: Bench, _: Command) -> None:
    workload = [f"{bench.build}/ctests/bin/sampling_workload", "shares"]
    known = {"half": 50, "three_tenths": 30, "fifth": 20}
    for run in range(5):
        output_of(bench.ours() + workload + ["10000"])
        output_of(bench.perf() + workload + ["10000"])
        for name, shares in ("papi_profile", bench.our_shares()), ("perf", bench.perfs_shares()):
            error = max(abs(shares[function] - share) for function, share in known.items())
            print(f"run {run} {name:13}", *(f"{shares[function]:5.1f}%" for function in known),
                  f"  off by {error:.1f} points")
    output_of(bench.ours("--sim") + workload + ["100"])
    print("--sim, where the lines have 10,000,000, 6,000,000 and 4,000,000 flops:")
    for row in bench.report()["regions"]:
        if row["kind"] == "line" and row["counts"]["PAPI_FP_OPS"]["total"]:
            print(f"  {row['name']}  {row['counts']['PAPI_FP_OPS']['total']:,}")


def measure_top(bench: Bench, command: Command) -> None:
    """Both watch the same execution."""
    output_of(bench.perf() + bench.ours("-q") + command)
    tops = [list(shares.items())[:5] for shares in (bench.our_shares(), bench.perfs_shares())]
    print(f"{'papi_profile':72}perf")
    for pair in zip(*tops):
        print(*(f"{share:5.1f}% {name[:64]:64}" for name, share in pair))
    print("the same five:", set(dict(tops[0])) == set(dict(tops[1])))


def compare_times(prefixes: Dict[str, Command], command: Command, seconds: float) -> None:
    """The candidates take turns, so that a change in the machine's load meets them all."""
    times: Dict[str, List[Tuple[float, float]]] = {name: [] for name in prefixes}
    start, rounds = time.monotonic(), 0
    while rounds == 0 or (time.monotonic() - start) * (rounds + 1) / rounds < seconds:
        for name, prefix in prefixes.items():
            times[name].append(timed(prefix + command))
        rounds += 1
    print(f"medians of {rounds} runs, and their ratios to the first row")
    medians = {name: [statistics.median(column) for column in zip(*runs)] for name, runs in times.items()}
    first = next(iter(medians.values()))
    for name, (elapsed, cpu) in medians.items():
        print(f"{name:38} elapsed {elapsed:7.2f} s {elapsed / first[0]:6.3f}   CPU {cpu:7.2f} s {cpu / first[1]:6.3f}")


def measure_slowdown(bench: Bench, command: Command) -> None:
    compare_times({"alone": [], "papi_profile": bench.ours(),
                   "perf record --call-graph dwarf": bench.perf("--call-graph", "dwarf"),
                   "the same with -F 499": bench.perf("--call-graph", "dwarf", "-F", "499")},
                  command, SLOWDOWN_SECONDS)


def measure_size(bench: Bench, command: Command) -> None:
    """Both watch the same execution."""
    perf = ours = 0
    with subprocess.Popen(bench.perf("--call-graph", "dwarf") + bench.ours() + command,
                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
            perf = max(perf, peak_kib(str(process.pid)))
            ours = max([ours, *map(peak_kib, children)])
            time.sleep(0.01)
    if process.returncode != 0:
        sys.exit("the command failed")
    files = sum(file.stat().st_size for file in bench.profile_folder.rglob("rank_*"))
    print(f"{bench.report()['whole_program']['time']['total']:.0f} s of CPU time")
    for name, memory, size in (("papi_profile", ours, files),
                               ("perf record --call-graph dwarf", perf, bench.peer_file.stat().st_size)):
        print(f"{name:32}{memory:10,} KiB of memory {size // 1024:10,} KiB of files")


def measure_sim(bench: Bench, command: Command) -> None:
    compare_times({"papi_profile --sim": bench.ours("--sim"), "papi_sim": [f"{bench.build}/bin/papi_sim"],
                   "Callgrind --cache-sim=yes": bench.callgrind()}, command, 60)


def main() -> None:
    measures: Dict[str, Callable[[Bench, Command], None]] = {
        "shares": measure_shares, "top": measure_top, "slowdown": measure_slowdown,
        "size": measure_size, "sim": measure_sim}
    if len(sys.argv) < 3 or sys.argv[2] not in measures or (sys.argv[2] != "shares") != (len(sys.argv) > 3):
        sys.exit(__doc__)
    os.environ.pop("DEBUGINFOD_URLS", None)
    with tempfile.TemporaryDirectory() as scratch:
        measures[sys.argv[2]](Bench(Path(sys.argv[1]).resolve(), Path(scratch)), sys.argv[3:])


if __name__ == "__main__":
    main()
