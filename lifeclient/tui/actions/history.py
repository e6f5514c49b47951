"""Keys for history, and for other games."""

import time
from functools import partial

from lifeclient.shell.reports import entry_line, game_line
from lifeclient.tui.actions import Action, sends
from lifeclient.tui.dialogs import Choice, Picker, Prompt, Question
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.protocol import commands


async def _take_back(session: Session, kind: type[commands.Undo | commands.Redo]) -> None:
    """Names the entry that this person saw, so that five people pressing U undo one Clear."""
    async with session.one_at_a_time:
        undo_targets = session.model.undo_targets
        entry = undo_targets.meant(commands.name_of(kind), time.monotonic())
        try:
            result = await session.request(kind(entry))
        except LifeError as error:
            if error.code != "conflict":
                raise
            undo_targets.catch_up()
            session.model.say("Someone else got there first: press the key again to go further")
        else:
            undo_targets.learn(result.undo, result.redo)


def history(session: Session) -> None:
    def restore(entry: int) -> None:
        session.send(commands.Restore(entry), "Going back")

    async def fetch() -> list[Choice]:
        entries = (await session.request(commands.History(1000))).entries
        return [
            Choice(entry_line(entry), partial(restore, entry.entry), key=entry.entry)
            for entry in reversed(entries)
        ]

    picker = session.model.dialog = Picker("History: Enter goes back to just before", fetch=fetch)
    session.start(picker.refresh())


def games(session: Session) -> None:
    model = session.model

    def switch(name: str) -> None:
        session.start(session.switch(name))

    async def fork(name: str) -> None:
        await session.request(commands.Fork(name))
        await session.switch(name)

    def ask_for_fork() -> None:
        model.dialog = Prompt("Name of the copy:", lambda name: session.start(fork(name)))

    def ask_to_delete() -> None:
        label = f"Delete {model.hello.game} and its history for good? (y/n)"
        model.dialog = Question(label, partial(session.send, commands.Delete(model.hello.game)))

    async def fetch() -> list[Choice]:
        listed = (await session.request(commands.Games())).games
        return [
            *(
                Choice(game_line(game), partial(switch, game.name), key=game.name)
                for game in listed
            ),
            Choice("Fork this game...", ask_for_fork),
            Choice("Delete this game...", ask_to_delete),
        ]

    picker = Picker("Games: pick one, or type a new name", otherwise=switch, fetch=fetch)
    model.dialog = picker
    session.start(picker.refresh())


HISTORY_ACTIONS = (
    Action(("u",), "Undo", lambda session: session.start(_take_back(session, commands.Undo))),
    Action(("r",), "Redo", lambda session: session.start(_take_back(session, commands.Redo))),
    Action(("b",), "Back one generation", sends(commands.Rewind(back=1), "Stepping back")),
    Action(("h",), "History", history),
    Action(("g",), "Games: switch, fork, delete", games),
)
