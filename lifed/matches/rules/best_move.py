"""The move of Turns that gains most in its own round, for a review or the day's puzzle.

A move's *gain* is what its team banks in that round, less what the other does. The search draws
clumps as the computer does, and then keeps changing one cell of each of the best.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.engine.cells import States
from lifed.engine.states.trials import counts_after
from lifed.matches.rules.computer import Leads, Moves, drawn_moves
from lifed.matches.rules.terms import Terms

MOST_SQUARES, MOST_GENERATIONS, MOST_CELLS = 4096, 100, 50

_DRAWS, _CLIMBS = 4, 12  # batches of each
_BATCH = 4096  # trials, on the usual board; fewer where one is more work
_USUAL_WORK = 18 * 24 * 6
_PARENTS = 64
_REACH = 2  # of a changed cell, from another of its move


def check_searchable(terms: Terms) -> None:
    if terms.kind != "turns":
        raise LifeError("unsupported", "that is only for a game of Turns")
    sizes = terms.shape.extent.area, terms.generations, max(terms.budget, terms.opening or 0)
    if (np.array(sizes) > (MOST_SQUARES, MOST_GENERATIONS, MOST_CELLS)).any():
        raise LifeError(
            "too_big",
            f"over the limit of {MOST_SQUARES:,} squares, and {MOST_GENERATIONS} generations and "
            f"{MOST_CELLS} cells a round",
        )


def gains_of(moves: Moves, states: States, terms: Terms, team: int) -> Leads:
    added = np.full(moves.shape[1], team)
    counts = counts_after(states, 2, terms.edge == "wrap", moves, added, terms.generations)
    gains: Leads = counts[:, team - 1] - counts[:, 2 - team]
    return gains


def as_move(cells: Sequence[Cell], size: int) -> Moves:
    """It is filled up with cells off the board."""
    return np.array([[*cells, *[(-1, -1)] * (size - len(cells))]], np.int64)


def better_moves(
    states: States, terms: Terms, number: int, first: Sequence[Cell], random: Generator
) -> Iterator[tuple[int, list[Cell]]]:
    """For that round: the best gain and move so far, from `first` on and after each batch."""
    team, size, extent = terms.mover_in(number), terms.budget_in(number), terms.shape.extent
    count = max(_PARENTS, min(_BATCH, _BATCH * _USUAL_WORK // (extent.area * terms.generations)))
    moves = as_move(first, size)
    gains = gains_of(moves, states, terms, team)
    yield int(gains[0]), list(first)
    for batch in range(_DRAWS + _CLIMBS):
        if batch < _DRAWS:
            more = drawn_moves(extent, size, count, random)
        else:
            more = _changed(moves, count, random)
        moves = np.concatenate([moves, more])
        gains = np.concatenate([gains, gains_of(more, states, terms, team)])
        # Moves of one gain and one sum of squares are nearly always the same move.
        _, distinct = np.unique(gains << 32 | (moves**2).sum(axis=(1, 2)), return_index=True)
        distinct.sort()
        best = distinct[np.argsort(-gains[distinct], kind="stable")[:_PARENTS]]
        moves, gains = moves[best], gains[best]
        cells = dict.fromkeys((row, col) for row, col in moves[0].tolist())
        yield int(gains[0]), [cell for cell in cells if extent.holds(cell) and not states[cell]]


def _changed(parents: Moves, count: int, random: Generator) -> Moves:
    moves, every = parents[random.integers(len(parents), size=count)], np.arange(count)
    changed, beside = random.integers(parents.shape[1], size=(2, count))
    moves[every, changed] = moves[every, beside] + random.integers(-_REACH, _REACH + 1, (count, 2))
    return moves
