"""Transforming a region; or a *selection*, which carries only the cells that it began with.

A selection lives in history. Each of its transforms names the one before, whose entry says which
cells were carried and which they covered. So it needs no connection, and it follows an undo.
"""

import numpy as np
from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.engine.board import Board
from lifed.engine.cells import Cells, Contents, bounds_of
from lifed.game.cancellation import in_slices
from lifed.game.editor import Edit, Editor, LongEdit, Outcome, Work, in_turn
from lifed.game.history.details import Transformation
from lifed.game.history.replay import reading
from lifed.game.history.snapshots import Patch, erased, states_at, unpack_patch
from lifed.game.pieces import transformed
from lifed.game.queries import region_of
from lifed.protocol import commands
from lifed.protocol.messages import Transformed

MOST_COVERED = 2**16  # cells under a selection


@in_turn
def transform(command: commands.Transform, editor: Editor) -> Work:
    edit = yield from in_slices(_edit_for(command, editor), editor.token, editor.budget)
    result, event = editor.apply(edit)
    assert isinstance(edit.detail, Transformation) and edit.detail.to
    entry = editor.game.state.past.last.id
    return Outcome(Transformed(**asdict(result), region=edit.detail.to, entry=entry), event)


def _edit_for(command: commands.Transform, editor: Editor) -> LongEdit:
    board = editor.board
    parts = {
        "advanced": command.advance,
        "flipped": command.flip,
        "rotated": command.rotate,
        "moved": any(command.move),
    }
    verbs = [verb for verb, is_asked_for in parts.items() if is_asked_for]
    if not verbs:
        raise LifeError("bad_request", "give at least one of advance, flip, rotate or move")
    if command.carrying and command.mode != "or":
        raise LifeError("bad_request", "a selection that is carried only adds its cells")
    source = region_of(command, board) or board.whole
    change = Transformation(
        source, command.advance, command.flip, command.rotate, command.move, command.mode
    )
    carried, under = _carried(command.carrying, editor) or (None, None)
    paste, region = yield from transformed(board, change, editor.game.defaults, carried)
    if under:
        left = board.with_contents(under)
        region = (command.advance and bounds_of(paste.cells)) or region
    else:
        left = (
            erased(board, source.overlap(board.extent)) if paste.lift and paste.lift.area else board
        )
    later = paste._replace(lift=None).applied_to(left)
    covered = _covered(left, paste.cells) if command.mode == "or" else ()
    carrying = command.carrying if under else None
    change = replace(
        change, carrying=carrying, to=region, carried=len(paste.cells), covered=covered
    )
    if under:
        cells = np.concatenate([paste.cells, under.cells])
        paste = Patch(cells, states=states_at(later, cells))
    return Edit(later, f"{' and '.join(verbs)} a region", patch=paste, detail=change)


def _covered(board: Board, cells: Cells) -> tuple[tuple[int, int, int], ...] | None:
    states = states_at(board, cells)
    places = np.flatnonzero(states)
    if len(places) > MOST_COVERED:
        return None
    return tuple(map(tuple, np.column_stack([cells[places], states[places]]).tolist()))


def _carried(number: int | None, editor: Editor) -> tuple[Contents, Contents] | None:
    """What is left of that entry's cells, and what is under them.

    None once the board has run or begun afresh, or they have all gone. Then it is a region again.
    """
    game = editor.game
    if number is None or not _is_on_the_way(number, editor):
        return None
    [(entry, packed)] = game.journal.edits(number - 1, number)
    detail = game.history.detail_of(entry)
    if not (isinstance(detail, Transformation) and packed and entry.start == game.state.generation):
        return None
    if detail.covered is None:
        raise LifeError("too_big", f"a selection cannot carry on from over {MOST_COVERED:,} cells")
    with reading(game.journal):
        cells = unpack_patch(packed).cells[: detail.carried]
    states = states_at(editor.board, cells)
    cells, states = cells[states > 0], states[states > 0]
    if not len(cells):
        return None
    covered = np.array(detail.covered, np.int64).reshape(-1, 3)
    covered = covered[covered[:, 2] < editor.board.rule.states]
    covered = covered[states_at(editor.board, covered[:, :2]) > 0]
    beneath = editor.board.cleared().with_contents(
        Contents(covered[:, :2], covered[:, 2].astype(np.uint8))
    )
    return Contents(cells, states), Contents(cells, states_at(beneath, cells))


def _is_on_the_way(number: int, editor: Editor) -> bool:
    """Whether that entry led to the present board."""
    journal, past = editor.game.journal, editor.game.state.past
    if number <= past.horizon.entry:
        return False
    last = past.last
    while number < last.base:
        origin = journal.entry(last.base).origin
        if origin is None or origin < number:
            return False
        last = journal.entry(origin)
    return number <= last.id
