"""What the menu's keys do."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lifeclient import errands
from lifeclient.arguments import pairs_in
from lifeclient.tui.dialogs import Completing, Prompt, Question
from lifeclient.tui.session import PATTERN_KEYS, Session
from lifed.protocol import commands
from lifed.protocol.errors import LifeError
from lifed.protocol.files import user_path
from lifed.protocol.text import counted


class Action(NamedTuple):
    keys: tuple[str, ...]  # letters work in either case
    label: str
    run: Callable[[Session], None]


def sends(command: commands.Command[Any]) -> Callable[[Session], None]:
    return partial(Session.send, command=command)


def custom(session: Session) -> None:
    def accept(line: str) -> None:
        session.send(commands.Set(pairs_in([line])))

    session.model.dialog = Prompt("Row and column (empty line ends):", accept, repeats=True)


def save(session: Session) -> None:
    async def write(path: Path) -> None:
        result = await session.run_errand(errands.saving(path))
        _report(session, f"Saved {counted(result.population, 'cell')} to {path}", result.warnings)

    def accept(name: str) -> None:
        path = user_path(name)
        if os.path.isfile(path):  # noqa: PTH113 - pathlib's raises for a name that is too long
            label = f"{path} exists. Overwrite it? (y/n)"
            session.model.dialog = Question(label, lambda: session.start(write(path)))
        else:
            session.start(write(path))

    session.model.dialog = Prompt("Save to file:", accept, Completing.FILES)


def load(session: Session) -> None:
    async def read(path: Path, grow: bool = False) -> None:
        try:
            result = await session.run_errand(errands.loading(path, grow))
        except LifeError as error:
            if error.code == "out_of_bounds" and not grow:
                label = "Load it on the unbounded plane instead? (y/n)"
                session.model.dialog = Question(label, lambda: session.start(read(path, True)))
            raise
        session.model.receive(await session.request(commands.Status()))
        session.model.fit()
        _report(
            session, f"Loaded {counted(result.population, 'cell')} from {path}", result.warnings
        )

    session.model.dialog = Prompt(
        "Load file:", lambda name: session.start(read(user_path(name))), Completing.FILES
    )


def _report(session: Session, message: str, warnings: tuple[str, ...]) -> None:
    session.model.say("; ".join((message, *warnings)))


MENU = (
    Action(("i",), "Initial", sends(commands.Place("u", replace=True))),
    Action(("p",), "Play", sends(commands.Play())),
    Action(("s",), "Stop", sends(commands.Stop())),
    Action(("c",), "Clear", sends(commands.Clear())),
    Action(("t",), "Custom", custom),
    Action(("a",), "Save", save),
    Action(("l",), "Load", load),
    Action(("q",), "Quit", lambda session: session.quit()),
    *(Action((key,), "", sends(commands.Place(f"pattern{key}"))) for key in PATTERN_KEYS),
)
