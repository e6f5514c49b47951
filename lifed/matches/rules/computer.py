"""The computer's moves. It is given only what a player could see.

It draws *candidates*, which are moves made of small clumps, and tries each on the engine. A move is
worth the lead that it banks in the next run or two.

- In a duel the other teams' moves are hidden, and one stray cell can upset a forecast. So every
  trial includes a guess at them, and the upper levels try their *finalists* against many.
- In Turns the upper levels *play out* their finalists: each side in turn answers with the best of
  some candidates, for so many *plies*. The worse half of the finalists goes after each play-out.

Work is counted and never timed, so a generator decides the move. To bound that work, a large
budget is spent in *parts*, and each part of a large board is tried within a *window* of it.
"""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from lifed.analysis.stepping import Work, finished
from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board
from lifed.engine.cells import States
from lifed.engine.states.trials import counts_after, states_after
from lifed.matches.rules.terms import Terms

Moves = NDArray[np.int64]  # for each move, a (row, col) pair for each of its cells
Leads = NDArray[np.int64]


class Effort(NamedTuple):
    """How hard one level searches."""

    candidates: int
    runs: int = 1  # that a trial banks
    finalists: int = 0
    plies: int = 1


# `benchmarks.duels` measures how far apart they are.
LEVELS = (
    Effort(3),
    Effort(7),
    Effort(28),
    Effort(32, runs=2),
    Effort(80, runs=2),
    Effort(210, runs=2),
    Effort(400, runs=2, finalists=4, plies=2),
    Effort(1024, runs=2, finalists=16, plies=3),
)

_MOST_HORIZON = 100  # generations. The next moves would spoil a longer forecast
_PART_CELLS = 12
_CLUMP_CELLS, _CLUMP_ROWS, _CLUMP_COLS = 7, 3, 4  # half full, such a box often grows
_LARGEST_WHOLE_BOARD = 2048  # in cells
_WINDOW_REACH, _WINDOW_MARGIN = 16, 8  # from its middle; and its rim, where nothing is placed
_MOST_WORK = 2 * 10**9  # for a move: trials × cells × generations
_WORK_TO_SET_UP = 5_000  # what a trial costs, however short, in the same unit
_ANSWERS = 512  # candidates for each ply of a play-out
_GUESSES, _FINAL_GUESSES = 4, 32
_TRIALS_AT_ONCE = 1024  # a multiple of the bits in any vector
_NOWHERE = -1  # a row and column at which a trial places nothing


def choose_move(
    board: Board,
    terms: Terms,
    team: int,
    generation: int,
    random: Generator,
    effort: Effort | None = None,
) -> tuple[Cell, ...]:
    """Distinct dead cells of the team's territory, up to its budget."""
    return finished(think(board, terms, team, generation, random, effort))


def think(
    board: Board,
    terms: Terms,
    team: int,
    generation: int,
    random: Generator,
    effort: Effort | None = None,
) -> Work[tuple[Cell, ...]]:
    """As `choose_move`, in slices."""
    states = board.states(board.extent).copy()
    budget = terms.budget_in(generation // terms.generations + 1)
    runs_left = -((generation - terms.rounds * terms.generations) // terms.run)
    effort = effort or LEVELS[terms.level_of(team) - 1]
    if terms.kind != "turns" and effort.runs > 1 and not effort.finalists:
        effort = Effort(3 * effort.candidates)  # against one guess, a second run only misleads
    sizes = [min(_PART_CELLS, budget - spent) for spent in range(0, budget, _PART_CELLS)]
    move: list[Cell] = []
    for size in sizes:
        window, zone = _window_and_zone(terms, team, random)
        seen = states[window.top : window.bottom, window.left : window.right]
        search = _Search(terms, effort, team, seen, window, zone, size, runs_left, random)
        for row, col in (yield from search.best(_MOST_WORK // len(sizes))):
            if not states[row, col]:
                states[row, col] = team
                move.append((row, col))
    return tuple(move)


def _window_and_zone(terms: Terms, team: int, random: Generator) -> tuple[Region, Region]:
    """The cells that a part's trials run, and those among them where it may be placed."""
    extent, territory = terms.shape.extent, terms.territory(team)
    if extent.area <= _LARGEST_WHOLE_BOARD:
        return extent, territory
    row = int(random.integers(territory.top, territory.bottom))
    col = int(random.integers(territory.left, territory.right))
    around = Region(row, col, 1, 1).grown(_WINDOW_REACH)
    return around.overlap(extent), around.grown(-_WINDOW_MARGIN).overlap(territory)


@cache
def _clumps(size: int) -> Moves:
    """Every way to put so many cells in a clump's box, lying or standing."""
    places = np.array(list(combinations(range(_CLUMP_ROWS * _CLUMP_COLS), size)))
    lying = np.stack(np.divmod(places, _CLUMP_COLS), axis=-1)
    return np.concatenate([lying, lying[..., ::-1]])


def drawn_moves(zone: Region, size: int, count: int, random: Generator) -> Moves:
    """Random moves of so many cells, in as few clumps as will hold them."""
    clumps = -(-size // _CLUMP_CELLS)
    shapes = _clumps(-(-size // clumps))
    room = max(1, zone.rows - _CLUMP_ROWS + 1), max(1, zone.cols - _CLUMP_ROWS + 1)
    tops, lefts, chosen = (random.random((3, count, clumps)).T * (*room, len(shapes))).T.astype(int)
    corners = np.stack([tops + zone.top, lefts + zone.left], axis=-1)[:, :, None]
    return _within(zone, (shapes[chosen] + corners).reshape(count, -1, 2)[:, :size])


@dataclass(frozen=True)
class _Search:
    """The search for one part of a move. It belongs to one call of `think`."""

    terms: Terms
    effort: Effort
    team: int
    states: States  # of the window
    window: Region
    zone: Region
    size: int  # of the part, in cells
    runs_left: int  # in the match
    random: Generator

    @property
    def _generations(self) -> int:
        return min(self.terms.run, _MOST_HORIZON)

    @property
    def _runs(self) -> int:
        return min(self.effort.runs, self.runs_left, _MOST_HORIZON // self._generations)

    def best(self, most_work: int) -> Work[list[Cell]]:
        """Its cells may repeat, or be live. There are none if to pass is better."""
        effort, is_open = self.effort, self.terms.kind == "turns"
        guesses = 0 if is_open else _GUESSES if effort.finalists else 1
        work_of_trial = _WORK_TO_SET_UP + self.window.area * self._generations * self._runs
        trials = most_work // work_of_trial
        moves = self._drawn(max(1, min(effort.candidates - 1, trials // max(1, guesses))))
        to_pass = np.full((1, self.size, 2), _NOWHERE)
        moves = yield from self._ranked(np.concatenate([moves, to_pass]), guesses)
        each_finalist = 2 * effort.plies * _ANSWERS if is_open else _FINAL_GUESSES
        if 0 < effort.finalists * each_finalist < trials:
            finalists = moves[: effort.finalists]
            moves = yield from (
                self._survivor(finalists) if is_open else self._ranked(finalists, _FINAL_GUESSES)
            )
        return [(row, col) for row, col in moves[0].tolist() if row != _NOWHERE]

    def _drawn(self, count: int, zone: Region | None = None) -> Moves:
        zone = zone or self.zone
        moves = drawn_moves(zone, self.size, count, self.random)
        if self.terms.kind != "turns":  # clumps lean to the right, which is one team's front
            moves[1::2, :, 1] = zone.left + zone.right - 1 - moves[1::2, :, 1]
        return moves

    def _ranked(self, moves: Moves, guesses: int) -> Work[Moves]:
        """The best first."""
        leads = yield from self._leads(moves, guesses, self._runs)
        return moves[np.argsort(-leads, kind="stable")]

    def _leads(self, moves: Moves, guesses: int, runs: int) -> Work[Leads]:
        """All of them meet the same guesses, so that luck favours none."""
        terms, window = self.terms, self.window
        rivals = [team for team in terms.team_numbers if team != self.team]
        cells = {self.team: np.repeat(moves, guesses, axis=0) if guesses else moves}
        for rival in rivals if guesses else ():
            zone = terms.territory(rival).overlap(window)
            if zone.area:
                guessed = self._drawn(guesses, zone)
                cells[rival] = np.tile(guessed, (len(moves), 1, 1))
        trials = np.concatenate(list(cells.values()), axis=1) - (window.top, window.left)
        added, colours = np.repeat(list(cells), self.size), terms.rule.states - 1
        counts = np.empty((len(trials), colours), np.int64)
        for start in range(0, len(trials), _TRIALS_AT_ONCE):
            batch = slice(start, start + _TRIALS_AT_ONCE)
            counts[batch] = counts_after(
                self.states,
                colours=colours,
                wraps=self._wraps,
                cells=trials[batch],
                added=added,
                generations=self._generations,
                runs=runs,
            )
            yield start, len(trials)
        leads: Leads = counts[:, self.team - 1] - counts[:, np.subtract(rivals, 1)].max(axis=1)
        return leads.reshape(len(moves), -1).sum(axis=1) if guesses else leads

    @property
    def _wraps(self) -> bool:
        return self.terms.edge == "wrap" and self.window == self.terms.shape.extent

    def _survivor(self, finalists: Moves) -> Work[Moves]:
        totals = np.zeros(len(finalists))
        while len(finalists) > 1:
            for place, move in enumerate(finalists):
                totals[place] += yield from self._played_out(move, self.effort.plies)
            better = np.argsort(-totals, kind="stable")[: len(finalists) // 2]
            finalists, totals = finalists[better], totals[better]
        return finalists

    def _played_out(self, move: Moves, plies: int) -> Work[int]:
        """What this team's lead comes to, with this move and the answers to it."""
        cells, added = move - (self.window.top, self.window.left), np.full(self.size, self.team)
        states = states_after(self.states, 2, self._wraps, cells, added, self._generations)
        lead = int(np.count_nonzero(states == self.team) * 2 - np.count_nonzero(states))
        if self.runs_left == 1:
            return lead
        size = min(self.terms.budget, _PART_CELLS)
        other = replace(
            self, team=3 - self.team, states=states, size=size, runs_left=self.runs_left - 1
        )
        answers = other._drawn(_ANSWERS)
        leads = yield from other._leads(answers, 0, other._runs)
        if plies == 2:
            return lead - int(leads.max())
        return lead - (yield from other._played_out(answers[leads.argmax()], plies - 1))


def _within(zone: Region, moves: Moves) -> Moves:
    return np.minimum(np.maximum(moves, (zone.top, zone.left)), (zone.bottom - 1, zone.right - 1))
