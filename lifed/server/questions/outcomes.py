"""The `outcomes` command."""

import numpy as np
from msgspec.structs import asdict

from lifed.analysis.census.clusters import on_board
from lifed.analysis.questions.outcomes import Outcome, Outcomes, Question, outcomes
from lifed.analysis.questions.tracks import ash_of
from lifed.analysis.stepping import Work
from lifed.base.budget import current_budget
from lifed.base.geometry import Region
from lifed.base.limits import MAX_SET_CELLS
from lifed.base.text import counted
from lifed.engine.boards import under_rule
from lifed.engine.cells import Cells, as_cells, bounds_of, in_state, inside
from lifed.formats import grids
from lifed.formats.pattern import Pattern
from lifed.game.defaults import Defaults
from lifed.game.fitting import contents_under
from lifed.game.pieces import Piece
from lifed.game.state import State
from lifed.protocol import commands, messages
from lifed.server.calls import Call, handles
from lifed.server.handlers import read_pattern

_PICTURE_SIDE = 24


@handles
async def try_piece(command: commands.Outcomes, call: Call) -> messages.Result:
    call.loan.most_cells, call.loan.most_cells_name = MAX_SET_CELLS, "cells in a preview"
    pattern = await read_pattern(command, call)
    return await call.in_slices(_answer(call.game.state, command, pattern, call.game.defaults))


def _answer(
    state: State, command: commands.Outcomes, pattern: Pattern, defaults: Defaults
) -> Work[messages.Outcomes]:
    rule = state.board.rule
    current_budget().claim("board", state.board.nbytes)
    piece = Piece.of(contents_under(rule, pattern))
    piece = yield from piece.advanced(command.advance, state.board, defaults)
    plane = defaults.plane(rule).with_contents(piece.contents)
    live = Piece(in_state(plane.cells(), 1), piece.frame)
    turn = command.flip, command.rotate
    top, left = _corner(live, *turn, state)
    question = Question(
        command.reach,
        command.exactly,
        command.survives,
        command.makes,
        command.seconds,
        turn,
        (command.at[0] + top, command.at[1] + left),
    )
    found = yield from outcomes(under_rule(state.board, rule), plane, question)
    collisions = []
    for each in found.outcomes:
        collisions.append(_collision(each, piece.frame, command.advance, state))
        yield found.tried, found.tried
    return messages.Outcomes(
        **asdict(state.result(pattern.warnings)),
        summary=collisions[0].summary if command.exactly and collisions else _summary(found),
        tried=found.tried,
        completed=found.completed,
        outcomes=collisions,
    )


def _corner(piece: Piece, flip: str | None, rotate: int, state: State) -> tuple[int, int]:
    """Where the cells' top left comes to be, if `place` is told to put the piece at 0, 0."""
    turned = piece.turned(flip, rotate, state.board.rule)
    box, frame = turned.bounds or turned.frame, turned.frame
    return box.top - frame.top, box.left - frame.left


def _summary(found: Outcomes) -> str:
    tries = "1 try" if found.tried == 1 else f"{found.tried:,} tries"
    summary = f"{counted(found.total, 'outcome')} from {tries}"
    if len(found.outcomes) < found.total:
        summary += f", of which these are the {len(found.outcomes)} simplest"
    return summary if found.completed else f"{summary}, before the time ran out"


def _collision(outcome: Outcome, frame: Region, advance: int, state: State) -> messages.Collision:
    form, board, since = outcome.form, state.board, outcome.since
    top, left = _corner(Piece(in_state(form.phase, 1), frame), form.flip, form.rotate, state)
    box = bounds_of(outcome.cells)
    assert box
    around = Region(box.top + box.rows // 2, box.left + box.cols // 2, 0, 0)
    whole = box.joined(board.bounds or box)
    if max(whole.rows, whole.cols) > _PICTURE_SIDE:
        whole = around.grown(_PICTURE_SIDE // 2)
    before = np.concatenate((board.cells(whole.overlap(board.extent)), outcome.cells))
    after = [each.cells_at(since or 0) for each in ash_of(outcome.tracks).clusters]
    when = f", at generation {state.generation + since:,}" if since else ""
    return messages.Collision(
        at=(box.top - top, box.left - left),
        rotate=form.rotate,
        flip=form.flip,
        advance=advance + form.generations,
        summary=outcome.summary + when,
        since=None if since is None else state.generation + since,
        reacts=outcome.reacts,
        survives=outcome.survives,
        objects=outcome.objects,
        ways=outcome.ways,
        before=_picture(before[inside(before, whole)]),
        after=_picture(on_board(np.concatenate([as_cells([]), *after]), board.shape)),
    )


def _picture(cells: Cells) -> list[str]:
    box = bounds_of(cells)
    if not box:
        return []
    scale = -(-max(box.rows, box.cols) // _PICTURE_SIDE)
    squares = (cells - (box.top, box.left)) // scale
    bitmap = np.zeros(squares.max(axis=0) + 1, np.bool_)
    bitmap[*squares.T] = True
    return grids.draw(bitmap)
