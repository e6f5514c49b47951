"""Handlers for matches: those that need to know who is asking, and those that only read."""

from typing import Any

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.game import queries
from lifed.game.history.recording import Recording
from lifed.game.matches.match import scores_on
from lifed.game.matches.moves import match_in
from lifed.game.matches.reports import board_with_own_moves, seated
from lifed.game.submission import check_unlocked
from lifed.protocol import commands
from lifed.protocol.messages import Ranked, Replayed, Result
from lifed.server.net.handlers.calls import Call, handle

_LONGEST_PREVIEW = 10_000


@handle.register
async def _play(command: commands.Move | commands.Ready, call: Call) -> Result:
    return await call.submit(command, player=call.player)


@handle.register
async def _rematch(command: commands.Rematch, call: Call) -> Result:
    """It empties the board, which a lock must keep anyone but a host from doing."""
    check_unlocked(call.game.state.locked, call.sender.role)
    return await call.submit(command, player=call.player)


@handle.register
async def _enlist(command: commands.Enlist, call: Call) -> Result:
    call.game.seats.subscribe(call.sender)
    return await call.submit(command, player=call.player)


@handle.register
async def _seat(command: commands.Seat, call: Call) -> Result:
    call.game.seats.subscribe(call.sender)
    player = call.player
    return await call.game.read(lambda state: seated(state, player))


@handle.register
async def _preview(command: commands.Preview, call: Call) -> Result:
    state, player = call.game.state, call.player
    terms = match_in(state).terms
    board = await call.run(lambda: board_with_own_moves(state, player, command.cells))
    generations = command.generations
    if generations is None:
        generations = min(terms.generations, _LONGEST_PREVIEW)
    recording = Recording(board, state.generation, [], state.generation + generations)
    return await _shown(recording, terms.teams, command, call)


@handle.register
async def _replay(command: commands.Replay, call: Call) -> Result:
    span = match_in(call.game.state).finished
    if span is None:
        raise LifeError("not_found", "no match has finished on this board yet")
    generation = span.generation if command.generation is None else command.generation
    if generation > span.generation:
        raise LifeError("not_found", f"that match ended at generation {span.generation:,}")
    recording = await call.game.writer.between_turns(
        lambda game: game.history.recording(span.last_entry, generation, game.state.past)
    )
    return await _shown(recording, span.teams, command, call)


@handle.register
async def _ladder(command: commands.Ladder, call: Call) -> Result:
    # So that whoever has just seen a duel end here finds it counted.
    await call.game.rate_duels()
    people = await call.services.ladder.people()
    return Ranked(**asdict(await call.result()), people=people)


async def _shown(
    recording: Recording, teams: int, command: commands.InView[Any], call: Call
) -> Replayed:
    view = queries.view_of(command, recording.board, call.services.limits.view_cells)
    board = await call.in_slices(recording.played())
    state = replace(call.game.state, board=board, generation=recording.end)
    seen = await call.run(lambda: queries.render_view(state, view))
    return Replayed(**asdict(seen), scores=scores_on(board, teams))
