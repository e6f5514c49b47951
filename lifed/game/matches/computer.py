"""The computer's moves. It is given only what a player could see."""

from numpy.random import Generator

from lifed.base.geometry import Cell
from lifed.engine.board import Board
from lifed.game.matches.terms import Terms


def choose_move(
    board: Board, terms: Terms, team: int, generation: int, random: Generator
) -> tuple[Cell, ...]:
    """Up to `terms.budget` distinct dead cells of the team's territory."""
    territory = terms.territory(team)
    top = territory.top + int(random.integers(max(1, territory.rows - 2)))
    left = territory.left + int(random.integers(max(1, territory.cols - 2)))
    states = board.states(board.extent)
    cells = [(top + row, left + col) for row, col in ((0, 1), (1, 0), (1, 1), (2, 1), (0, 2))]
    return tuple(cell for cell in cells if territory.holds(cell) and not states[cell])[
        : terms.budget
    ]
