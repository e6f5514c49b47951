"""How long a parent takes to find, and how many cells it has."""

import statistics
import time
from collections import Counter

import numpy as np

from benchmarks.common import row, table
from lifed import Pattern

SEEDS = range(5)
SECONDS = 30


def _soup(side: int, seed: int) -> Pattern:
    return Pattern.from_numpy(np.random.default_rng(seed).random((side, side)) < 0.4)


def _measure(name: str, patterns: list[Pattern]) -> None:
    times, sizes, answers = [], [], Counter[str]()
    for pattern in patterns:
        started = time.perf_counter()
        try:
            parent = pattern.parent(seconds=SECONDS)
        except TimeoutError:
            answers["unknown"] += 1
        else:
            answers["none" if parent is None else "found"] += 1
            sizes += [] if parent is None else [len(parent.cells) / len(pattern.cells)]
        times.append(time.perf_counter() - started)
    row(
        name,
        ", ".join(f"{count} {kind}" for kind, count in sorted(answers.items())),
        f"{statistics.median(times):.1f} s",
        f"{max(times):.1f} s",
        f"{statistics.median(sizes):.2f}" if sizes else "",
    )


def parents() -> None:
    table("Parents, with a margin of 1", "Answers", "Median", "Slowest", "Cells for each given")
    Pattern.named("glider").parent()  # loads the solver and the kernel
    for side in (10, 20, 30):
        children = [_soup(side - 2, seed).after(1) for seed in SEEDS]
        _measure(f"{side}², a soup's child", children)
        _measure(f"{side}², random", [_soup(side, seed) for seed in SEEDS])


if __name__ == "__main__":
    parents()
