"""What each edit does to a board."""

from dataclasses import dataclass
from functools import singledispatch
from typing import Any, NamedTuple

from numpy.random import Generator, default_rng

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Cell, Region, Shape
from lifed.base.text import counted, plain
from lifed.engine.board import Board
from lifed.engine.cells import as_cells, bounds_of, in_state, oriented
from lifed.engine.rules.parsing import parse_rule, parse_shape
from lifed.formats.pattern import Pattern
from lifed.game.history.details import Detail, RuleChange, Soup
from lifed.game.history.snapshots import Patch
from lifed.game.loading import board_for, check_fits, filled
from lifed.game.queries import region_of
from lifed.game.state import Defaults, describe_board
from lifed.protocol import commands


@dataclass(frozen=True)
class Edit:
    """The board that a command gives, and what history and its sender are told of it."""

    board: Board
    summary: str  # follows a name: "cleared the board"
    restart_at: int | None = None  # the generation of a fresh start, which stops the clock
    patch: Patch | None = None  # how to get the board from the one before, if that is brief
    at: Cell | None = None
    warnings: tuple[str, ...] = ()
    detail: Detail | None = None  # how to make it again, if it has no patch and is no fresh start


class EditContext(NamedTuple):
    """What an edit may need beside its command."""

    board: Board
    defaults: Defaults
    random: Generator
    pattern: Pattern  # the one that the command names or carries; otherwise empty


@singledispatch
def make_edit(command: commands.Command[Any], context: EditContext) -> Edit:
    raise NotImplementedError(command)


@make_edit.register
def _clear(command: commands.Clear, context: EditContext) -> Edit:
    return Edit(context.board.cleared(), "cleared the board", restart_at=0)


@make_edit.register
def _new(command: commands.New, context: EditContext) -> Edit:
    present, defaults = context.board, context.defaults
    rule = None if command.rule is None else parse_rule(command.rule)
    if command.shape is None:
        board = defaults.board(command.rows, command.cols, command.edge, rule)
    else:
        board = defaults.shaped(_shape_in(command), rule or defaults.rule)
    if command.keep:
        stays = not board.is_bounded or board.extent.covers(present.bounds or board.extent)
        board = filled(board, Pattern(present.cells(), anchored=stays), defaults)
    return Edit(board, f"started a new board, {describe_board(board)}", restart_at=0)


def _shape_in(command: commands.New) -> Shape:
    if command.rows or command.cols or command.edge:
        raise LifeError("bad_request", "give either `shape`, or `rows`, `cols` and `edge`")
    return parse_shape(f":{command.shape}") or UNBOUNDED


@make_edit.register
def _set(command: commands.Set, context: EditContext) -> Edit:
    if command.state and not command.alive:
        raise LifeError("bad_request", f"`alive: false` means state 0, not {command.state}")
    state = int(command.alive) if command.state is None else command.state
    cells = as_cells(command.cells)
    patch = Patch.of(in_state(cells, state)) if state else Patch(cells, alive=False)
    summary = f"{'drew' if state else 'erased'} {counted(len(cells), 'cell')}"
    if state > 1:
        summary += f" in state {state}"
    return Edit(patch.applied_to(context.board), summary, patch=patch)


@make_edit.register
def _erase(command: commands.Erase, context: EditContext) -> Edit:
    board = context.board
    patch = Patch(as_cells([]), erase=region_of(command, board) or board.extent)
    return Edit(patch.applied_to(board), "erased a region", patch=patch)


@make_edit.register
def _rule(command: commands.Rule, context: EditContext) -> Edit:
    rule = parse_rule(command.rule or "")
    context.defaults.check_memory(context.board.shape, rule)
    summary = f"changed the rule to {rule.name}"
    return Edit(context.board.with_rule(rule), summary, detail=RuleChange(rule.name))


@make_edit.register
def _place(command: commands.Place, context: EditContext) -> Edit:
    board, defaults, random, pattern = context
    cells = oriented(pattern.cells, command.flip, command.rotate)
    size = bounds_of(cells) or Region(0, 0, 1, 1)
    check_fits(size, board.extent)
    space = defaults.region_on(board.shape)
    at = command.at or (
        int(random.integers(max(0, space.rows - size.rows) + 1)),
        int(random.integers(max(0, space.cols - size.cols) + 1)),
    )
    warnings = pattern.warnings
    if pattern.rule and pattern.rule != board.rule:
        warnings += (f"the pattern's rule, {pattern.rule.name}, is ignored",)
    if pattern.shape:
        warnings += ("the pattern's grid is ignored",)
    patch, summary = Patch(cells + as_cells(at)), f"placed {_title(pattern)}"
    if command.replace:
        fresh = patch.applied_to(board.cleared())
        return Edit(fresh, f"cleared the board and {summary}", 0, at=at, warnings=warnings)
    return Edit(patch.applied_to(board), summary, patch=patch, at=at, warnings=warnings)


def _title(pattern: Pattern) -> str:
    return plain(pattern.name)[:40] if pattern.name else "a pattern"


@make_edit.register
def _random(command: commands.Random, context: EditContext) -> Edit:
    board, defaults, random, _ = context
    whole = board.whole if board.whole.area else defaults.region_on(board.shape)
    region = region_of(command, board) or whole
    board.check_holds(as_cells([region.top, region.left, region.bottom - 1, region.right - 1]))
    source = random if command.seed is None else default_rng(command.seed)
    soup = Soup.drawn_from(source, region, command.density)
    return Edit(board.with_soup(region, command.density, source), "made soup", detail=soup)


@make_edit.register
def _load(command: commands.Load, context: EditContext) -> Edit:
    board, defaults, _, pattern = context
    empty, warnings = board_for(pattern, board, defaults), pattern.warnings
    summary = f"loaded {_title(pattern)}"
    if pattern.rule and pattern.rule.fills_space:
        warnings += ("under B0 Golly may show these cells inverted; lifed takes them as written",)
    try:
        return Edit(
            filled(empty, pattern, defaults), summary, pattern.generation, warnings=warnings
        )
    except LifeError as error:
        if error.code != "out_of_bounds" or not command.grow or not empty.is_bounded:
            raise
    plane = defaults.board(edge="unbounded", rule=empty.rule)
    return Edit(filled(plane, pattern, defaults), summary, pattern.generation, warnings=warnings)
