"""Which kind of board holds a rule within a shape."""

from collections.abc import Callable

import numpy as np

from lifed.base.budget import current_budget
from lifed.base.compiling import Compiler
from lifed.base.geometry import Shape
from lifed.engine.board import Board, Unbounded
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.cells import translated
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.two_state import TwoStateRule
from lifed.engine.states.board import StateBoard
from lifed.engine.storage import bounded_board, check_runs, fits_in_bits


def empty_board(shape: Shape, rule: Rule, memory: Callable[[], int] | None = None) -> Board:
    """`memory` says how many bytes a board with an endless side may have at any moment."""
    check_runs(shape, rule)
    if not shape.is_bounded:
        Compiler.current.prepare_numba()
        from lifed.engine.hashlife.plane import Plane  # numba loads when it is first needed

        return Plane.empty(rule, memory, shape)
    if fits_in_bits(rule, shape):
        return BoundedBoard.empty(shape.rows, shape.cols, shape.edge, rule)
    return StateBoard(rule, shape, np.zeros((shape.rows, shape.cols), np.uint8))


def under_rule(board: Board, rule: Rule) -> Board:
    """The same cells, on whichever kind of board the rule needs.

    It shares nothing changeable with `board`. States change as `Rule.states_from` says.
    """
    if isinstance(board, Unbounded):
        return board.with_rule(rule)
    if rule == board.rule and isinstance(board, StateBoard):
        return board
    if isinstance(board, BoundedBoard) and isinstance(rule, TwoStateRule):
        return BoundedBoard(rule, board.shape, board.words)
    check_runs(board.shape, rule)
    current_budget().claim("states", 3 * board.extent.area)
    states = translated(board.states(board.extent), rule.states_from(board.rule))
    return bounded_board(board.shape, rule, states)
