"""Which commands a match allows whom."""

from typing import Any

from lifed.base.errors import LifeError
from lifed.game.state import Sender
from lifed.matches.rules.match import Match, Seat
from lifed.matches.rules.phases import PHASES
from lifed.protocol import commands
from lifed.protocol.messages import Role

Kind = type[commands.Command[Any]]

_MOVING = commands.Move, commands.Ready, commands.Stamps
_LOOKING = commands.Preview, commands.Replay, commands.Gif
_NEED_A_MATCH = (
    *_MOVING,
    *_LOOKING,
    commands.Enlist,
    commands.Resign,
    commands.Rematch,
    commands.Abandon,
)
_SETTINGS = commands.Play, commands.Stop, commands.Speed, commands.Stride, commands.Lock
_HOSTS_OWN = *_SETTINGS, commands.Remove, commands.Abandon
_HARMLESS = commands.Report, commands.Nodes  # of those that concern every game


def check_kind(match: Match | None, kind: Kind, sender: Sender) -> None:
    if match is None:
        if kind in _NEED_A_MATCH:
            raise LifeError("no_match", "there is no match on this board")
        return
    seat = match.seat_of(sender.key)
    if kind in _MOVING:
        _check_turn(match, kind, seat)
    elif kind in _LOOKING:
        if not (
            kind is commands.Preview
            or match.finished
            or (kind is commands.Replay and match.last_move)
        ):
            raise LifeError("no_match", "no match has finished on this board yet")
    elif kind in commands.QUESTIONS:
        if match.is_live:
            raise LifeError("match_under_way", "that is off during a match")
    elif kind is commands.Enlist:
        _check_room(match, sender.key, seat)
    elif kind is commands.Resign:
        if not (match.phase == "waiting" and sender.key in dict(match.kept_seats)):  # it declines
            _check_resigning(match, seat)
    elif kind is commands.Rematch:
        _check_rematch(match, sender, seat)
    elif kind.is_daemon_wide:
        if seat and kind not in _HARMLESS:
            check_has_power(match, sender)
    elif kind.changes_game():
        _check_change(match, kind, sender, seat)


def check_command(match: Match | None, command: commands.Command[Any], sender: Sender) -> None:
    if match and isinstance(command, commands.Move | commands.Ready):
        if is_repeated(match, command, sender.key):
            return
        if command.round not in (None, match.round):
            now = f"that was for round {command.round}, and this is {match.round}"
            raise LifeError("stale_round", now)
    if not (isinstance(command, commands.Replay | commands.Gif) and command.match):
        check_kind(match, type(command), sender)


def check_in_transient_game(kind: Kind) -> None:
    """It will be deleted, so it must come to hold nothing but matches."""
    if kind.changes_game() and kind not in (*_HOSTS_OWN, commands.Match, commands.Rematch):
        raise LifeError("match_over", "this game goes with its match: only a fork of it can change")


def is_repeated(match: Match, command: commands.Move | commands.Ready, key: str) -> bool:
    """Whether it is a second `ready` for one round, as after a double click."""
    seat = match.seat_of(key)
    is_ready = isinstance(command, commands.Ready)
    return bool(is_ready and seat and 0 < seat.played == (command.round or match.round))


def check_has_power(match: Match, sender: Sender) -> None:
    """Over a rated match that has begun, only a host of the daemon who is not playing has any."""
    if not (match.rated and match.is_under_way):
        return
    if match.seat_of(sender.key):
        raise LifeError("rated_match", "you are playing a rated match: you can only move or resign")
    if not sender.is_daemon_host:
        raise LifeError("rated_match", "during a rated match, that needs a host of the daemon")


def _check_turn(match: Match, kind: Kind, seat: Seat | None) -> None:
    if match.terms.kind == "arena" and kind is commands.Ready:
        raise LifeError("not_now", "an arena has no rounds to be ready for")
    if seat is None:
        raise LifeError("no_seat", "you have no seat in this match")
    if match.to_move not in (None, seat.team):
        raise LifeError("not_your_turn", "it is not your turn")
    if seat not in match.movers:
        raise LifeError("not_now", f"not now: {PHASES[match.phase].hindrance}")
    if seat.ready:
        raise LifeError("not_now", "you are ready, so your move for this round is final")


def _check_room(match: Match, key: str, seat: Seat | None) -> None:
    if seat:
        return
    if not match.is_live:
        raise LifeError("match_over", "this match is over")
    if match.kept_seats and key not in dict(match.kept_seats):
        raise LifeError("match_full", "this match's seats are kept for others: you can watch it")
    if not match.teams_with_room:
        raise LifeError("match_full", "this match is full: you can watch it")


def _check_resigning(match: Match, seat: Seat | None) -> None:
    if seat is None:
        raise LifeError("no_seat", "you have no seat in this match")
    if not match.is_live:
        raise LifeError("match_over", "this match is over")
    if not match.terms.is_one_on_one:
        raise LifeError("not_now", "only one of two players can resign: here you can just leave")


def _check_rematch(match: Match, sender: Sender, seat: Seat | None) -> None:
    """To ask for one that has just been opened is to accept it."""
    if match.is_live:
        if sender.key not in dict(match.kept_seats) or match.last_move:
            raise LifeError("match_under_way", "a match is under way on this board")
    elif not (seat or sender.key in dict(match.kept_seats)) and (
        sender.role is not Role.HOST or (match.players and match.terms.is_one_on_one)
    ):
        raise LifeError("not_a_player", "only those who played can call a rematch")


def _check_change(match: Match, kind: Kind, sender: Sender, seat: Seat | None) -> None:
    is_host = sender.role is Role.HOST
    if not match.is_live:
        if kind is commands.Abandon:
            raise LifeError("conflict", "this match is over already")
        if match.players and not (seat or is_host or sender.key in dict(match.kept_seats)):
            cause = "this board holds a finished match: only its players, or a host, can change it"
            raise LifeError("not_a_player", cause)
    elif kind in _HOSTS_OWN:
        check_has_power(match, sender)
        if not is_host and not (kind in _SETTINGS and seat and match.is_against_computer):
            raise LifeError("needs_host", "during a match, that needs a host")
    elif kind is not commands.Match:
        raise LifeError("match_under_way", "during a match the board changes only by moves")
    elif match.phase != "waiting":
        raise LifeError("match_under_way", "a match is under way on this board")
