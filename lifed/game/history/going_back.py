"""Undo, redo, rewind, restore and reset: each one only chooses a moment to go to."""

from functools import singledispatch
from typing import Any, NamedTuple

from lifed.base.errors import LifeError
from lifed.game.history.journal import Moment
from lifed.game.history.replay import History
from lifed.game.state import State
from lifed.protocol import commands


class Destination(NamedTuple):
    """The moment to go to, and the fields of the entry that will record it."""

    moment: Moment
    summary: str
    undo: int | None  # as in `Entry`
    redo: int | None = None
    steps_back: bool = False


@singledispatch
def destination(command: commands.Command[Any], state: State, history: History) -> Destination:
    raise NotImplementedError(command)


@destination.register
def _rewind(command: commands.Rewind, state: State, history: History) -> Destination:
    generation = _generation(command, state.generation)
    if generation > state.generation:
        ahead = history.moment_ahead(state.past, generation) if command.forward else None
        if ahead is None:
            raise LifeError("not_found", f"generation {generation} is still to come: step to it")
        summary = f"went forward again to generation {generation:,}"
        return Destination(ahead, summary, state.past.last.id + 1)
    moment = history.moment_on_the_way(state.past, generation)
    steps_back = generation == state.generation - 1
    summary = f"{'stepped back' if steps_back else 'rewound'} to generation {generation:,}"
    return Destination(moment, summary, state.past.last.id + 1, steps_back=steps_back)


@destination.register
def _restore(command: commands.Restore, state: State, history: History) -> Destination:
    entry = history.entry(command.entry, state.past)
    summary = f"went back to before entry {entry.id}"
    return Destination(entry.before, summary, state.past.last.id + 1)


@destination.register
def _undo(command: commands.Undo, state: State, history: History) -> Destination:
    past = state.past
    edit = history.entry(_next_to("undo", past.last.undo, command.entry), past)
    earlier = history.entry_before(edit)
    return Destination(edit.before, f"undid '{edit.summary}'", earlier.undo, past.last.id + 1)


@destination.register
def _redo(command: commands.Redo, state: State, history: History) -> Destination:
    past = state.past
    undo = history.entry(_next_to("redo", past.last.redo, command.entry), past)
    earlier = history.entry_before(undo)
    summary = "redid an edit"
    if earlier.undo is not None and earlier.undo > past.horizon.entry:
        summary = f"redid '{history.entry(earlier.undo, past).summary}'"
    return Destination(undo.before, summary, earlier.undo, earlier.redo)


@destination.register
def _reset(command: commands.Reset, state: State, history: History) -> Destination:
    """`undo` then takes back the edit, as it would have before the run."""
    edit = history.last_edit(state.past)
    summary = f"reset to generation {edit.start:,}"
    return Destination(Moment(edit.id, edit.start), summary, edit.undo, state.past.last.redo)


def _next_to(verb: str, number: int | None, expected: int | None) -> int:
    """The entry that is next to undo or redo, provided that the sender expects no other."""
    if expected is not None and expected != number:
        raise LifeError(
            "conflict", f"entry {expected} is not the next to {verb}: the game has moved on"
        )
    if number is None:
        raise LifeError("not_found", f"there is nothing to {verb}")
    return number


def _generation(command: commands.Rewind, now: int) -> int:
    if (command.generation is None) == (command.back is None):
        raise LifeError("bad_request", "give exactly one of `generation` or `back`")
    return now - (command.back or 0) if command.generation is None else command.generation
