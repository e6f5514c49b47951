"""What the engine benchmarks leave out: reading and writing files, starting, and compiling."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.common import daemon, median, row, scratch, seconds, table
from benchmarks.engines import in_turns, soup, speed, stepped
from lifeclient import BlockingClient, connect_blocking
from lifed.formats.reading import read_pattern
from lifed.formats.writing import write_board
from lifed.game.defaults import Defaults
from lifed.game.loading import filled
from tests.harness import until


def bgolly(*words: object) -> float:
    command = ["bgolly", "-q", "-q", "-m", "0", *map(str, words)]
    return median(
        lambda: seconds(lambda: subprocess.run(command, capture_output=True, check=True)), 7
    )


def files(folder: Path) -> None:
    """Golly's time is the whole process's, less that for a one-cell file."""
    path, tiny, copy = folder / "soup.rle", folder / "cell.rle", folder / "copy.rle"
    tiny.write_text("x = 1, y = 1\no!\n")
    cells = Defaults(1620, 1620).board()
    cells = cells.with_soup(cells.extent, 0.5, np.random.default_rng(1))
    path.write_text(write_board(cells, 0, "rle", cells.extent)[0])
    defaults = Defaults(edge="unbounded")

    def load():
        return filled(defaults.board(), read_pattern(path.read_bytes()), defaults)

    board = load()
    ours = (
        median(lambda: seconds(load)),
        median(lambda: seconds(lambda: copy.write_text(write_board(board, 0, "rle")[0]))),
    )
    loading = bgolly(path)
    theirs = loading - bgolly(tiny), bgolly("-o", copy, path) - loading
    assert len(read_pattern(copy.read_bytes()).cells) == board.population == cells.population
    table(
        f"A {path.stat().st_size / 1e6:.1f} MB RLE, on the plane",
        "lifed",
        "`bgolly`",
        "Time taken",
        "Aim",
    )
    for name, own, other in zip(("loading", "saving"), ours, theirs, strict=True):
        row(
            name,
            f"{own * 1000:.0f} ms",
            f"{other * 1000:.0f} ms",
            f"{own / other:.1f}×",
            "at most 2×",
        )


def first_step(game: BlockingClient) -> float:
    game.place("glider")
    return seconds(game.step)


def first_step_on_the_plane(game: BlockingClient) -> float:
    return seconds(lambda: (game.new(edge="unbounded"), first_step(game)))


def first_play(game: BlockingClient) -> float:
    game.place("glider")
    game.speed(1000)
    return seconds(lambda: (game.play(), until(lambda: game.status().generation)))


def first_check(game: BlockingClient) -> float:
    game.attempt("long-life")
    game.set([(30, 41), (30, 42), (31, 40), (31, 41), (32, 41)])
    return seconds(game.check)


def first_move(kind: str, level: int, game: BlockingClient) -> float:
    """A whole match of two rounds, in which the computer moves at least once."""
    game.speed("max")
    game.match(kind, computer=1, level=level, rounds=2)
    game.enlist()
    return seconds(lambda: [game.ready(round=seat.round) for seat in game.turns()])


def first_census(game: BlockingClient) -> float:
    game.new(edge="unbounded")
    game.random(seed=1)
    return seconds(game.census)


def first_step_of(rule: str, side: int, game: BlockingClient) -> float:
    game.new(rows=side, cols=side, rule=rule)
    game.random(seed=1)
    return seconds(game.step)


# What is done first, and by how many people at once, each in a game of their own.
FIRST_USES = (
    ("Step", first_step, 6),
    ("Play", first_play, 6),
    ("Check", first_check, 1),
    ("Check", first_check, 6),
    ("Step on the plane", first_step_on_the_plane, 6),
    ("Turns, level 8", partial(first_move, "turns", 8), 1),
    ("a duel, level 8", partial(first_move, "duel", 8), 1),
    ("Step on 1024²", partial(first_step_of, "B3/S23", 1024), 6),
    ("Step under Brian's Brain", partial(first_step_of, "/2/3", 64), 1),
    ("a census on the plane", first_census, 1),
)


def first_use(use: Callable[[BlockingClient], float], people: int) -> tuple[float, float]:
    """On a new daemon: the longest wait, and a bystander's slowest edit until a second later."""
    with daemon() as served, ExitStack() as stack, ThreadPoolExecutor(people) as threads:
        bystander, *games = (
            stack.enter_context(connect_blocking(served.url, game=f"game-{number}", name="Ada"))
            for number in range(1 + people)
        )
        bystander.set([(0, 0)])
        waits = [threads.submit(use, game) for game in games]
        slowest, end = 0.0, time.monotonic() + 1
        while time.monotonic() < end:
            slowest = max(slowest, seconds(lambda: bystander.set([(0, 0)])))
            time.sleep(0.01)
            if not all(wait.done() for wait in waits):
                end = time.monotonic() + 1
        return max(wait.result() for wait in waits), slowest


def first_uses() -> None:
    subprocess.run([sys.executable, "-m", "lifed", "compile"], check=True, capture_output=True)
    bystander = "A bystander's slowest edit"
    table("First use, people at once", "Nothing compiled", bystander, "All compiled", bystander)
    for name, use, people in FIRST_USES:
        with scratch() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=str(cache)):
            cold = first_use(use, people)
        figures = (
            figure
            for wait, edit in (cold, first_use(use, people))
            for figure in (f"{wait:.2f} s", f"{edit * 1000:.0f} ms")
        )
        row(f"{name}, {people}", *figures)


def start() -> float:
    begun = time.perf_counter()
    with daemon() as served, connect_blocking(served.url) as game:
        next(game.frames())
        return time.perf_counter() - begun


def starting() -> None:
    numba = median(lambda: seconds(lambda: subprocess.run([sys.executable, "-c", "import numba"])))
    table(
        f"From start (importing numba: {numba:.2f} s)", "To the first frame", "Beside that import"
    )
    with scratch() as cache, patch.dict(os.environ, NUMBA_CACHE_DIR=str(cache)):
        cold = median(start, 3)
    for name, framed in {"nothing compiled": cold, "all compiled": median(start, 3)}.items():
        row(name, f"{framed:.2f} s", f"{framed / numba:.1f}×")


def processors() -> None:
    """The same soups with the kernels compiled for less than this machine has."""
    table("Compiled for", "4096² torus, billions of cells a second", "Populations: torus, plane")
    results = set()
    for name, features in [
        ("this machine", None),
        ("haswell", "+avx2,+bmi2,+popcnt"),
        ("generic", ""),
    ]:
        if features is not None:
            os.environ.update(NUMBA_CPU_NAME=name, NUMBA_CPU_FEATURES=features)
        with daemon("--threads", 1) as served, connect_blocking(served.url) as game:
            [torus] = in_turns(lambda: stepped(game, lambda: soup(game, 4096), 200), rounds=15)
            game.new(edge="unbounded")
            game.random(seed=1)
            results.add(populations := (torus.population, game.step(1000).population))
        row(name + " (AVX2)" * (name == "haswell"), f"{speed(4096, 200, torus):.1f}", populations)
    assert len(results) == 1


if __name__ == "__main__":
    with scratch() as folder:
        files(folder)
    first_uses()
    starting()
    processors()
