"""Undo, redo, rewind and restore: each one only chooses a moment to go to."""

from typing import NamedTuple

from lifed.base.errors import LifeError
from lifed.game.history.journal import Journal, Moment
from lifed.game.history.replay import History
from lifed.game.state import State
from lifed.protocol import commands

GoingBack = commands.Undo | commands.Redo | commands.Rewind | commands.Restore


class Destination(NamedTuple):
    moment: Moment
    summary: str
    undo: int | None  # as in `Entry`
    redo: int | None = None
    steps_back: bool = False


def destination(
    command: GoingBack, state: State, history: History, journal: Journal
) -> Destination:
    past, number = state.past, state.past.last.id + 1
    if isinstance(command, commands.Rewind):
        generation = _generation(command, state.generation)
        moment = history.moment_on_the_way(past, generation)
        steps_back = generation == state.generation - 1
        summary = f"{'stepped back' if steps_back else 'rewound'} to generation {generation:,}"
        return Destination(moment, summary, number, steps_back=steps_back)
    if isinstance(command, commands.Restore):
        entry = history.entry(command.entry, past)
        return Destination(entry.before, f"went back to before entry {entry.id}", number)
    verb = commands.name_of(type(command))
    target = past.last.undo if verb == "undo" else past.last.redo
    if command.entry is not None and command.entry != target:
        raise LifeError(
            "conflict", f"entry {command.entry} is not the next to {verb}: the game has moved on"
        )
    if target is None:
        raise LifeError("not_found", f"there is nothing to {verb}")
    entry = history.entry(target, past)
    earlier = journal.entry(entry.id - 1)
    if verb == "undo":
        return Destination(entry.before, f"undid '{entry.summary}'", earlier.undo, number)
    # What comes back is the edit that was next to undo, if history still reaches it.
    is_kept = earlier.undo is not None and earlier.undo >= past.horizon.entry
    edit = f"'{journal.entry(earlier.undo or 0).summary}'" if is_kept else "an edit"
    return Destination(entry.before, f"redid {edit}", earlier.undo, earlier.redo)


def _generation(command: commands.Rewind, now: int) -> int:
    if (command.generation is None) == (command.back is None):
        raise LifeError("bad_request", "give exactly one of `generation` or `back`")
    generation = now - (command.back or 0) if command.generation is None else command.generation
    if generation > now:
        raise LifeError("not_found", f"generation {generation} is still to come: step to it")
    return generation
