"""Getting a person to play: a seek, a challenge, or an invitation to this match."""

import asyncio
from contextlib import suppress
from functools import partial

from lifeclient.connecting import Disconnected
from lifeclient.shell.reports import as_text
from lifeclient.tui.actions.matches import going
from lifeclient.tui.model.dialogs import Choice, Picker, caption
from lifeclient.tui.model.lobby import Seek
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import Progress

_RETRY_SECONDS = 0.5


def seek(session: Session) -> None:
    if session.model.is_awaited:
        raise UsageError("Your opponent is waiting: finish this match first")
    going.meet_people(session, partial(_seek, session))


async def _seek(session: Session) -> None:
    """It waits in a lasting game, where it keeps no match's game alive and no seat warm."""
    model, task = session.model, asyncio.current_task()
    assert task
    model.lobby.stop_seeking()
    own = model.lobby.seek = Seek(task)

    def report(waited: Progress) -> None:
        own.seconds, own.is_long = waited.done, own.is_long or waited.done >= waited.total
        session.terminal.redraw()

    found = None
    try:
        while not (found and model.connected):
            game = model.ways_back[0] if model.live.status else model.hello.game
            with suppress(Disconnected):
                found = found or await session.request_apart(commands.Seek(), game, report)
            if not (found and model.connected):
                await asyncio.sleep(_RETRY_SECONDS)
    finally:
        if model.lobby.seek is own:
            model.lobby.seek = None
    model.dialog = None
    await going.go_to_match(session, found.game)


def challenge(session: Session, command: commands.Challenge) -> None:
    """To challenge someone who has challenged this person is to accept."""

    async def make() -> None:
        made = await session.request(command, "Making the challenge")
        session.model.lobby.link = made.url
        await going.join(session, made.game)
        session.model.say("; ".join(made.warnings))  # in the place of those for a seat

    going.unless_awaited(session, partial(going.meet_people, session, make))


def go_to_challenge(session: Session) -> None:
    if not (waiting := session.model.challenge_elsewhere):
        raise UsageError("Nobody has challenged you: & finds an opponent")
    going.visit(session, waiting[0])


def decline(session: Session) -> None:
    async def go() -> None:
        await session.request(commands.Resign())
        going.leave(session)

    session.start(go())


def invite(session: Session) -> None:
    model = session.model

    def copy(text: str) -> None:
        session.terminal.copy(text)
        model.say(f"Copied {text}")

    def show_code(url: str, lines: list[str]) -> None:
        code = [caption(line, "fg:#ffffff bg:#000000") for line in lines]
        choices = [Choice("Copy the link", partial(copy, url)), *code]
        model.dialog = Picker("The link's QR code", choices, is_tall=True)

    async def show() -> None:
        shared = await session.request(commands.Share())
        urls = [link.url for link in shared.links]
        code = [line for line in as_text(shared).splitlines() if line not in urls]
        link = model.lobby.link
        if model.is_challenger and model.hello.game in link and link not in urls:
            urls, code = [link], []  # what this person may share lets nobody play
        command = f"lifeclient --url '{urls[0]}' --name NAME"
        notes = shared.warnings or [
            "Other machines reach only a daemon that was started with --host 0.0.0.0."
        ]
        choices = [
            caption("In a browser, they open:", ""),
            *(Choice(f"  {url}", partial(copy, url)) for url in urls),
            caption("In a terminal, they run this with a name of their own:", ""),
            Choice(f"  {command}", partial(copy, command)),
            *[Choice("Show the QR code", partial(show_code, urls[0], code))] * bool(code),
            *map(caption, notes),
        ]
        if model.hello.own_game and "token=" not in urls[0]:  # so it lets no stranger in
            choices[2:4] = [caption(f"In a terminal, they press G and type {model.hello.game}", "")]
            if model.status.locked:
                choices.append(caption("A locked board is private: `:lock --no-locked` opens it."))
        model.dialog = Picker("How a friend joins: Enter copies", choices, index=1, wraps=True)

    session.start(show())
