"""What is said of a match, in words."""

import time
from types import MappingProxyType

from lifeclient.tui.model.archive import Archived
from lifeclient.tui.model.lobby import shown_name
from lifeclient.tui.model.match import round_at
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.score_graph import turning_points
from lifed.base.text import counted
from lifed.protocol.messages import MatchListing, MatchStatus, Player, Team

KINDS = MappingProxyType({"turns": "Turns", "duel": "a duel", "arena": "an arena"})
_HURRY_SECONDS = 10
_ROUNDS_OF_LESSONS = 6


def listing_text(listing: MatchListing) -> str:
    if listing.open:
        return f"OPEN {listing.kind}"
    return f"{listing.kind} {'over' if listing.phase == 'over' else 'under way'}"


def sides(players: list[Player]) -> str:
    """Who plays whom."""
    teams: dict[int, list[str]] = {}
    for each in sorted(players, key=lambda each: each.team):
        name = f"computer {each.level}" if each.level else shown_name(each)
        teams.setdefault(each.team, []).append(name)
    names = (f"{first} +{len(rest)}" if rest else first for first, *rest in teams.values())
    return " v ".join(names) or "nobody"


def stakes(status: MatchStatus) -> str:
    if status.seats != 1:
        return "open, not rated"
    return "rated" if status.rated else "not rated"


def shown_scores(model: Model, status: MatchStatus) -> list[int]:
    playback = model.match.playback
    return playback.view.scores if playback and playback.view else status.scores


def players_of(team: Team, status: MatchStatus) -> str:
    if team.computer:
        is_named = isinstance(status.level, str)
        return f"computer, {status.level}" if is_named else f"computer, level {team.level}"
    names = [*map(shown_name, team.players)]
    more = f" +{team.seats - len(names)}" if team.seats > len(names) else ""
    return ", ".join(names) + more or "nobody yet"


def _has_gone(team: Team) -> bool:
    return bool(team.players) and all(player.away for player in team.players)


def team_state(model: Model, team: Team, status: MatchStatus) -> tuple[str, str]:
    """Its clock or its readiness, with a style."""
    style, text, is_mover = "class:faint", "", team.team == status.to_move
    if status.clocks:
        running = model.match.seconds_left(time.monotonic()) if is_mover else None
        text = _clock(status.clocks[team.team - 1] if running is None else running)
        style = "" if running is None else "bold reverse"
    elif status.phase == "placing" and not status.to_move:
        text = f"{team.ready}/{team.seats} ready" if team.seats > 1 else "placing"
        style, text = ("class:solved", "ready") if team.ready == team.seats else (style, text)
    if _has_gone(team):
        return "class:error", f"away {text}" if status.clocks else "away"
    return style, text


def banked_rows(model: Model, status: MatchStatus) -> list[tuple[str, list[int]]]:
    """The last two rounds that have been seen, with what each team scored once it has run."""
    if model.match.is_arena:
        return [] if model.archived else [("", []), ("Last scored", status.gains)]
    playback = model.match.playback
    last = round_at(status, playback.generation) if playback else status.last_round
    return [_banked_row(model, status, number) for number in (last - 1, last)]


def _banked_row(model: Model, status: MatchStatus, number: int) -> tuple[str, list[int]]:
    if number < 1:
        return ("For opening", status.graph[0][1:]) if status.bonus and not number else ("", [])
    points = [point[1:] for point in status.graph[number - 1 : number + 1]]
    gains = [after - before for before, after in zip(*points, strict=True)] if points[1:] else []
    if status.kind != "turns":
        return f"Round {number}", gains
    mover = status.teams[(number - 1) % 2]
    whose = "Your" if mover is model.match.team else f"{mover.name}'s"
    return f"{number} {whose} move", gains


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def _progress(model: Model, status: MatchStatus) -> list[str]:
    seconds = model.match.seconds_left(time.monotonic())
    if status.challenge:
        return []
    if status.phase == "waiting":
        return [f"Waiting for {counted(sum(not team.seats for team in status.teams), 'player')}"]
    if verdict := status.verdict:
        following = "" if seconds is None else f"next in {_clock(seconds)}"
        return [verdict[0].upper() + verdict[1:], following]
    if model.match.is_arena:
        to_go = max(0, status.generations - (model.frame or model.status).generation)
        rate = model.status.rate
        left = counted(to_go, "generation") if rate == "max" else _clock(to_go / rate)
        return [f"Arena {status.round}", f"{left} left", _task(model, status)]
    if status.daily:
        return [_task(model, status)]
    timing = "" if seconds is None else f"{_clock(seconds)} left"
    return [f"Round {status.round} of {status.rounds}", _task(model, status), timing]


def _task(model: Model, status: MatchStatus) -> str:
    """Who is doing what."""
    match = model.match
    if match.seat and model.may("move") and match.is_arena:
        drawn = f", {len(match.move)} drawn" if match.move else ""
        return f"{match.seat.left} of {status.budget} cells earned{drawn}"
    if status.phase == "placing" and match.seat and model.may("move"):
        left = match.room - len(match.move)
        return f"YOUR MOVE: {counted(left, 'cell')} left" if left else "YOUR MOVE: Enter plays it"
    if status.phase == "placing":
        return f"{status.teams[status.to_move - 1].name} to move" if status.to_move else ""
    return ", ".join(
        f"{status.teams[each.team - 1].name} "
        + (f"placed {len(each.cells)}" if each.cells else "passed")
        for each in status.last_move
    )


def is_urgent(model: Model) -> bool:
    seconds = model.match.seconds_left(time.monotonic())
    return seconds is not None and seconds <= _HURRY_SECONDS and model.may("move")


def _part_played(model: Model, status: MatchStatus) -> str:
    if archived := model.archived:
        own = archived.own_team
        return f"You were {status.teams[own - 1].name}" if own else "From the archive"
    if team := model.match.team:
        return f"You are {team.name}"
    return "A challenge" if status.challenge else "Watching"


def headline(model: Model, status: MatchStatus) -> str:
    playback = model.match.playback
    parts = [
        _part_played(model, status),
        "" if model.connected else "RECONNECTING",
        "PAUSED" if status.paused else "",
        f"REPLAY {playback.generation:,} of {playback.last:,}" if playback else "",
        *_progress(model, status),
        "muted" if model.hello.muted else "",
    ]
    return "   ".join(filter(None, parts))


def advice(model: Model, status: MatchStatus) -> tuple[str, str]:
    """What to know or do next, with its style, for the bottom line."""
    if warning := _warning(model, status):
        return "class:error", warning
    if lesson := _lesson(model, status):
        return "class:solved", lesson
    is_moving = model.may("move") and not model.match.playback
    return "", _moving_advice(model, status) if is_moving else _idle_advice(model, status)


def _warning(model: Model, status: MatchStatus) -> str:
    if not model.connected and model.match.is_unsent:
        return "The daemon is lost. Your cells will be sent if it is back in this round"
    seconds = model.match.away_seconds(time.monotonic())
    gone, stayed = sorted(status.teams[:2], key=_has_gone, reverse=True)
    if seconds is None or not _has_gone(gone):
        return ""
    ending = f"{stayed.name} wins" if status.last_round > (status.kind == "turns") else "it ends"
    return f"{players_of(gone, status)} has gone: unless they return, {ending} in {_clock(seconds)}"


def _lesson(model: Model, status: MatchStatus) -> str:
    """A first game's rules, each when it comes to matter."""
    match = model.match
    is_early = status.first and status.round <= _ROUNDS_OF_LESSONS and not status.outcome
    if not (is_early and match.seat) or match.playback or model.ghost:
        return ""
    if not model.may("move"):
        return "After each move the board runs, and both sides score their live cells"
    if match.move:
        return f"The forecast shows the board {status.generations} generations on. Enter plays it"
    if status.round == 1:
        return "Place cells with the arrows and Space. Lone ones die: try three in a row"
    return "Build next to your rival, to spoil their cells or win them. Top total wins"


def _moving_advice(model: Model, status: MatchStatus) -> str:
    forecast, own = model.forecast, model.match.team
    if model.ghost and model.stamp_misfit:
        return model.stamp_misfit
    if model.ghost and forecast and forecast.has_stamp and own:
        gain = forecast.added[own.team - 1]
        effect = stamp_effect(status, own, gain, sum(forecast.added) - gain)
        return f"What this stamp adds here: {effect}"
    if status.daily:
        return "Find the best five cells: you score your live cells less theirs, after the run"
    if model.match.is_arena:
        return "Lone cells die: stamp a shape, or draw one anywhere and send it"
    if status.kind == "duel" and model.match.move:
        return "The forecast cannot see the others' moves. Yours is played when time is up"
    if status.kind == "duel":
        return "Stamp or draw in your dotted territory. Live cells score after every round"
    if status.round == 1 and status.bonus:
        return f"You open with only {status.opening} cells, and get {status.bonus} points for that"
    return "The forecast shows the board after the run, when both sides score their cells"


def stamp_effect(status: MatchStatus, own: Team, gain: int, rival: int) -> str:
    others = [team.name for team in status.teams if team is not own]
    return f"you {gain:<+3}  {'others' if others[1:] else others[0]} {rival:+}"


def _idle_advice(model: Model, status: MatchStatus) -> str:
    match = model.match
    if model.is_rewatching:
        return "Only you see this replay, and the match goes on meanwhile"
    if model.archived and model.archived.reviewed_move:
        return _move_beside_best(model.archived)
    if status.daily:
        return "Your best score of the day counts, and there is a new puzzle at midnight UTC"
    if status.outcome:
        return _story(status) if status.replay else ""
    if status.challenge:
        return "Leaving withdraws your challenge" if model.is_challenger else ""
    if status.paused:
        return "The match is paused, and its time stands still"
    if status.rematch and status.phase == "waiting":
        is_invited = not match.seat and model.may("rematch")
        return "A rematch is offered: R accepts it" if is_invited else "A rematch has been offered"
    if not match.seat and not model.may("enlist"):
        return "You can watch this match, but not join it"
    if not match.seat:
        return "J takes a seat" if status.seats == 1 else "Open teams: anyone may join, with J"
    if status.phase == "waiting" and model.others and not model.has_company:
        return "Your other window is you too: I tells a friend how to join as themselves"
    if status.phase == "waiting":
        return "A friend joins from the list under &. I tells them how to get here"
    if match.seat.ready:
        return "You are ready, and the others are still placing"
    return "A newborn cell takes the team of most of its parents"


def _move_beside_best(archived: Archived) -> str:
    move = archived.reviewed_move
    assert move
    played = f"{archived.record.teams[move.team - 1]}'s move {move.round} gained {move.gain:+}"
    if not move.loss:
        return f"{played}, and the computer found none better"
    cost = f"{move.loss} lost, the costliest" if move.costliest else f"{move.loss} lost"
    return f"{played}, and the best {move.best_gain:+}: {cost}"


def _story(status: MatchStatus) -> str:
    if status.last_round < 2:
        return "The arrows go through the match, for your eyes only"
    if not (status.winner and status.outcome and status.outcome.reason == "score"):
        return "Up and Down go through the rounds, and show each move"
    ahead, swing = turning_points(status, status.winner)
    name = status.teams[status.winner - 1].name
    return f"{name} led from round {ahead}; round {swing} swung most. Up and Down show each move"
