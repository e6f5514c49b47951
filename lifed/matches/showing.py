"""Handlers that show a board which is not the game's: a preview, a replay, a match's GIF."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from lifed.base.budget import while_wanted
from lifed.base.errors import LifeError
from lifed.base.text import counted
from lifed.console.images import ImageWriter
from lifed.engine.board import Board, Progress
from lifed.formats import grids
from lifed.game import queries
from lifed.game.history.recording import Recording
from lifed.matches.feature import match_in
from lifed.matches.reports import board_with_own_moves
from lifed.matches.results.keeping import Results
from lifed.matches.rules.match import Graph, Span, live_cells
from lifed.matches.rules.terms import Terms
from lifed.protocol import commands
from lifed.protocol.messages import Animation, Outcome, Replayed, Result
from lifed.server.calls import Call, handles

_LONGEST_PREVIEW = 10_000
_FRAME_SECONDS = 0.05  # of a GIF
_RESULT_SECONDS = 2  # for which its last board stays, before it begins again


@handles
async def preview(command: commands.Preview, call: Call) -> Result:
    state = call.game.state
    match = match_in(state)
    generations = command.generations
    if generations is None:
        generations = min(match.terms.run, _LONGEST_PREVIEW)

    def tried() -> Recording:
        board = board_with_own_moves(state, call.sender.key, command.cells)
        return Recording(board, state.generation, [], state.generation + generations)

    shown = await _shown(tried, match.terms.teams, command, call)
    return replace(shown, scores=list(map(sum, zip(match.scores, shown.gains, strict=True))))


@handles
async def replay(command: commands.Replay, call: Call) -> Result:
    """A round ends before the next one's moves, which appear at the same generation."""
    if command.match:
        _, record = await call.service(Results).find(command.match)
        start, end = _stretch(command, record.terms, record.rounds, record.generation)
        recorded = partial(record.recording, end, start)
        return await _shown(recorded, record.terms.teams, command, call, record.graph)
    state = call.game.state
    match = match_in(state)
    if command.round is None or (match.outcome and match.finished):
        span = _finished(call)
    else:
        span = Span(state.past.last.id, state.generation, match.terms.teams)
    start, end = _stretch(command, match.terms, match.last_round, span.generation)
    recording = await _recording(span.last_entry, start, start, call)
    graph = span.graph if command.round is None else match.graph
    return await _shown(lambda: recording._replace(end=end), span.teams, command, call, graph)


def _stretch(command: commands.Replay, terms: Terms, rounds: int, last: int) -> tuple[int, int]:
    """The generation of the last move that it shows, and the one that it shows."""
    generation, length = command.generation, terms.generations
    if command.round is None:
        if (generation or 0) > last:
            raise LifeError("not_found", f"that match ended at generation {last:,}")
        return (last, last) if generation is None else (generation, generation)
    if command.round > rounds:
        raise LifeError("not_found", f"round {command.round} of this match has not been played")
    if (generation or 0) > length:
        raise LifeError("not_found", f"a round has only {counted(length, 'generation')}")
    start = (command.round - 1) * length
    return start, start + (length if generation is None else generation)


@handles
async def gif(command: commands.Gif, call: Call) -> Result:
    """A longer match than it has frames for has generations left out evenly."""
    if command.match:
        record = await call.service(Results).finished(command.match)
        recording = await call.run(lambda: record.recording(record.generation))
        graph, outcome = record.graph, record.outcome
    else:
        span = _finished(call)
        recording = await _recording(span.last_entry, span.first, span.generation, call)
        graph, outcome = span.graph, span.outcome or match_in(call.game.state).outcome
    start, length = recording.start, recording.end - recording.start
    count = min(command.frames, length + 1)
    writer = ImageWriter(recording.board.extent, command.cell_size, count)
    call.loan.claim("pixels", writer.pixels * count)
    stops = [start + length * place // (count - 1) for place in range(count - 1)]
    boards = await call.in_slices(recording.played(stops))
    shown = list(zip([*stops, recording.end], boards, strict=True))
    data = await call.run(lambda: _encoded(shown, graph, outcome, writer), is_heavy=True)
    last = boards[-1].population
    return Animation(generation=recording.end, population=last, data=data, frames=count)


def _encoded(
    shown: list[tuple[int, Board]], graph: Graph, outcome: Outcome | None, writer: ImageWriter
) -> bytes:
    times = [number * _FRAME_SECONDS for number in range(len(shown))]
    times.append(times[-1] + _RESULT_SECONDS / 2)
    for (generation, board), shown_at in while_wanted(zip([*shown, shown[-1]], times, strict=True)):
        names = [name.capitalize() for name in board.rule.state_names]
        scores = enumerate(_banked(graph, generation), 1)
        caption = [[(f"{names[team]} {score:,}", team) for team, score in scores], []]
        if outcome and board is shown[-1][1]:
            without_winner = "A draw" if outcome.reason == "score" else "No result"
            winner = outcome.winner
            caption[1] = [(f"{names[winner]} wins", winner) if winner else (without_winner, 1)]
        states = grids.draw_states(board.states(board.extent))
        writer.add_states(states, board.rule.palette, shown_at, caption)
    return writer.encoded(as_animation=True)


def _finished(call: Call) -> Span:
    if span := match_in(call.game.state).finished:
        return span
    raise LifeError("no_match", "no match has finished on this board yet")


async def _recording(last_entry: int, first: int, last: int, call: Call) -> Recording:
    return await call.game.writer.between_turns(
        lambda game: game.history.recording(last_entry, first, last, game.state.past)
    )


def _banked(graph: Graph, generation: int) -> list[int]:
    return next((list(point[1:]) for point in reversed(graph) if point[0] <= generation), [])


async def _shown(
    recorded: Callable[[], Recording],
    teams: int,
    command: commands.InView[Any],
    call: Call,
    graph: Graph = (),
) -> Replayed:
    """A forecast is asked for at every stroke, so it takes only one visit to a thread."""
    state = call.game.state

    def work() -> Generator[Progress, None, Replayed]:
        recording = recorded()
        view = queries.view_of(command, recording.board, call.services.limits.view_cells)
        [board] = yield from recording.played()
        seen = queries.render_view(replace(state, board=board, generation=recording.end), view)
        scores = _banked(graph, recording.end) or [0] * teams
        return Replayed(**asdict(seen), scores=scores, gains=live_cells(board, teams))

    return await call.in_slices(work())
