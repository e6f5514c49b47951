"""What each edit does to a board."""

from collections import abc
from dataclasses import dataclass, replace
from functools import singledispatch
from typing import Any, NamedTuple

from numpy.random import Generator, default_rng

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Cell, Region, Shape
from lifed.base.text import counted, plain
from lifed.engine.board import Board, Progress
from lifed.engine.cells import as_cells, in_state
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import parse_shape
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.formats.pattern import Pattern
from lifed.game.fitting import contents_under, fitting_warnings, lives_alike_under
from lifed.game.history.details import Detail, RuleChange, Soup, Transformation
from lifed.game.history.snapshots import Patch
from lifed.game.loading import board_for, check_fits, filled
from lifed.game.pieces import Piece, transformed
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
    detail: Detail | None = None  # how to make it again, if no patch says and it is no fresh start
    region: Region | None = None  # where a transformed region is now
    credits: Credits = NO_CREDITS  # that a fresh start brings


LongEdit = abc.Generator[Progress, None, Edit]


class EditContext(NamedTuple):
    """What an edit may need beside its command."""

    board: Board
    defaults: Defaults
    random: Generator
    pattern: Pattern  # the one that the command names or carries; otherwise empty
    rule: Rule | None  # the one that the command names or carries
    keeps_rule: bool  # whether a file is to go under the board's rule, where that runs it alike


@singledispatch
def make_edit(command: commands.Command[Any], context: EditContext) -> Edit:
    raise NotImplementedError(command)


@singledispatch
def make_long_edit(command: commands.Command[Any], context: EditContext) -> LongEdit:
    """For an edit that may have to step cells, and so yields between slices."""
    raise NotImplementedError(command)


@make_edit.register
def _clear(command: commands.Clear, context: EditContext) -> Edit:
    return Edit(context.board.cleared(), "cleared the board", restart_at=0)


@make_edit.register
def _new(command: commands.New, context: EditContext) -> Edit:
    present, defaults, rule = context.board, context.defaults, context.rule
    if command.shape is None:
        board = defaults.board(command.rows, command.cols, command.edge, rule)
    else:
        board = defaults.shaped(_shape_in(command), rule or defaults.rule)
    warnings: tuple[str, ...] = ()
    if command.keep:
        stays = board.extent.covers(present.bounds or board.extent)
        cells, states = present.contents()
        kept = Pattern(cells, states=states, rule=present.rule, anchored=stays)
        board, warnings = filled(board, kept, defaults), fitting_warnings(kept, board.rule)
    summary = f"started a new board, {describe_board(board)}"
    return Edit(board, summary, restart_at=0, warnings=warnings)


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
    board, rule = context.board, context.rule
    assert rule
    context.defaults.check_memory(board.shape, rule)
    return Edit(
        board.with_rule(rule),
        f"changed the rule to {rule.name}",
        warnings=fitting_warnings(board, rule),
        detail=RuleChange(rule.name, rule.source),
    )


@make_long_edit.register
def _place(command: commands.Place, context: EditContext) -> LongEdit:
    board, defaults, random, pattern, *_ = context
    piece = Piece.of(contents_under(board.rule, pattern))
    piece = yield from piece.advanced(command.advance, board.rule, defaults)
    piece = piece.turned(command.flip, command.rotate)
    piece = piece.moved(-piece.frame.top, -piece.frame.left)
    size = piece.bounds or Region(0, 0, 1, 1)
    check_fits(size, board.extent)
    space = defaults.region_on(board.shape)
    at = command.at or (
        int(random.integers(max(0, space.rows - size.rows) + 1)) - size.top,
        int(random.integers(max(0, space.cols - size.cols) + 1)) - size.left,
    )
    warnings = pattern.warnings
    warnings += _rule_ignored(pattern, board.rule)
    if pattern.shape:
        warnings += ("the pattern's grid is ignored",)
    if command.advance and not piece.bounds:
        warnings += (f"nothing is left of it after {counted(command.advance, 'generation')}",)
    piece = piece.moved(*at)
    board.check_holds(piece.contents.cells)
    patch = piece.pasted(command.mode, piece.bounds)
    summary = f"placed {_title(pattern)}"
    if command.replace:
        fresh = patch.applied_to(board.cleared())
        summary = f"cleared the board and {summary}"
        return Edit(fresh, summary, 0, at=at, warnings=warnings, credits=pattern.credits)
    return Edit(patch.applied_to(board), summary, patch=patch, at=at, warnings=warnings)


@make_long_edit.register
def _transform(command: commands.Transform, context: EditContext) -> LongEdit:
    board = context.board
    parts = {
        "advanced": command.advance,
        "flipped": command.flip,
        "rotated": command.rotate,
        "moved": any(command.move),
    }
    verbs = [verb for verb, is_asked_for in parts.items() if is_asked_for]
    if not verbs:
        raise LifeError("bad_request", "give at least one of `advance`, `flip`, `rotate` or `move`")
    source = region_of(command, board) or board.whole
    change = Transformation(
        source, command.advance, command.flip, command.rotate, command.move, command.mode
    )
    patch, region = yield from transformed(board, change, context.defaults)
    summary = f"{' and '.join(verbs)} a region"
    return Edit(patch.applied_to(board), summary, patch=patch, region=region, detail=change)


def _rule_ignored(pattern: Pattern, rule: Rule) -> tuple[str, ...]:
    """The warnings for a pattern that goes under this rule, whatever its own."""
    if not pattern.rule or pattern.rule == rule:
        return ()
    return f"the pattern's rule, {pattern.rule.name}, is ignored", *fitting_warnings(pattern, rule)


def _title(pattern: Pattern) -> str:
    return plain(pattern.name)[:40] if pattern.name else "a pattern"


@make_edit.register
def _random(command: commands.Random, context: EditContext) -> Edit:
    board, defaults, random, *_ = context
    whole = board.whole if board.whole.area else defaults.region_on(board.shape)
    region = region_of(command, board) or whole
    board.check_holds(as_cells([region.top, region.left, region.bottom - 1, region.right - 1]))
    source = random if command.seed is None else default_rng(command.seed)
    soup = Soup.drawn_from(source, region, command.density)
    return Edit(board.with_soup(region, command.density, source), "made soup", detail=soup)


@make_edit.register
def _load(command: commands.Load, context: EditContext) -> Edit:
    board, defaults, _, pattern, *_ = context
    keeps_rule = context.keeps_rule and lives_alike_under(board.rule, pattern)
    empty = board_for(replace(pattern, rule=None) if keeps_rule else pattern, board, defaults)
    warnings = pattern.warnings + _rule_ignored(pattern, empty.rule)
    summary = f"loaded {_title(pattern)}"
    if pattern.rule and pattern.rule.fills_space:
        warnings += ("under B0 Golly may show these cells inverted; lifed takes them as written",)
    try:
        loaded = filled(empty, pattern, defaults)
    except LifeError as error:
        if error.code != "out_of_bounds" or not command.grow or empty.shape == UNBOUNDED:
            raise
        loaded = filled(defaults.plane(empty.rule), pattern, defaults)
    return Edit(loaded, summary, pattern.generation, warnings=warnings, credits=pattern.credits)
