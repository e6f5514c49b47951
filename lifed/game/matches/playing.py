"""What each command does to a match, and which other commands a match allows."""

import secrets
from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NamedTuple

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.base.text import counted
from lifed.game.edits import Edit
from lifed.game.matches import rulings, seating
from lifed.game.matches.clock import finished
from lifed.game.matches.match import COMPUTER, Match, Player, Seat
from lifed.game.matches.moves import checked_cells, match_in, patch_of
from lifed.game.matches.terms import Terms, terms_of
from lifed.game.state import Defaults, State
from lifed.protocol import commands
from lifed.protocol.messages import Role

MOST_UNRATED = 1000  # in one game, whose every save writes them all


class Context(NamedTuple):
    """What a match's command may need beside itself."""

    state: State
    defaults: Defaults
    player: Player


class Change(NamedTuple):
    """What a command makes of the match."""

    match: Match | None
    summary: str | None = None  # for the viewers, if there is no edit to tell them of
    edit: Edit | None = None
    kind: str | None = None  # of the edit's entry, if it is not the sender's own doing
    who: str = ""  # beside `kind`


def check_allowed_during(match: Match | None, command: commands.Command[Any], role: Role) -> None:
    """Refuse a command that is not a match's own, unless it leaves a live match fair."""
    if not match or not match.is_live:
        return
    name = commands.name_of(type(command))
    settings = (commands.Play, commands.Stop, commands.Speed, commands.Stride, commands.Lock)
    if not isinstance(command, settings):
        raise LifeError(
            "forbidden",
            f"during a match the board changes only by moves, so there is no {name}: "
            "fork the game, or have a host `abandon` the match",
        )
    if role is not Role.HOST:
        raise LifeError("forbidden", f"during a match, {name} needs a host")


@singledispatch
def play(command: commands.Command[Any], context: Context) -> Change:
    raise NotImplementedError(command)


@play.register
def _match(command: commands.Match, context: Context) -> Change:
    earlier = context.state.match
    if earlier and earlier.is_live and earlier.phase != "waiting":
        raise LifeError("forbidden", "a match is under way on this board: `abandon` it first")
    return _opened(terms_of(command), context)


@play.register
def _rematch(command: commands.Rematch, context: Context) -> Change:
    """Nobody else is seated unasked, since a duel moves their rating."""
    earlier, player = match_in(context.state), context.player
    if earlier.is_live:
        raise LifeError("forbidden", "this match is not over, or its next one is about to begin")
    change = _opened(earlier.terms, context)
    assert change.match
    if seat := seating.seat_of(earlier, player):
        seat = seating.new_seat(change.match, player, seat.team, 0)
        change = change._replace(match=_begun_if_full(change.match.with_seat(None, seat)))
    return change


def _opened(terms: Terms, context: Context) -> Change:
    """The last match's replay stays only if `status` still has its shape and its colours."""
    if len(context.state.unrated) >= MOST_UNRATED:
        raise LifeError(
            "storage",
            f"{MOST_UNRATED:,} duels of this game are waiting for a ladder that cannot be written: "
            "the daemon's log says why",
        )
    board, earlier = context.defaults.shaped(terms.shape, terms.rule), context.state.match
    is_duel = terms.kind == "duel"
    is_alike = earlier and (earlier.terms.shape, earlier.terms.rule) == (terms.shape, terms.rule)
    match = Match(
        secrets.token_hex(16),
        terms,
        phase="waiting" if is_duel else "running",
        round=0 if is_duel else 1,
        goes_on=not is_duel,
        finished=earlier.finished if earlier and is_alike else None,
    ).with_point(0, board)
    for team in filter(terms.is_computer, terms.team_numbers):
        match = match.with_seat(None, seating.with_full_hand(match, Seat(team, COMPUTER)))
    summary = f"opened {'a duel' if is_duel else 'an arena'} for {terms.teams} teams"
    return Change(_begun_if_full(match), edit=Edit(board, summary, restart_at=0))


def _begun_if_full(match: Match) -> Match:
    if match.phase == "waiting" and all(map(match.seats_of, match.terms.team_numbers)):
        return replace(match, phase="placing", round=1)
    return match


@play.register
def _enlist(command: commands.Enlist, context: Context) -> Change:
    state, _, player = context
    match = match_in(state)
    seat = seating.seat_of(match, player)
    if seat and command.team in (None, seat.team):
        return Change(match.with_seat(seat, seating.held_by(match, seat, player)))
    if not match.is_live:
        raise LifeError("forbidden", "this match is over: `rematch` opens another")
    if seat and match.phase != "waiting":
        team = match.terms.name_of(seat.team)
        raise LifeError("forbidden", f"you play for {team} until this match is over")
    if not seat and state.locked:
        raise LifeError("forbidden", "the game is locked, so nobody else can join this match")
    number = seating.team_for(match, command.team, player)
    match = match.with_seat(seat, seating.new_seat(match, player, number, state.generation))
    return Change(_begun_if_full(match), f"joined {match.terms.name_of(number)}")


@play.register
def _move(command: commands.Move, context: Context) -> Change:
    state = context.state
    match, seat = _in_turn(command.round, context)
    if match.terms.kind == "arena":
        left = seating.cells_left(match, seat, state.generation)
        cells = checked_cells(command.cells, state, seat, left)
        return _placed(match, seat, cells, len(cells), state)
    if seat.ready:
        raise LifeError("forbidden", "you are ready, so your move for this round is final")
    room = seating.cells_left(match, seat, state.generation) + len(seat.move)
    cells = checked_cells(command.cells, state, seat, room)
    match = replace(match, moves=match.moves + 1)
    return Change(match.with_seat(seat, replace(seat, move=cells, moved_at=match.moves)))


@play.register
def _ready(command: commands.Ready, context: Context) -> Change:
    if match_in(context.state).terms.kind == "arena":
        raise LifeError("forbidden", "an arena has no rounds to be ready for")
    match, seat = _in_turn(command.round, context)
    match = match.with_seat(seat, replace(seat, ready=True))
    return _revealed_if_ready(match, context.state) or Change(
        match, None if seat.ready else "is ready"
    )


def _in_turn(round_meant: int | None, context: Context) -> tuple[Match, Seat]:
    """The match and the sender's seat in it, provided that they may move now."""
    match, player = match_in(context.state), context.player
    seat = seating.seat_of(match, player)
    if seat is None:
        raise LifeError("forbidden", "you have no seat in this match: `enlist` takes one")
    if round_meant not in (None, match.round):
        raise LifeError("conflict", f"that was for round {round_meant}, and this is {match.round}")
    if match.phase != ("running" if match.terms.kind == "arena" else "placing"):
        cause = {
            "waiting": "the duel is waiting for a player on every team",
            "running": "this round's moves have appeared, and the board is running",
        }
        raise LifeError("forbidden", f"not now: {cause.get(match.phase, 'the match is over')}")
    held = seating.held_by(match, seat, player)
    return match.with_seat(seat, held), held


def _placed(match: Match, seat: Seat, cells: Sequence[Cell], cost: int, state: State) -> Change:
    match = match.with_seat(seat, seating.after_spending(match, seat, cost, state.generation))
    if not cells:
        return Change(match)
    patch = patch_of([(seat.team, cells)])
    summary = f"placed {counted(len(cells), 'cell')} for {match.terms.name_of(seat.team)}"
    return Change(match, edit=Edit(patch.applied_to(state.board), summary, patch=patch))


def _revealed_if_ready(match: Match, state: State) -> Change | None:
    is_due = all(seat.ready for seat in match.seats) and not match.paused
    return _revealed(match, state) if is_due else None


def _revealed(match: Match, state: State) -> Change:
    patch = patch_of([(seat.team, seat.move) for seat in match.seats])
    board = patch.applied_to(state.board)
    seats = tuple(replace(seat, move=(), ready=False) for seat in match.seats)
    match = replace(match, phase="running", seats=seats).with_point(state.generation, board)
    edit = Edit(board, f"showed the moves of round {match.round}", patch=patch)
    return Change(match, edit=edit, kind="reveal", who="lifed")


@play.register
def _abandon(command: commands.Abandon, context: Context) -> Change:
    match = match_in(context.state)
    if not match.is_live:
        raise LifeError("conflict", "this match is over already")
    over = replace(finished(match, context.state), abandoned=match.phase != "over", goes_on=False)
    return Change(over, "abandoned the match" if over.abandoned else "closed the arena")


@play.register
def _proceed(command: rulings.Proceed, context: Context) -> Change:
    state = context.state
    match = state.match
    if not match or match.stage != command.stage or match.paused or not match.waits_on_time:
        return Change(match)
    if match.terms.kind == "duel":
        return _revealed(match, state)
    stay = (seat for seat in match.seats if not seat.key or seat.holder in context.player.present)
    seats = tuple(seating.with_full_hand(match, seat) for seat in stay)
    board = state.board.cleared()
    match = replace(match, phase="running", round=match.round + 1, seats=seats, graph=())
    edit = Edit(board, f"began the arena's match {match.round}", restart_at=0)
    return Change(match.with_point(0, board), edit=edit, kind="match", who="lifed")


@play.register
def _computed(command: rulings.Computed, context: Context) -> Change:
    state = context.state
    match = state.match
    if not match or match.stage != command.stage:
        return Change(match)
    [seat] = match.seats_of(command.team)
    if match.terms.kind == "arena":  # where the board has run on while the computer thought
        states = state.board.states(state.board.extent)
        cells = [cell for cell in command.cells if not states[cell]]
        change = _placed(match, seat, cells, match.terms.budget, state)
        return change._replace(kind="move", who=COMPUTER)
    cells = list(checked_cells(command.cells, state, seat, match.terms.budget))
    match = match.with_seat(seat, replace(seat, move=tuple(cells), ready=True))
    return _revealed_if_ready(match, state) or Change(match)
