"""Where a file's cells go when it replaces the board, and the rule that a pattern goes under."""

from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, UNBOUNDED, Region
from lifed.base.text import counted
from lifed.engine.board import Board, Unbounded
from lifed.engine.cells import Contents, as_cells, bounds_of, inside
from lifed.engine.hashlife.forest import leaf_level_for
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.formats.pattern import Pattern
from lifed.game.defaults import Defaults
from lifed.game.fitting import contents_under, fitting_warnings, lives_alike_under
from lifed.game.history.snapshots import Patch
from lifed.game.state import State
from lifed.protocol.messages import Role


def may_change_board(state: State, role: Role) -> bool:
    """Whether a pattern may bring another rule or shape, where nobody asked for one."""
    return role is Role.HOST and not any(each.keeps_rule for each in state.features)


def rule_to_place_under(
    state: State, role: Role, pattern: Pattern, defaults: Defaults, replaces: bool = False
) -> Rule:
    """An empty board takes the rule that a pattern names, unless its own was just chosen.

    The library's patterns of Life are for trying under any rule.
    """
    rule = state.board.rule
    is_chosen = rule != LIFE and (state.past.last.kind in ("rule", "new") or rule == defaults.rule)
    is_named = not pattern.is_rule_assumed and not (pattern.is_shipped and pattern.rule == LIFE)
    if not pattern.rule or not is_named or is_chosen or lives_alike_under(rule, pattern):
        return rule
    is_free = may_change_board(state, role) and (replaces or state.board.is_empty)
    return pattern.rule if is_free else rule


def board_for(pattern: Pattern, present: Board, defaults: Defaults) -> Board:
    """The empty board that a file asks for. What it does not say stays as it is."""
    rule = pattern.rule or present.rule
    if pattern.shape:
        return defaults.shaped(pattern.shape, rule)
    return defaults.of_any_size(present.shape, rule)


def filled(board: Board, pattern: Pattern, defaults: Defaults) -> Board:
    """An empty board with a file's cells, in the states that the board's rule gives them."""
    keeps_place = bool(pattern.anchored or pattern.shape) or board.shape == UNBOUNDED
    tree, extent = pattern.tree, board.extent
    if tree and isinstance(board, Unbounded) and keeps_place and extent.covers(tree.whole):
        return board.with_tiers(_tiers_under(board.rule, tree))
    if not keeps_place and pattern.bounds and not fitting_warnings(pattern, board.rule):
        check_fits(pattern.bounds, extent)  # before a tree's cells are listed
    cells, states = contents_under(board.rule, pattern)
    bounds = bounds_of(cells)
    if not bounds:
        return board
    if not keeps_place:
        check_fits(bounds, extent)
        space = defaults.region_on(board.shape)
        corner = ((space.rows - bounds.rows) // 2, (space.cols - bounds.cols) // 2)
        shift = as_cells(corner) - as_cells([bounds.top, bounds.left])
        if board.rule.is_triangular and shift.sum() % 2:  # which would turn each triangle over
            shift += as_cells([0, 1] if space.cols > bounds.cols else [1, 0])
        cells = cells + shift
    try:
        board.check_holds(cells)
        return Patch.of(Contents(cells, states)).applied_to(board)
    except LifeError as error:
        if error.code != "out_of_bounds" or not board.is_bounded:
            raise
        line = ""
        if pattern.lines is not None:
            line = f"line {pattern.lines[~inside(pattern.listed, extent)][0]}: "
        needed = Region.between(0, 0, bounds.bottom, bounds.right)
        needs = f"; the file needs {_size(needed)}" if needed.covers(bounds) else ""
        raise LifeError(error.reason, f"{line}{error}{needs}") from None


def _tiers_under(rule: Rule, tree: Unbounded) -> Tiers:
    if rule == tree.rule:
        return tree.tiers()
    return tree.tiers().converted(rule.states_from(tree.rule), leaf_level_for(rule))


def check_fits(size: Region, extent: Region) -> None:
    if size.rows > extent.rows or size.cols > extent.cols:
        raise LifeError(
            "out_of_bounds", f"the pattern needs {_size(size)}, but the board has {_size(extent)}"
        )


def _size(region: Region) -> str:
    rows = "endless rows" if region.rows == PLANE.rows else counted(region.rows, "row")
    cols = "endless columns" if region.cols == PLANE.cols else counted(region.cols, "column")
    return f"{rows} by {cols}"
