"""The pattern library."""

from functools import partial

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.editing import pick_up
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.session import Session
from lifed.protocol import commands


def library(session: Session) -> None:
    def take(key: str) -> None:
        pick_up(session, commands.Place(key))

    async def fill() -> None:
        picker.choices = [
            Choice(f"{each.name:24} {each.kind or each.key}", partial(take, each.key), listing=each)
            for each in (await session.request(commands.Patterns())).patterns
        ]

    picker = session.model.dialog = Picker("Library: Enter picks a pattern up")
    session.start(fill())


LIBRARY_ACTIONS = (Action(("o",), "Open the pattern library", library),)
