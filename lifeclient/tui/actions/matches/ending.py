"""Pausing and abandoning a match, and what can be done with one that is over."""

import os
from functools import partial

from lifeclient.tui.model.dialogs import Completing, Prompt, Question
from lifeclient.tui.model.match import Playback
from lifeclient.tui.model.model import Model
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError
from lifed.console.files import user_path
from lifed.protocol import commands
from lifed.protocol.messages import Role


def _check_host(model: Model, deed: str) -> None:
    if model.hello.role is not Role.HOST:
        raise UsageError(f"Only a host can {deed} a match")


def pause(session: Session) -> None:
    _check_host(session.model, "pause")
    status = session.model.match.status
    session.send(commands.Play() if status and status.paused else commands.Stop())


def abandon(session: Session) -> None:
    _check_host(session.model, "abandon")
    label = "End the match for everyone, with no winner? (y/n)"
    session.model.dialog = Question(label, partial(session.send, commands.Abandon()))


def _replay(model: Model) -> Playback:
    match = model.match
    if not match.status or match.status.replay is None:
        raise UsageError("No match has finished here yet")
    last = match.status.replay
    match.playback = match.playback or Playback(last, last, is_playing=False)
    return match.playback


def scrub(session: Session, generations: int) -> None:
    replay = _replay(session.model)
    replay.is_playing = False
    replay.generation = max(0, min(replay.generation + generations, replay.last))


def play_replay(session: Session) -> None:
    replay = _replay(session.model)
    if replay.generation == replay.last:
        replay.generation, replay.is_playing = 0, True
    else:
        replay.is_playing = not replay.is_playing


def rematch(session: Session) -> None:
    if not session.model.match.is_finished:
        raise UsageError("The arena's next match begins by itself")
    session.send(commands.Rematch())


def fork(session: Session) -> None:
    """The copy is an ordinary board, at the generation that is shown."""
    model, replay = session.model, session.model.match.playback
    if replay:
        replay.is_playing = False

    async def copy(name: str) -> None:
        await session.request(commands.Fork(name))
        if replay and replay.generation < replay.last:
            async with session.visit(name) as client:
                await client.rewind(replay.generation)
        model.plain_games.add(name)
        await session.switch(name)

    model.dialog = Prompt("Name of the copy:", lambda name: session.start(copy(name)))


def save_gif(session: Session) -> None:
    model = session.model

    async def record(path: str) -> None:
        printed = await session.run_outside(["record", "--match", "--", path], "Saving the GIF")
        model.say(printed.strip())

    def accept(name: str) -> None:
        path = str(user_path(name if name.lower().endswith(".gif") else f"{name}.gif"))
        if os.path.isfile(path):  # noqa: PTH113 - pathlib's raises for a name that is too long
            label = f"{path} exists. Overwrite it? (y/n)"
            model.dialog = Question(label, lambda: session.start(record(path)))
        else:
            session.start(record(path))

    model.dialog = Prompt("Save the match as a GIF, to file:", accept, Completing.FILES)
