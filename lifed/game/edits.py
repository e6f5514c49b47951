"""What each edit does to a board."""

from dataclasses import replace

from msgspec import structs
from numpy.random import default_rng

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Region, Shape
from lifed.base.text import counted, plain
from lifed.engine.boards import under_rule
from lifed.engine.cells import as_cells, in_state
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.shapes import parse_shape, shape_name
from lifed.formats.credits import NO_CREDITS
from lifed.formats.pattern import Pattern
from lifed.formats.saving.bands import listed
from lifed.game.defaults import describe_board
from lifed.game.editor import Edit, Editor, LongEdit, editing, in_turn
from lifed.game.fitting import contents_under, fitting_warnings, lives_alike_under
from lifed.game.history.details import RuleChange, Soup
from lifed.game.history.snapshots import Patch, with_soup
from lifed.game.loading import board_for, check_fits, filled, may_change_board, rule_to_place_under
from lifed.game.pieces import Piece
from lifed.game.queries import checksum_in, region_of
from lifed.protocol import commands


@in_turn
@editing
def clear(command: commands.Clear, editor: Editor) -> Edit:
    credits = NO_CREDITS.on_board_of(editor.game.state.credits)
    return Edit(editor.board.cleared(), "cleared the board", restart_at=0, credits=credits)


@editing
def new(command: commands.New, editor: Editor, rule: Rule | None = None) -> Edit:
    present, defaults = editor.board, editor.game.defaults
    if command.shape is None:
        board = defaults.board(command.rows, command.cols, command.edge, rule)
    else:
        board = defaults.shaped(_shape_in(command), rule or defaults.rule)
    warnings: tuple[str, ...] = ()
    if command.keep:
        stays = board.extent.covers(present.bounds or board.extent)
        cells, states = listed(present, None)
        kept = Pattern(cells, states=states, rule=present.rule, anchored=stays)
        board, warnings = filled(board, kept, defaults), fitting_warnings(kept, board.rule)
    summary = f"started a new board, {describe_board(board)}"
    return Edit(board, summary, restart_at=0, warnings=warnings, detaches=True)


def _shape_in(command: commands.New) -> Shape:
    if command.rows or command.cols or command.edge:
        raise LifeError("bad_request", "give either a shape, or rows, columns and an edge")
    return parse_shape(f":{command.shape}") or UNBOUNDED


@in_turn
@editing
def set_cells(command: commands.Set, editor: Editor) -> Edit:
    if command.state and not command.alive:
        raise LifeError("bad_request", f"a cell that is not alive has state 0, not {command.state}")
    state = int(command.alive) if command.state is None else command.state
    cells = as_cells(command.cells)
    patch = Patch.of(in_state(cells, state)) if state else Patch(cells, alive=False)
    summary = f"{'drew' if state else 'erased'} {counted(len(cells), 'cell')}"
    if state > 1:
        summary += f" in state {state}"
    return Edit(patch.applied_to(editor.board), summary, patch=patch)


@in_turn
@editing
def erase(command: commands.Erase, editor: Editor) -> Edit:
    board = editor.board
    patch = Patch(as_cells([]), erase=region_of(command, board) or board.extent)
    return Edit(patch.applied_to(board), "erased a region", patch=patch)


@editing
def change_rule(command: commands.Rule, editor: Editor, rule: Rule) -> Edit:
    board = editor.board
    editor.game.defaults.check_memory(board.shape, rule)
    return Edit(
        under_rule(board, rule),
        f"changed the rule to {rule.name}",
        warnings=fitting_warnings(board, rule),
        detail=RuleChange(rule.name, rule.source),
    )


@editing
def place(command: commands.Place, editor: Editor, pattern: Pattern) -> LongEdit:
    board, defaults, random = editor.board, editor.game.defaults, editor.game.random
    state, warnings = editor.game.state, pattern.warnings
    over = Region(*command.over) if command.over else None
    if command.checksum is not None and command.checksum != checksum_in(
        board, over or board.extent
    ):
        advice = "stop the board, and ask again" if state.running else "ask again"
        raise LifeError("moved_on", f"those cells have changed since that answer: {advice}")
    rule = rule_to_place_under(state, editor.sender.role, pattern, defaults, command.replace)
    if takes_rule := rule != board.rule:
        board = defaults.of_any_size(board.shape, rule)
        warnings += (f"the board took the pattern's rule, {rule.name}",)
    if pattern.tree and not command.advance and not fitting_warnings(pattern, rule):
        whole = pattern.bounds or Region(0, 0, 1, 1)  # before a tree's cells are listed
        on_its_side = Region(0, 0, whole.cols, whole.rows)
        check_fits(on_its_side if command.rotate % 180 else whole, board.extent)
    piece = Piece.of(contents_under(board.rule, pattern))
    piece = yield from piece.advanced(command.advance, board, defaults)
    piece = piece.turned(command.flip, command.rotate, board.rule)
    piece = piece.moved(-piece.frame.top, -piece.frame.left)
    size = piece.bounds or Region(0, 0, 1, 1)
    check_fits(size, board.extent)
    space = defaults.region_on(board.shape)
    at = command.at or (
        int(random.integers(max(0, space.rows - size.rows) + 1)) - size.top,
        int(random.integers(max(0, space.cols - size.cols) + 1)) - size.left,
    )
    warnings += _rule_ignored(pattern, board.rule)
    if pattern.shape:
        warnings += ("the pattern's grid is ignored",)
    if command.advance and not piece.bounds:
        warnings += (f"nothing is left of it after {counted(command.advance, 'generation')}",)
    piece = piece.moved(*at)
    board.check_holds(piece.contents.cells)
    patch = piece.pasted(command.mode, piece.bounds)
    if over:
        patch = patch._replace(lift=over.overlap(board.extent))
    summary = f"placed {_title(pattern)}"
    if command.replace or takes_rule:
        fresh = patch.applied_to(board.cleared())
        summary = f"{summary}, under {rule.name}" if takes_rule else summary
        summary = f"cleared the board and {summary}" if command.replace else summary
        credits = pattern.credits.on_board_of(state.credits)
        keeps_parity = rule.flashes and board.shape == UNBOUNDED and not state.is_built_at_zero
        start = pattern.generation % 2 if keeps_parity and not command.advance else 0
        return Edit(fresh, summary, start, at=at, warnings=warnings, credits=credits)
    return Edit(patch.applied_to(board), summary, patch=patch, at=at, warnings=warnings)


def _rule_ignored(pattern: Pattern, rule: Rule) -> tuple[str, ...]:
    """The warnings for a pattern that goes under this rule, whatever its own."""
    if not pattern.rule or pattern.rule == rule:
        return ()
    return f"the pattern's rule, {pattern.rule.name}, is ignored", *fitting_warnings(pattern, rule)


def _title(pattern: Pattern) -> str:
    return plain(pattern.name)[:40] if pattern.name else "a pattern"


@in_turn
@editing
def make_soup(command: commands.Random, editor: Editor) -> Edit:
    board, defaults, random = editor.board, editor.game.defaults, editor.game.random
    whole = board.whole if board.whole.area else defaults.region_on(board.shape)
    region = region_of(command, board) or whole
    board.check_holds(as_cells([region.top, region.left, region.bottom - 1, region.right - 1]))
    source = random if command.seed is None else default_rng(command.seed)
    soup = Soup.drawn_from(source, region, command.density)
    return Edit(with_soup(board, region, command.density, source), "made soup", detail=soup)


@editing
def load(command: commands.Load, editor: Editor, pattern: Pattern) -> Edit:
    board, defaults, state = editor.board, editor.game.defaults, editor.game.state
    is_bound = not may_change_board(state, editor.sender.role)
    keeps_rule = is_bound and lives_alike_under(board.rule, pattern)
    empty = board_for(replace(pattern, rule=None) if keeps_rule else pattern, board, defaults)
    warnings = pattern.warnings + _rule_ignored(pattern, empty.rule)
    has_own_grid = state.credits.has_own_grid
    if pattern.shape:
        has_own_grid = has_own_grid or pattern.shape != board.shape
    elif has_own_grid and (is_bound or not pattern.rule):
        warnings += (f"the board keeps an earlier file's grid, {shape_name(board.shape)}",)
    elif has_own_grid:
        empty = defaults.plane(empty.rule)
        warnings += ("the grid was an earlier file's, so this one went on the unbounded plane",)
    summary = f"loaded {_title(pattern)}"
    try:
        loaded = filled(empty, pattern, defaults)
    except LifeError as error:
        if error.code != "out_of_bounds" or not command.grow or empty.shape == UNBOUNDED:
            raise
        loaded = filled(defaults.plane(empty.rule), pattern, defaults)
    if pattern.rule and loaded.fills_space:
        warnings += ("under B0 Golly may show these cells inverted; lifed takes them as written",)
    generation = 0 if editor.game.state.is_built_at_zero else pattern.generation
    has_own_grid = has_own_grid and loaded.shape not in (UNBOUNDED, defaults.shape)
    credits = structs.replace(pattern.credits, has_own_grid=has_own_grid)
    return Edit(loaded, summary, generation, warnings=warnings, credits=credits)
