"""How much skill counts in each game, and how strong the computer is, by play without a daemon."""

import time
from collections.abc import Sequence
from unittest.mock import patch

import numpy as np
from msgspec.structs import replace
from numpy.random import Generator, default_rng

from benchmarks.common import median, row, table
from lifed import Position
from lifed.base.geometry import Cell
from lifed.engine.board import Board
from lifed.engine.boards import empty_board
from lifed.engine.states import trials
from lifed.engine.storage import bounded_board
from lifed.matches.rules.computer import LEVELS, choose_move, drawn_moves
from lifed.matches.rules.terms import DEFAULT_TERMS, Terms
from tests.duels import Player, computer, leads, scatter, scores_by_run, searcher

TURNS, DUEL, ARENA = (DEFAULT_TERMS[kind] for kind in ("turns", "duel", "arena"))
GAMES = 1000
SLOW_GAMES = 400  # where level 7 or 8 plays
STAMPS = (
    [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)],  # the R-pentomino
    [(0, 1), (1, 2), (2, 0), (2, 1), (2, 2)],  # a glider
    [(0, 0), (0, 1), (0, 2), (1, 1)],  # the T-tetromino
    [(0, 0), (0, 1), (0, 2)],  # a blinker
)


def seeds(count: int) -> range:
    """None of them was used to choose the bonus."""
    return range(10_000, 10_000 + count)


def share(found: Sequence[int]) -> str:
    """Of the leads that are wins. A draw counts half."""
    return f"{(np.sign(found).mean() + 1) / 2:.0%}"


def ignoring(player: Player) -> Player:
    """It searches on a board without the other team's cells."""

    def play(
        board: Board, terms: Terms, team: int, generation: int, random: Generator
    ) -> list[Cell]:
        states = board.states(board.extent)
        own = bounded_board(terms.shape, terms.rule, states * (states == team))
        return [cell for cell in player(own, terms, team, generation, random) if not states[cell]]

    return play


def late(player: Player, before: Player, part: float) -> Player:
    """It plays as `before` until that part of the match has gone."""

    def play(
        board: Board, terms: Terms, team: int, generation: int, random: Generator
    ) -> Sequence[Cell]:
        is_late = generation >= part * terms.rounds * terms.generations
        return (player if is_late else before)(board, terms, team, generation, random)

    return play


def nudged(player: Player) -> Player:
    """One cell of its last move is one square off."""

    def play(
        board: Board, terms: Terms, team: int, generation: int, random: Generator
    ) -> list[Cell]:
        move = list(player(board, terms, team, generation, random))
        if move and generation == (terms.rounds - 1) * terms.generations:
            (top, left), states = move.pop(), board.states(board.extent)
            near = [(top + 1, left), (top - 1, left), (top, left + 1), (top, left - 1)]
            free = (cell for cell in near if terms.territory(team).holds(cell) and not states[cell])
            move += [cell for cell in free if cell not in move][:1]
        return move

    return play


def stamping(
    board: Board, terms: Terms, team: int, generation: int, random: Generator
) -> list[Cell]:
    """A newcomer who never looks at the forecast."""
    budget, states = (
        terms.budget_in(generation // terms.generations + 1),
        board.states(board.extent),
    )
    stamps = [stamp for stamp in STAMPS if len(stamp) <= budget]
    corner = random.integers(2, (terms.rows - 5, terms.cols - 5))
    cells = np.add(stamps[random.integers(len(stamps))], corner).tolist()
    return [(row, col) for row, col in cells if not states[row, col]]


def leads_by_run(terms: Terms, players: Sequence[Player], count: int) -> np.ndarray:
    scores = np.array([scores_by_run(terms, players, seed) for seed in seeds(count)])
    return scores[..., 0] - scores[..., 1]


def skill_in(terms: Terms) -> dict[str, str]:
    """The players try so many random clumps a move, and take the best lead after one run."""
    usual, found = searcher(64), {}
    for count in (4, 16, 64):
        won = leads(terms, searcher(4 * count), searcher(count), seeds(GAMES))
        found[f"{4 * count} trials a move beat {count} (75% or more)"] = share(won)
    for name, player in (
        ("Playing at random until the last fifth wins", late(usual, scatter, 0.8)),
        ("Ignoring the other's cells wins (under 15%)", ignoring(usual)),
    ):
        found[name] = share(leads(terms, player, usual, seeds(GAMES)))
    careful = leads(terms, ignoring(computer(8)), computer(8), seeds(SLOW_GAMES))
    found["The same at level 8"] = share(careful)
    even = leads_by_run(terms, [usual, usual], GAMES)
    off = leads_by_run(terms, [usual, nudged(usual)], GAMES)
    found["Whoever trails at half time wins"] = share(-even[:, terms.rounds // 2] * even[:, -1])
    changes = np.mean(np.sign(even[:, -1]) != np.sign(off[:, -1]))
    found["Moving one cell of the last move changes the winner"] = f"{changes:.0%}"
    for level in (1, 4, 8):
        count = SLOW_GAMES if level == 8 else GAMES
        first = leads_by_run(terms, [computer(level)] * 2, count)[:, -1]
        found[f"The first side wins at level {level} (45 to 55%)"] = share(first)
    return found


def measure_skill() -> None:
    turns, duel = skill_in(TURNS), skill_in(DUEL)
    table("", "Turns", "Duel")
    for name in turns:
        row(name, turns[name], duel[name])
    idler = late(computer(4), lambda *_: [], 2 / 3)
    idled = share(leads(ARENA, idler, computer(4), seeds(100)))
    print(f"\nIdling for two thirds of an arena wins {idled}.")


def measure_levels() -> None:
    table("Level", "Beats the one below at Turns (65 to 90%)", "In a duel")
    for level in range(2, len(LEVELS) + 1):
        games, players = SLOW_GAMES if level > 6 else GAMES, (computer(level), computer(level - 1))
        row(level, *(share(leads(terms, *players, seeds(games))) for terms in (TURNS, DUEL)))
    newcomer = share(leads(TURNS, stamping, computer(1), seeds(GAMES)))
    print(f"\nAt Turns, a known pattern in a random place beats level 1 {newcomer} of the time.")
    beaten = share(leads(TURNS, computer(8), searcher(1024), seeds(SLOW_GAMES)))
    print(f"\nAt Turns, level 8 beats a one-ply search of 1,024 trials {beaten} of the time.")


def cpu_seconds_and_trials(terms: Terms) -> tuple[float, int]:
    """Of level 8's move in round 3."""
    board, counts, counts_after = empty_board(terms.shape, terms.rule), [], trials.counts_after

    def counted(*arguments: object, **named: np.ndarray) -> np.ndarray:
        counts.append(len(named["cells"]))
        return counts_after(*arguments, **named)

    def cpu_seconds() -> float:
        counts.clear()
        start = time.process_time()
        choose_move(board, replace(terms, level=8), 1, 2 * terms.run, default_rng(0))
        return time.process_time() - start

    with patch("lifed.matches.rules.computer.counts_after", counted):
        return median(cpu_seconds), sum(counts)


def measure_speed() -> None:
    largest = replace(DUEL, teams=4, rows=512, cols=512, budget=1000)
    table("Level 8's move", "CPU time", "Positions", "A second")
    for name, terms in {"Turns": TURNS, "a duel": DUEL, "512 × 512, 1,000 cells": largest}.items():
        seconds, count = cpu_seconds_and_trials(terms)
        row(name, f"{1000 * seconds:.0f} ms", f"{count:,}", f"{count / seconds:,.0f}")
    position = Position().play([])
    moves = drawn_moves(TURNS.shape.extent, 5, 10_000, default_rng(0)).tolist()

    def cpu_seconds() -> float:
        start = time.process_time()
        position.scores_after(moves)
        return time.process_time() - start

    print(f"\n`scores_after` tries {len(moves) / median(cpu_seconds):,.0f} moves a second.")


if __name__ == "__main__":
    measure_speed()
    measure_skill()
    measure_levels()
