"""Starting, joining and leaving matches, and the ladder."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count, islice

from lifeclient.tui.actions import Action
from lifeclient.tui.model.dialogs import Choice, Picker, Question
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.match_text import listing_text
from lifeclient.tui.rendering.wrapping import padded
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.base.limits import DEFAULT_RATE, MAIN_GAME
from lifed.base.text import counted
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import GameListing, Role

_KINDS = (
    ("Duel the computer: easy", commands.Match("duel", computer=1, level="easy")),
    ("Duel the computer: hard", commands.Match("duel", computer=1, level="hard")),
    ("Duel a friend", commands.Match("duel")),
    ("Duel in four teams", commands.Match("duel", teams=4)),
    ("Arena: the board never stops, and people come and go", commands.Match("arena")),
    ("Arena against the computer", commands.Match("arena", computer=1)),
)
_MATCH_GAME = re.compile(r"match-[0-9]+")
_MOST_NEW_NAMES = 40  # to try, since a whole class may ask for the same one at once


def _is_reusable(model: Model, game: GameListing) -> bool:
    """Whether it is this person's own game for matches, and nobody else would lose anything."""
    is_own = game.identity and game.identity == model.hello.identity
    if not (is_own and _MATCH_GAME.fullmatch(game.name)):
        return False
    if game.viewers > (game.name == model.hello.game):
        return False
    if not (match := game.match):
        return not game.population
    return match.phase == "over" or match.kind == "arena" or match.seats <= 1


def _new_names(games: list[GameListing]) -> Iterator[str]:
    taken = {game.name for game in games}
    names = (f"match-{number}" for number in count(1))
    return islice((name for name in names if name not in taken), _MOST_NEW_NAMES)


async def _start(session: Session, match: commands.Match) -> None:
    """The match is opened before going to its game, so a refusal leaves this person in place."""
    async with session.one_at_a_time:
        games = (await session.request(commands.Games())).games
        own = [game.name for game in games if _is_reusable(session.model, game)]
        for name in own or _new_names(games):
            async with session.visit(name) as client:
                earlier = client.hello.status.match
                if not own and (earlier or client.hello.role is not Role.HOST):
                    continue
                if earlier and (earlier.phase != "over" or earlier.seconds_left is not None):
                    await client.abandon()
                if client.hello.status.rate != DEFAULT_RATE:
                    await client.speed(DEFAULT_RATE)
                await client._request(match)
                await client.enlist()
                await _go_to_match(session, name)
                return
    raise LifeError("conflict", "others took each new game's name first: try again")


async def _go_to_match(session: Session, game: str) -> None:
    model = session.model
    if not model.shown_match and game != model.hello.game:
        model.game_before_match = model.hello.game
    model.plain_games.discard(game)
    await session.switch(game)


async def _join(session: Session, game: str) -> None:
    """Someone who is refused a seat can still watch."""
    await _go_to_match(session, game)
    await session.request(commands.Enlist())


def _open_here(session: Session) -> None:
    model = session.model

    def ask(match: commands.Match) -> None:
        label = f"This replaces the board of {model.hello.game} for everyone. Go on? (y/n)"
        model.dialog = Question(label, partial(session.send, match))

    choices = [Choice(text, partial(ask, match)) for text, match in _KINDS]
    model.dialog = Picker("A match on this board: everyone here joins with J", choices)


def _ladder(session: Session) -> None:
    async def fetch() -> list[Choice]:
        people = (await session.request(commands.Ladder())).people
        choices = [
            Choice(
                f"{rank:3}  {padded(each.name, 30)} {each.rating:5.0f}   "
                f"won {each.won} of {each.played}",
                lambda: None,
                "bold" if each.identity == session.model.hello.identity else "",
                key=each.identity,
            )
            for rank, each in enumerate(people, 1)
        ]
        return choices or [Choice("Nobody yet: only duels between people count", lambda: None)]

    picker = session.model.dialog = Picker("The ladder", fetch=fetch)
    session.start(picker.refresh())


def show_matches(session: Session) -> None:
    """What can be started is listed at once, and what can be joined comes below it."""
    model = session.model

    def starting(match: commands.Match) -> Callable[[], None]:
        return lambda: session.start(_start(session, match))

    def entering(game: GameListing) -> Choice:
        assert game.match
        verb, enter = ("Join", _join) if game.match.open else ("Go to", _go_to_match)
        facts = [listing_text(game.match), counted(game.match.seats, "player")]
        facts += [f"started by {game.owner}"] if game.owner else []
        return Choice(
            f"{verb} {game.name}: {', '.join(facts)}",
            lambda: session.start(enter(session, game.name)),
            "class:solved" if game.match.open else "",
            key=game.name,
        )

    fixed = [Choice(text, starting(match)) for text, match in _KINDS]
    fixed.append(Choice("The ladder", partial(_ladder, session)))
    if model.hello.role is Role.HOST:
        fixed.append(
            Choice("Open a match right here, for a class...", partial(_open_here, session))
        )

    async def fetch() -> list[Choice]:
        games = (await session.request(commands.Games())).games
        live = [
            game for game in games if game.match and (game.match.phase != "over" or game.match.open)
        ]
        live.sort(key=lambda game: not (game.match and game.match.open))
        return [*fixed, *map(entering, live)]

    model.dialog = Picker("Matches: the team with the most live cells wins", fixed, fetch=fetch)


def join_here(session: Session) -> None:
    if team := session.model.match.team:
        raise UsageError(f"You play for {team.name} already")
    session.send(commands.Enlist())


def invite(session: Session) -> None:
    model = session.model

    def copy(text: str) -> None:
        session.terminal.copy(text)
        model.say(f"Copied {text}")

    async def show() -> None:
        urls = [link.url for link in (await session.request(commands.Share())).links]
        command = f"lifeclient --url '{urls[0]}' --name NAME"
        lines = (
            (f"Someone who is on this daemon presses & and picks {model.hello.game}.", ""),
            ("In a new terminal, they run this with a name of their own, and press J:", ""),
            (f"  {command}", command),
            ("In a browser, they open:", ""),
            *((f"  {url}", url) for url in urls),
            ("Other machines reach only a daemon that was started with --host 0.0.0.0.", ""),
        )
        choices = [Choice(line, partial(copy, text or urls[0])) for line, text in lines]
        model.dialog = Picker("How a friend joins: Enter copies", choices, wraps=True)

    session.start(show())


def leave(session: Session) -> None:
    """A seat is kept. One's own match is closed if it would otherwise wait or run for ever."""
    model, here = session.model, session.model.hello.game
    status = model.match.status
    is_match_game = bool(_MATCH_GAME.fullmatch(here))
    if model.match.is_finished and not (model.game_before_match or is_match_game):
        model.put_match_away()
        return
    games = (model.game_before_match, model.hello.own_game, MAIN_GAME)
    back = next((game for game in games if game and game != here), None)
    if not back:
        raise UsageError("The match is on this very board: G goes to another game")
    is_own = is_match_game and model.status.owner == model.hello.name
    is_endless = status and (status.phase == "waiting" or status.kind == "arena")

    async def go() -> None:
        if is_own and is_endless and not (model.has_company or model.match.is_finished):
            await session.request(commands.Abandon())
        await session.switch(back)
        model.say("")

    session.start(go())


LOBBY_ACTIONS = (
    Action(("&",), "Matches: duel the computer or a friend; the ladder", show_matches),
)
