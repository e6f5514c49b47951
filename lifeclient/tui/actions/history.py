"""Keys for history, and for other games."""

import time
from functools import partial

from lifeclient.shell.reports import entry_line, game_line
from lifeclient.tui.actions import Action
from lifeclient.tui.actions.nodes import node_choices
from lifeclient.tui.model.dialogs import Choice, Picker, Prompt, Question
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.protocol import commands


async def _take_back(session: Session, kind: type[commands.Undo | commands.Redo]) -> None:
    """Names the entry that this person saw, so that two who press U at once undo one Clear."""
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


async def _undo(session: Session) -> None:
    async with session.one_at_a_time:
        if not session.model.undo_reverts:
            await _take_back(session, commands.Undo)
            return
        own_edits = session.model.own_edits
        result = await session.request(commands.Revert(fallback=True), "Taking back your edit")
        if result.reverted:
            own_edits.learn_key_revert(result.entry)
            own_edits.to_redo.append(result.entry)
        else:
            own_edits.learn(result.entry, "undo", is_mine=True)


async def _redo(session: Session) -> None:
    async with session.one_at_a_time:
        own_edits = session.model.own_edits
        can_redo = session.model.undo_targets.next_redo is not None
        if own_edits.to_redo and not (own_edits.went_back_last and can_redo):
            revert = own_edits.to_redo[-1]
            result = await session.request(commands.Revert(revert), "Putting back your edit")
            own_edits.learn_key_revert(result.entry)
            own_edits.to_redo = [each for each in own_edits.to_redo if each != revert]
        elif own_edits.went_back_last or not session.model.has_company:
            await _take_back(session, commands.Redo)
        else:
            session.model.say("You have taken nothing back: H goes back for everyone")


def step_back(session: Session) -> None:
    session.send(commands.Rewind(back=session.model.status.stride), "Stepping back")


def reset(session: Session) -> None:
    async def go() -> None:
        generation = (await session.request(commands.Reset(), "Resetting")).generation
        session.model.say(f"Reset to generation {generation:,}, just after the last edit")

    session.start(go())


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
            *node_choices(session, listed),
        ]

    picker = Picker("Games: pick one, or type a new name", otherwise=switch, fetch=fetch)
    model.dialog = picker
    session.start(picker.refresh())


HISTORY_ACTIONS = (
    Action(
        ("u",),
        "Undo; in company, only your own edit",
        lambda session: session.start(_undo(session)),
    ),
    Action(("r",), "Redo", lambda session: session.start(_redo(session))),
    Action(("b",), "Back one generation, or as many as the step size", step_back),
    Action(("c-r", "\\"), "Reset: back to just after the last edit", reset),
    Action(("h",), "History: go back, for everyone", history),
    Action(("g",), "Games: switch, fork, delete", games),
)
