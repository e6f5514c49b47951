"""One slice of stepping a bounded board: passes of the kernel, on one thread or several."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from functools import lru_cache, partial

import numpy as np

from lifed.engine.bounded.layout import SPAN, ActiveTiles, Layout
from lifed.engine.bounded.tiles import run_pass
from lifed.engine.cells import Words, aligned_zeros
from lifed.engine.kernels.circuits import Circuit, circuit_for, cost_of
from lifed.engine.rules.two_state import TwoStateRule

# Work is counted in words stepped once under B3/S23.
_SLICE_WORK = 25_000_000
_PASS_OVERHEAD_WORK = 15_000
_LEAST_WORK_A_THREAD = 1_000_000


@lru_cache(16)
def _workspaces(
    rule: TwoStateRule, layout: Layout, count: int, caller: int
) -> tuple[tuple[Circuit, Words], ...]:
    """Making them takes a quarter of a small board's step, so each calling thread keeps its own."""
    return tuple((circuit_for(rule), aligned_zeros(2, layout.scratch_words)) for _ in range(count))


def run_slice(
    words: Words,
    layout: Layout,
    rule: TwoStateRule,
    active: ActiveTiles | None,
    generations: int,
    threads: int,
) -> tuple[Words, ActiveTiles | None, int, float]:
    """New words, the tiles that are active in them, the generations covered, and the effort."""
    count = layout.bands * layout.columns
    tile_work = cost_of(rule) * layout.rows * (layout.words + 2) / count
    threads = max(1, min(threads, count, int(tile_work * count * SPAN / _LEAST_WORK_A_THREAD)))
    workspaces = _workspaces(rule, layout, threads, threading.get_ident())
    source, spare, done, work = words, None, 0, 0.0
    with ThreadPoolExecutor(threads - 1) if threads > 1 else nullcontext() as helpers:
        while done < generations and work < _SLICE_WORK * threads:
            span = min(SPAN, generations - done)
            tiles = active.tiles if active and active.span == span else np.arange(count)
            if not len(tiles):
                done += (generations - done) // span * span
                continue
            # A sleeping tile did not change in the last pass, so a spare already holds it.
            if spare is None:
                spare = np.empty_like(source) if len(tiles) == count else source.copy()
            target, woken = spare, np.zeros((layout.bands, layout.columns), np.bool_)
            pass_work = tile_work * len(tiles) * span
            sharers = max(1, min(threads, int(pass_work / _LEAST_WORK_A_THREAD)))
            own, *shares = (
                partial(
                    run_pass,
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
            active = ActiveTiles(span, np.flatnonzero(woken))
            done, work = done + span, work + _PASS_OVERHEAD_WORK + pass_work
    return source, active, done, work / _SLICE_WORK
