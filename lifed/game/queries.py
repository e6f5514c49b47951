"""Commands that only read a game."""

import zlib
from collections.abc import Generator
from dataclasses import replace as with_fields
from typing import Any, NamedTuple

import numpy as np
from msgspec.structs import asdict, replace

from lifed.analysis.census.counting import census
from lifed.analysis.describing import describe
from lifed.analysis.explain import explain
from lifed.analysis.populations import populations
from lifed.analysis.stepping import bands_of
from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell, Region
from lifed.base.text import quoted
from lifed.engine.board import Board, Progress
from lifed.engine.boards import under_rule
from lifed.engine.cells import as_cells, bounds_of, check_listable, in_reading_order
from lifed.engine.rules.book import RuleBook
from lifed.engine.rules.files import read_rule
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import parse_shape, shape_name
from lifed.formats import grids
from lifed.formats.archives import inflated
from lifed.formats.credits import NO_CREDITS
from lifed.formats.decoding import lines_of
from lifed.formats.library import Library
from lifed.formats.pattern import Pattern
from lifed.formats.reading import Wanted, read_pattern
from lifed.formats.saving.bands import listed
from lifed.formats.writing import write_board
from lifed.game.defaults import Defaults
from lifed.game.fitting import contents_under
from lifed.game.history.journal import Journal
from lifed.game.history.snapshots import Patch
from lifed.game.pieces import Piece
from lifed.game.state import State
from lifed.protocol import commands
from lifed.protocol.messages import (
    Censused,
    CensusLine,
    Credits,
    Entries,
    Explained,
    Exported,
    HistoryEntry,
    Identified,
    Inspected,
    Listed,
    Reach,
    Series,
    Status,
    Viewed,
)


class View(NamedTuple):
    """What a viewer asked to see. What it left out follows the board."""

    region: Region | None
    scale: int | None
    most_cells: int
    states: bool = False


def region_of(command: commands.InRegion[Any], board: Board) -> Region | None:
    """The region that a command names, if any. Only a partial one needs the board's bounds."""
    given = [side is not None for side in (command.top, command.left, command.rows, command.cols)]
    return command.region_in(board.whole if any(given) and not all(given) else board.extent)


def view_of(command: commands.InView[Any], board: Board, most_cells: int) -> View:
    region, scale = region_of(command, board), command.scale
    if scale and scale.bit_count() != 1:
        raise LifeError("bad_request", f"the scale must be a power of two, not {scale}")
    if region or scale:
        squares = (region or board.whole).scaled_down(scale or 1)
        if squares.area > most_cells:
            raise LifeError(
                "too_big",
                f"{squares.rows:,} rows of {squares.cols:,} characters are over the view size "
                f"limit of {most_cells:,}: ask for a smaller region or a larger scale",
            )
    return View(region, scale, most_cells, getattr(command, "states", True))


def render_view(state: State, view: View) -> Viewed:
    region, scale = view.region or state.board.whole, view.scale or 1
    while region.scaled_down(scale).area > max(view.most_cells, 4):
        scale *= 2
    shown = region.scaled_down(scale).scaled_up(scale)
    grid, states = drawn(state.board, region, scale, view.states)
    return Viewed(
        **asdict(state.result()),
        top=shown.top,
        left=shown.left,
        scale=scale,
        grid=grid,
        states=states,
    )


def drawn(
    board: Board, region: Region, scale: int, with_states: bool
) -> tuple[list[str], list[str] | None]:
    """A region's grid, and its rows of states if they are wanted."""
    if not with_states:
        return grids.draw(board.bitmap(region, scale)), None
    states = board.states(region, scale)
    return grids.draw(board.rule.live_among(states)), grids.draw_states(states)


def status(state: State, viewers: int) -> Status:
    board, past = state.board, state.past
    return Status(
        **asdict(state.result()),
        running=state.running,
        rate=state.rate,
        rule=board.rule.name,
        edge=board.edge,
        rows=board.shape.rows or None,
        cols=board.shape.cols or None,
        viewers=viewers,
        locked=state.locked,
        bounds=board.bounds,
        history=Reach(
            past.reach,
            past.horizon.entry + 1,
            past.last.undo,
            past.last.redo,
            past.ahead if past.ahead > state.generation else None,
        ),
        palette=board.rule.palette,
        state_names=board.rule.state_names,
        hexagonal=board.rule.is_hexagonal,
        shape=shape_name(board.shape),
        stride=state.stride,
        pattern=state.credits.name,
    )


def checksum_in(board: Board, region: Region) -> int:
    """Of the rule, and of the cells in a region."""
    cells, states = listed(board, region.overlap(board.extent))
    return zlib.crc32(board.rule.name.encode() + cells.tobytes() + states.tobytes())


def pattern_in(command: commands.WithPattern[Any], library: Library, rules: RuleBook) -> Pattern:
    """The pattern that a command names or carries."""
    name = getattr(command, "pattern", None)
    if sum(source is not None for source in (name, command.text, command.data)) != 1:
        raise LifeError("bad_request", "give exactly one of pattern, text or data")
    wanted = Wanted(command.index, with_choices=isinstance(command, commands.Inspect))
    if name is not None:
        return library.get(name, rules, wanted)
    return read_pattern(
        command.content, command.format, rules, command.encoding, command.rule_files, wanted
    )


def rule_in(command: commands.Rule, rules: RuleBook) -> Rule:
    """The rule that a command names or carries."""
    if sum(source is not None for source in (command.rule, command.text, command.data)) != 1:
        raise LifeError("bad_request", "give exactly one of rule, text or data")
    if command.format not in (None, "rule"):
        raise LifeError("unsupported", "a rule's file has only one format")
    if command.rule is not None:
        return _rule_named(str(command.rule), rules)
    content = command.content
    try:
        lines = lines_of(inflated(content) if isinstance(content, bytes) else content)
    except LifeError as error:
        if error.code != "bad_pattern":
            raise
        raise LifeError("bad_rule", "this is not a text file, so it holds no rule") from None
    return read_rule("\n".join(lines))


def _rule_named(name: str, rules: RuleBook) -> Rule:
    try:
        return rules.find(name)
    except LifeError:
        if not parse_shape(name):
            raise
    rule, _, shape = name.partition(":")
    raise LifeError(
        "rule_has_shape",
        f"a change of rule keeps the board's shape: give {quoted(rule)} alone, or start a new "
        f"board with that rule and the shape {quoted(shape)}",
    )


def inspect(state: State, pattern: Pattern, under: Rule) -> Inspected:
    """Its size and corner are those that `place` would go by, with any marks that it keeps."""
    placed, rule = contents_under(under, pattern), pattern.rule
    size = bounds_of(placed.cells) or Region(0, 0, 0, 0)
    corner = as_cells([size.top, size.left])
    if rule and rule.states > 2:
        cells, states = pattern.contents
        order = np.lexsort((cells[:, 1], cells[:, 0]))
        live = order[rule.liveness[states[order]]]
        cells, states, palette = cells[live], states[live], rule.palette
    else:
        cells, states, palette = in_reading_order(pattern.cells), None, ()
    is_mark = ~under.liveness[placed.states]
    marks = np.column_stack((placed.cells[is_mark] - corner, placed.states[is_mark]))
    check_listable(len(cells) + len(marks))
    return Inspected(
        **asdict(state.result(pattern.warnings)),
        name=pattern.name,
        rows=size.rows,
        cols=size.cols,
        rule=rule.name if rule else None,
        comments=pattern.comments,
        discoverer=pattern.discoverer,
        cells=(cells - corner).tolist(),
        states=None if states is None else states.tolist(),
        palette=palette,
        marks=sorted(marks.tolist()) or None,
        patterns=pattern.choices or None,
    )


def inspect_advanced(
    state: State, pattern: Pattern, rule: Rule, generations: int, defaults: Defaults
) -> Generator[Progress, None, Inspected]:
    """As `place` would advance it, so its states are those of the rule that it goes under."""
    piece = Piece.of(contents_under(rule, pattern))
    piece = yield from piece.advanced(generations, state.board, defaults)
    (cells, states), frame = piece
    later = with_fields(pattern, listed=cells, states=states, tree=None, rule=rule)
    bounds = piece.bounds or frame
    return replace(
        inspect(state, later, rule),
        rule=pattern.rule.name if pattern.rule else None,
        offset=(bounds.top - frame.top, bounds.left - frame.left),
        frame=(frame.rows, frame.cols),
    )


def export(state: State, command: commands.Export) -> Exported:
    region = region_of(command, state.board)
    has_credits = command.credits
    if has_credits is None:
        has_credits = not region and not state.credits.is_shipped
    credits = state.credits if has_credits else NO_CREDITS
    text, warnings = write_board(
        state.board, state.generation, command.format, region, credits, command.walls
    )
    return Exported(**asdict(state.result(warnings)), text=text)


def about(state: State) -> Credits:
    credits = state.credits
    return Credits(
        **asdict(state.result()),
        name=credits.name,
        discoverer=credits.discoverer,
        comments=credits.comments,
    )


def explained(state: State, cell: Cell) -> Explained:
    return Explained(**asdict(state.result()), at=cell, **explain(state.board, cell)._asdict())


def identified(
    state: State, command: commands.Identify, defaults: Defaults
) -> Generator[Progress, None, Identified]:
    board = yield from _private_copy(state.board, command, defaults)
    return (yield from describe(board, command.limit, state.generation, state.board.population))


def censused(
    state: State, command: commands.Census, defaults: Defaults
) -> Generator[Progress, None, Censused]:
    board = yield from _private_copy(state.board, command, defaults)
    found = yield from census(board, command.limit)
    return Censused(
        **asdict(state.result()),
        kind=found.kind,
        searched=found.searched,
        since=None if found.since is None else state.generation + found.since,
        objects=[CensusLine(*line) for line in found.objects],
    )


def series(
    state: State, command: commands.Populations, defaults: Defaults
) -> Generator[Progress, None, Series]:
    board = yield from _private_copy(state.board, command, defaults)
    found = yield from populations(board, command.generations)
    return Series(**asdict(state.result()), populations=found)


def _private_copy(
    board: Board, command: commands.InRegion[Any], defaults: Defaults
) -> Generator[Progress, None, Board]:
    """A board that can be stepped beside the game's. A region goes on the plane, if it can."""
    region = region_of(command, board)
    if not region:
        current_budget().claim("board", board.nbytes)
        return under_rule(board, board.rule)
    if not board.is_bounded:
        return Patch.of(listed(board, region)).applied_to(defaults.plane(board.rule))
    copy = board.cleared() if board.fills_space else defaults.plane(board.rule)
    for band in bands_of(region.overlap(board.extent)):
        copy = copy.with_contents(board.contents(band))
        current_budget().claim("board", copy.nbytes)
        yield 0, 1
    return copy


def patterns(state: State, command: commands.Patterns, library: Library) -> Listed:
    index, folder = library.index(), command.folder
    found = index.search(command.query, folder)
    given = found[command.skip :][: command.limit]
    return Listed(
        **asdict(state.result(index.warnings)),
        patterns=given,
        folders=() if folder is None or command.query.strip() else index.folders_in(folder),
        total=len(found) if len(given) < len(found) else None,
    )


def history(state: State, journal: Journal, limit: int) -> Entries:
    entries = [
        HistoryEntry(
            entry.id,
            entry.kind,
            entry.who,
            entry.time,
            entry.generation,
            entry.summary,
            entry.identity,
        )
        for entry in journal.latest_entries(limit)
        if entry.id > state.past.horizon.entry
    ]
    return Entries(**asdict(state.result()), entries=entries)
