"""What the benchmarks share: timing a whole process or a warm call, and printing a Markdown table. POSIX only."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent

# Linux starts a child's peak memory at its parent's, so the job is started by a bare interpreter and not by the
# benchmark, which may hold far more than the job does.
_LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as report:
    print(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss, file=report)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    """Wall seconds, CPU seconds, peak resident memory and standard output."""

    seconds: float
    cpu: float
    megabytes: float
    output: str


def oddsmith(*arguments: object) -> list[str]:
    return [sys.executable, "-m", "oddsmith", *map(str, arguments)]


def peer(script: str, *arguments: object) -> list[str]:
    """The command for a script in `benchmarks/peers/`."""
    return [sys.executable, str(ROOT / "benchmarks" / "peers" / script), *map(str, arguments)]


def measure(command: Sequence[object], runs: int = 3) -> Run:
    """The fastest of several runs from the repository's root, so that the first may warm the caches."""
    return min(_run_once(command) for _ in range(runs))


def _run_once(command: Sequence[object]) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "usage")
        launch = [sys.executable, "-I", "-S", "-c", _LAUNCHER, os.fspath(report), *map(str, command)]
        done = subprocess.run(launch, cwd=ROOT, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        seconds, cpu, peak = map(float, report.read_text().split())
    return Run(seconds, cpu, peak / (2**20 if sys.platform == "darwin" else 2**10), done.stdout)


def best_time(work: Callable[[], object], runs: int = 5) -> float:
    """The least CPU seconds that a call took in this process."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as it comes, with floats to three figures."""
    print(f"| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(_cell, row))} |", flush=True)


def _cell(value: object) -> str:
    if not isinstance(value, float):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
