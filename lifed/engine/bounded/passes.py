"""One slice of stepping a bounded board: passes of a kernel, on one thread or several."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Shape
from lifed.base.limits import TINY_BOARD_BYTES
from lifed.engine.bounded import by_rows, by_strips
from lifed.engine.bounded.layout import SPAN, SPAN_IN_STRIPS, Layout, layout_for
from lifed.engine.cells import Bitmap, Words, aligned_zeros
from lifed.engine.kernels.circuits import Circuit, circuit_for, cost_of
from lifed.engine.rules.two_state import TwoStateRule

# Work is counted in words stepped once under B3/S23.
_SLICE_WORK = 25_000_000
_PASS_OVERHEAD_WORK = 15_000
_LEAST_WORK_A_THREAD = 1_000_000
_LEAST_SIDE_IN_STRIPS, _LEAST_SPAN_IN_STRIPS = 512, 16


class PassKind(NamedTuple):
    """A tile sleeps only through passes of the kind in which it fell asleep."""

    span: int
    in_strips: bool


class ActiveTiles(NamedTuple):
    """The kind of the last pass, and the tiles that another such pass could change."""

    kind: PassKind
    tiles: NDArray[np.int64]
    share: float  # of all the tiles


Workspaces = tuple[Words, ...]  # one for each thread


def _new_workspaces(layout: Layout, threads: int) -> Workspaces:
    count = min(threads, layout.bands * layout.columns)
    return tuple(aligned_zeros(2, layout.scratch_words) for _ in range(count))


@lru_cache(16)
def _kept_workspaces(layout: Layout, threads: int, caller: int) -> Workspaces:
    """Making them takes a quarter of a small board's step, so each calling thread keeps its own.

    Those for strips are seven times as large, so they last for one slice only.
    """
    return _new_workspaces(layout, threads)


@lru_cache(64)
def _tiny_space(shape: Shape, caller: int) -> tuple[Layout, NDArray[np.int64], Bitmap, Words]:
    """For a pass over all of a board's tiles, since waking them would cost more than it saves."""
    layout = layout_for(shape, False)
    woken = np.zeros((layout.bands, layout.columns), np.bool_)
    return layout, np.arange(woken.size), woken, aligned_zeros(2, layout.scratch_words)


def _tiny_slice(
    words: Words, shape: Shape, circuit: Circuit, generations: int, board_work: float
) -> tuple[Words, None, int, float]:
    """The board sleeps only as a whole."""
    layout, tiles, woken, scratch = _tiny_space(shape, threading.get_ident())
    done, work = 0, 0.0
    while done < generations and work < _SLICE_WORK:
        span, earlier, words = min(SPAN, generations - done), words, np.empty_like(words)
        by_rows.run_pass(circuit, earlier, words, layout, span, tiles, woken, scratch)
        done, work = done + span, work + _PASS_OVERHEAD_WORK + board_work * span
        if done < generations and words.tobytes() == earlier.tobytes():
            done += (generations - done) // span * span
    return words, None, done, work / _SLICE_WORK


def _suits_strips(words: Words, shape: Shape) -> bool:
    """Strips step empty space too, so a quarter of the words must hold cells."""
    if min(shape.rows, shape.cols) < _LEAST_SIDE_IN_STRIPS:
        return False
    sample = words[::31]
    return 4 * int(np.count_nonzero(sample)) >= sample.size


def _next_kind(
    generations: int, suits_strips: bool, active: ActiveTiles | None, board_work: float
) -> PassKind:
    is_mostly_asleep = active and active.share < 0.5  # then the smaller tiles of rows save more
    if not suits_strips or is_mostly_asleep or generations < _LEAST_SPAN_IN_STRIPS:
        return PassKind(min(SPAN, generations), in_strips=False)
    is_huge = board_work * SPAN_IN_STRIPS > 4 * _SLICE_WORK  # and nothing can end a pass halfway
    return PassKind(min(SPAN if is_huge else SPAN_IN_STRIPS, generations), in_strips=True)


def run_slice(
    words: Words,
    shape: Shape,
    rule: TwoStateRule,
    active: ActiveTiles | None,
    generations: int,
    threads: int,
) -> tuple[Words, ActiveTiles | None, int, float]:
    """New words, the tiles that are active in them, the generations covered, and the effort."""
    circuit = circuit_for(rule)
    board_work = cost_of(rule) * shape.rows * (words.shape[1] + 2)
    if words.nbytes <= TINY_BOARD_BYTES:
        return _tiny_slice(words, shape, circuit, generations, board_work)
    threads = max(1, min(threads, int(board_work * SPAN / _LEAST_WORK_A_THREAD)))
    suits_strips = generations >= _LEAST_SPAN_IN_STRIPS and _suits_strips(words, shape)
    for_strips: Workspaces = ()
    source, spare, done, work = words, None, 0, 0.0
    with ThreadPoolExecutor(threads - 1) if threads > 1 else nullcontext() as helpers:
        while done < generations and work < _SLICE_WORK * threads:
            kind = _next_kind(generations - done, suits_strips, active, board_work)
            span, layout = kind.span, layout_for(shape, kind.in_strips)
            count = layout.bands * layout.columns
            tiles = active.tiles if active and active.kind == kind else np.arange(count)
            if not len(tiles):
                done += (generations - done) // span * span
                continue
            # A sleeping tile did not change in the last pass, so a spare already holds it.
            if spare is None:
                spare = np.empty_like(source) if len(tiles) == count else source.copy()
            target, woken = spare, np.zeros((layout.bands, layout.columns), np.bool_)
            if kind.in_strips:
                for_strips = for_strips or _new_workspaces(layout, threads)
                run_pass, workspaces = by_strips.run_pass, for_strips
            else:
                run_pass = by_rows.run_pass
                workspaces = _kept_workspaces(layout, threads, threading.get_ident())
            pass_work = board_work * len(tiles) / count * span
            sharers = max(1, min(threads, len(tiles), int(pass_work / _LEAST_WORK_A_THREAD)))
            parts = [tiles[turn::sharers].copy() for turn in range(sharers)]
            own, *shares = (
                partial(run_pass, circuit, source, target, layout, span, part, woken, scratch)
                for part, scratch in zip(parts, workspaces, strict=False)
            )
            shared = [helpers.submit(share) for share in shares] if helpers else []
            own()
            for share in shared:
                share.result()
            source, spare = target, None if source is words else source
            tiles = np.flatnonzero(woken)
            active = ActiveTiles(kind, tiles, len(tiles) / count)
            done, work = done + span, work + _PASS_OVERHEAD_WORK + pass_work
    return source, active, done, work / _SLICE_WORK
