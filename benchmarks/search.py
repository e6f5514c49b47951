"""`lifed search` on one thread and on two. `--memory` adds a million soups."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

from benchmarks.common import memory_bytes, row, scratch, seconds, table
from benchmarks.engines import in_turns
from benchmarks.peers import Timed
from lifed.analysis.search.scheduling import Threads, tallies
from lifed.analysis.search.tally import Search, Tally

SEARCH = Search("shared_", "C1", "B3/S23")
SOUPS = 50_000
MILLION = 10**6


def searched(jobs: int) -> Timed:
    """Its `population` is the number of objects."""
    start = time.perf_counter()
    with closing(Threads(jobs)) as workers:
        *_, tally = tallies(SEARCH, Tally(), SOUPS, workers)
    return Timed(time.perf_counter() - start, sum(tally.counts.values()))


def command(soups: int, jobs: int, folder: Path) -> list[str]:
    options = f"--root {SEARCH.root} --soups {soups} --jobs {jobs} --json --fresh".split()
    return [sys.executable, "-m", "lifed", "search", *options, "--record", str(folder / "record")]


def speeds(folder: Path) -> None:
    searched(2)  # compiles the kernels and meets the shapes, as a long search soon has
    one, two = in_turns(lambda: searched(1), lambda: searched(2))
    assert one.population == two.population
    for jobs, run in enumerate((one, two), 1):
        words = command(SOUPS, jobs, folder)
        whole = seconds(lambda: subprocess.run(words, check=True, capture_output=True))
        row(
            f"`--jobs {jobs}`",
            f"{SOUPS / run.seconds:,.0f}",
            f"{one.seconds / run.seconds:.2f}×",
            f"{whole:.1f} s",
        )


def memory() -> None:
    peaks = [0, 0, 0]
    with closing(Threads(2)) as workers:
        for tally in tallies(SEARCH, Tally(), MILLION, workers):
            third = min(3 * tally.soups // MILLION, 2)
            peaks[third] = max(peaks[third], memory_bytes(os.getpid()))
    table("A million soups", "First third", "Second", "Last")
    row("Peak memory", *(f"{peak >> 20} MiB" for peak in peaks))


if __name__ == "__main__":
    with scratch() as scratch_folder:
        speeds(scratch_folder)
    if "--memory" in sys.argv:
        memory()
