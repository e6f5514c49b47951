"""One slice of stepping a bounded board: passes of a kernel, on one thread or several."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifed.base.geometry import Shape
from lifed.engine.bounded import by_rows, by_strips
from lifed.engine.bounded.layout import SPAN, SPAN_IN_STRIPS, Layout, layout_for
from lifed.engine.cells import Words, aligned_zeros
from lifed.engine.kernels.circuits import Circuit, circuit_for, cost_of, only_counts
from lifed.engine.rules.two_state import TwoStateRule

# Work is counted in words stepped once under B3/S23.
_SLICE_WORK = 25_000_000
_PASS_OVERHEAD_WORK = 15_000
_LEAST_WORK_A_THREAD = 1_000_000
_LEAST_SIDE_IN_STRIPS, _LEAST_SPAN_IN_STRIPS = 512, 16


class ActiveTiles(NamedTuple):
    """What the last pass was like, and the tiles that another such pass could change."""

    span: int
    in_strips: bool
    tiles: NDArray[np.int64]


@lru_cache(16)
def _workspaces(
    rule: TwoStateRule, layout: Layout, count: int, caller: int
) -> tuple[tuple[Circuit, Words], ...]:
    """Making them takes a quarter of a small board's step, so each calling thread keeps its own."""
    return tuple((circuit_for(rule), aligned_zeros(2, layout.scratch_words)) for _ in range(count))


def _suits_strips(words: Words, shape: Shape, rule: TwoStateRule) -> bool:
    """Strips step empty space too, so a quarter of the words must hold cells."""
    if min(shape.rows, shape.cols) < _LEAST_SIDE_IN_STRIPS or not only_counts(rule):
        return False
    sample = words[::31]
    return 4 * int(np.count_nonzero(sample)) >= sample.size


def run_slice(
    words: Words,
    shape: Shape,
    rule: TwoStateRule,
    active: ActiveTiles | None,
    generations: int,
    threads: int,
) -> tuple[Words, ActiveTiles | None, int, float]:
    """New words, the tiles that are active in them, the generations covered, and the effort."""
    board_work = cost_of(rule) * shape.rows * (words.shape[1] + 2)
    threads = max(1, min(threads, int(board_work * SPAN / _LEAST_WORK_A_THREAD)))
    suits_strips = generations >= _LEAST_SPAN_IN_STRIPS and _suits_strips(words, shape, rule)
    source, spare, done, work = words, None, 0, 0.0
    with ThreadPoolExecutor(threads - 1) if threads > 1 else nullcontext() as helpers:
        while done < generations and work < _SLICE_WORK * threads:
            in_strips = suits_strips and generations - done >= _LEAST_SPAN_IN_STRIPS
            span = min(SPAN_IN_STRIPS if in_strips else SPAN, generations - done)
            layout = layout_for(shape, in_strips)
            count = layout.bands * layout.columns
            if not active or (active.span, active.in_strips) != (span, in_strips):
                active = ActiveTiles(span, in_strips, np.arange(count))
            tiles = active.tiles
            if not len(tiles):
                done += (generations - done) // span * span
                continue
            # A sleeping tile did not change in the last pass, so a spare already holds it.
            if spare is None:
                spare = np.empty_like(source) if len(tiles) == count else source.copy()
            target, woken = spare, np.zeros((layout.bands, layout.columns), np.bool_)
            pass_work = board_work * len(tiles) / count * span
            sharers = max(1, min(threads, len(tiles), int(pass_work / _LEAST_WORK_A_THREAD)))
            workspaces = _workspaces(rule, layout, min(threads, count), threading.get_ident())
            own, *shares = (
                partial(
                    by_strips.run_pass if in_strips else by_rows.run_pass,
                    circuit,
                    source,
                    target,
                    layout,
                    span,
                    tiles[turn::sharers].copy(),
                    woken,
                    scratch,
                )
                for turn, (circuit, scratch) in enumerate(workspaces[:sharers])
            )
            shared = [helpers.submit(share) for share in shares] if helpers else []
            own()
            for share in shared:
                share.result()
            source, spare = target, None if source is words else source
            active = ActiveTiles(span, in_strips, np.flatnonzero(woken))
            done, work = done + span, work + _PASS_OVERHEAD_WORK + pass_work
    return source, active, done, work / _SLICE_WORK
