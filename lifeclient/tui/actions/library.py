"""The pattern library."""

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.editing import pick_up
from lifeclient.tui.model.library import Library
from lifeclient.tui.session import Session
from lifed.protocol import commands


def library(session: Session) -> None:
    def take(key: str) -> None:
        pick_up(session, commands.Place(key))

    def show(picker: Library) -> None:
        session.model.dialog = picker

    async def fill() -> None:
        picker.fill((await session.request(commands.Patterns(), "Listing the library")).patterns)

    picker = Library(take, show)
    show(picker)
    session.start_holding_keys(fill())


LIBRARY_ACTIONS = (
    Action(("o",), "Open the library; there, soup:NAME is a search's soup", library),
)
