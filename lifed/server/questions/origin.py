"""`origin`: the game's past is read out of its journal, and searched beside the game."""

from functools import partial

from msgspec.structs import asdict

from lifed.analysis.census.names import name_of
from lifed.analysis.census.objects import code_of
from lifed.analysis.questions.origins import Found, needs_edge, traced, within
from lifed.analysis.questions.sightings import Change, Film, Sighting, object_at
from lifed.analysis.questions.summaries import NEEDS_EDGE
from lifed.analysis.stepping import Work
from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.engine.boards import under_rule
from lifed.engine.cells import bounds_of
from lifed.formats.writing import write_board
from lifed.game.game import Game
from lifed.game.history.recording import Recording
from lifed.game.state import State
from lifed.protocol import commands
from lifed.protocol.messages import Origin, Result
from lifed.server.calls import Call, handles

# How much of the past is read.
_MOST_GENERATIONS = 10**9
_MOST_SNAPSHOTS = 256
_MOST_BYTES = 2**26


@handles
async def origin(command: commands.Origin, call: Call) -> Result:
    state = call.game.state
    sighting = await call.in_slices(within(command.seconds, _picked(state, command)))
    film = await _film(state, call)
    work = traced(sighting, film, state.generation, command.before)
    found = await call.in_slices(within(command.seconds, work))
    return await call.in_slices(_answer(state, sighting, found, film.start))


def _picked(state: State, command: commands.Origin) -> Work[Sighting]:
    current_budget().claim("board", state.board.nbytes)
    board = under_rule(state.board, state.board.rule)
    return (yield from object_at(board, state.generation, command.at))


async def _film(state: State, call: Call) -> Film:
    """Back from the present, a snapshot at a time, while the rule and the shape are the same."""

    def read(generation: int, game: Game) -> Recording:
        return game.history.recording_up_to(state.past.last.id, generation, game.state.past)

    first = max(state.past.reach, state.generation - _MOST_GENERATIONS)
    changes: list[Change] = []
    start, nbytes = state.generation + 1, 0
    for _ in range(_MOST_SNAPSHOTS):
        call.token.check()
        board, began, patches, _ = await call.game.writer.between_turns(partial(read, start - 1))
        if (board.rule, board.shape) != (state.board.rule, state.board.shape):
            break
        nbytes += board.nbytes + sum(patch.cells.nbytes for _, patch in patches)
        call.loan.claim("past", nbytes)
        changes[:0] = (began, board), *((at, patch.applied_to) for at, patch in patches)
        start = max(began, first)
        if start == first or nbytes > _MOST_BYTES:
            break
    if not changes:
        raise LifeError("conflict", "the board's history changed while it was being read")
    return Film(changes, start)


def _answer(state: State, sighting: Sighting, found: Found, start: int) -> Work[Origin]:
    board, region = state.board, bounds_of(found.cells)
    assert region
    alone = under_rule(board, board.rule).cleared().with_cells(found.cells)
    code = code_of(sighting.cycle)
    summary = _summary(name_of(code, board.rule) or code, found, start)
    if (yield from needs_edge(found, sighting, board)):
        summary += NEEDS_EDGE
    return Origin(
        **asdict(state.result()),
        summary=summary,
        when=found.generation,
        earliest=found.is_earliest,
        region=region,
        cells=[(row, col) for row, col in found.cells.tolist()],
        text=write_board(alone, 0, "rle", region)[0],
    )


def _summary(name: str, found: Found, start: int) -> str:
    when = f"generation {found.generation:,}"
    if found.generation < found.born:
        made = f"make the {name} by generation {found.born:,}"
        rest = "with other debris" if found.debris else "and nothing else"
        return f"{len(found.cells):,} cells at {when} {made}, {rest}"
    if found.generation == start > 0:
        return f"the {name} was already there at {when}, as far back as it can be followed"
    return f"the {name} was drawn or placed at {when}"
