"""`lifed.Pattern` beside plain Python and lifelib, and its analyses beside stepping."""

import contextlib
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from benchmarks.common import median, row, scratch, seconds, table
from benchmarks.peers import has_lifelib
from lifed import Pattern
from lifed.base.geometry import Cell

GENERATIONS = 256
_AROUND = [step for step in product((-1, 0, 1), repeat=2) if any(step)]

# The second glider has two directions, four phases and fifteen lanes.
_GLIDER = Pattern.parse("bo$2bo$3o!")
_COLLISIONS = [
    (_GLIDER.after(phase).rotated(degrees), down, 12 + lane)
    for (degrees, down), phase, lane in product(((90, 0), (180, 12)), range(4), range(-7, 8))
]


def _plain_step(cells: set[Cell]) -> set[Cell]:
    counts = Counter((row + down, col + across) for row, col in cells for down, across in _AROUND)
    return {cell for cell, count in counts.items() if count == 3 or (count == 2 and cell in cells)}


def _with_sets() -> list[int]:
    populations = []
    for other, down, across in _COLLISIONS:
        cells = {(row + down, col + across) for row, col in other.cells} | _GLIDER.cells
        for _ in range(GENERATIONS):
            cells = _plain_step(cells)
        populations.append(len(cells))
    return populations


def _with_patterns() -> list[int]:
    return [
        len((_GLIDER | other.moved(down, across)).after(GENERATIONS).cells)
        for other, down, across in _COLLISIONS
    ]


def _with_lifelib() -> Callable[[], list[int]]:
    """Each run has a new tree, since a used one would remember the answers."""
    import lifelib

    tree = lifelib.load_rules("b3s23").lifetree(n_layers=1)

    def converted(pattern: Pattern) -> "lifelib.Pattern":
        made = tree.pattern()
        for down, across in pattern.cells:
            made[across, down] = 1
        return made

    glider = converted(_GLIDER)
    others = [(converted(other), down, across) for other, down, across in _COLLISIONS]
    return lambda: [
        len((glider + other(across, down))[GENERATIONS].coords()) for other, down, across in others
    ]


def collisions() -> None:
    table(f"{len(_COLLISIONS)} collisions of {GENERATIONS} generations", "Time", "Against sets")
    expected = _with_sets()
    assert _with_patterns() == expected
    times = {
        "Python sets": median(lambda: seconds(_with_sets), 3),
        "`lifed.Pattern`": median(lambda: seconds(_with_patterns)),
    }
    if has_lifelib():
        with scratch() as folder, contextlib.chdir(folder):  # it writes files where it runs
            assert _with_lifelib()() == expected
            times["python-lifelib"] = median(lambda: seconds(_with_lifelib()))
    for name, taken in times.items():
        row(name, f"{taken * 1000:,.1f} ms", f"{times['Python sets'] / taken:.0f}×")


def _median_seconds(work: Callable[[], object]) -> float:
    return median(lambda: seconds(work))


def analyses() -> None:
    table("On the plane", "Generations", "Stepping", "`identify`", "Ratio", "`census`")
    soup = np.random.default_rng(1).integers(0, 2, (256, 256))
    for name, pattern, generations in (
        ("R-pentomino", Pattern.named("r-pentomino"), 4000),
        ("Acorn", Pattern.named("acorn"), 10_000),
        ("256² soup", Pattern.from_numpy(soup), 20_000),
        ("Pi-heptomino, which repeats from 173", Pattern.parse("3o$obo$obo!"), 4000),
    ):
        works = partial(pattern.after, generations), partial(pattern.identify, generations)
        times = [_median_seconds(work) for work in (*works, pattern.census)]
        stepping, identifying, counting = (f"{each * 1000:,.1f} ms" for each in times)
        ratio = f"{times[1] / times[0]:.1f}×"
        row(name, f"{generations:,}", stepping, identifying, ratio, counting)


if __name__ == "__main__":
    collisions()
    analyses()
