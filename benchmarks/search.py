"""`lifed search` beside QuickLife, and so beside apgluxe. `--memory` adds a million soups."""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np

from benchmarks import peers
from benchmarks.common import memory_bytes, row, scratch, seconds, table
from benchmarks.engines import in_turns
from benchmarks.peers import Timed
from lifed.analysis.search.scheduling import Threads, tallies
from lifed.analysis.search.tally import Search, Tally
from tests.golly import plain_rle

SEARCH = Search("shared_", "C1", "B3/S23")
SOUPS = 50_000
APGLUXE_SOUPS = 850  # that apgluxe 5.2 counts on one core while QuickLife runs the large soup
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
    cells = np.argwhere(np.random.default_rng(1).random((1024, 1024)) < 0.37)
    path = folder / "soup.rle"
    path.write_text(plain_rle(set(map(tuple, cells.tolist())), 1024, 1024, SEARCH.rule))
    searched(2)  # compiles the kernels and meets the shapes, as a long search soon has
    one, two, quicklife = in_turns(
        lambda: searched(1), lambda: searched(2), lambda: peers.bgolly(path, 1000, "QuickLife")
    )
    assert one.population == two.population
    in_quicklifes_time = f"In QuickLife's {quicklife.seconds:.3f} s (apgluxe: {APGLUXE_SOUPS})"
    table(f"{SOUPS:,} soups", "Soups a second", in_quicklifes_time, "Speed-up", "Whole command")
    for jobs, run in enumerate((one, two), 1):
        words = command(SOUPS, jobs, folder)
        whole = seconds(lambda: subprocess.run(words, check=True, capture_output=True))
        rate = SOUPS / run.seconds
        row(
            f"`--jobs {jobs}`",
            f"{rate:,.0f}",
            f"{rate * quicklife.seconds:,.0f}",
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
