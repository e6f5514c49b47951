"""What if the piece in hand landed here, or nearby?"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from lifeclient.tui.model.dialogs import Choice, Picker, Picture
from lifeclient.tui.model.drawing import Ghost
from lifeclient.tui.model.model import Model
from lifed.base.geometry import LIVE
from lifed.protocol import commands
from lifed.protocol.messages import Collision, Outcomes

_MOST_TRIED_CELLS = 2000  # the piece travels with each question


class Landing(NamedTuple):
    """All that the line about a piece depends on. It is shown only while this stays the same."""

    question: commands.Outcomes
    board: object


def outcomes_of(model: Model, ghost: Ghost) -> commands.Outcomes:
    """The question for where the ghost is."""
    source, place = ghost.source, ghost.region_at(model.focus(), model.board)
    shared = set(source.__struct_fields__) & set(commands.Outcomes.__struct_fields__) - {"at"}
    fields = {name: getattr(source, name) for name in shared}
    return commands.Outcomes(**fields, at=(place.top, place.left))


def landing(model: Model) -> Landing | None:
    """None while there is nothing to say. The daemon tries a piece only as `or` would land it."""
    ghost, frame = model.ghost, model.frame
    if not (ghost and frame and frame.population and model.connected and model.may("outcomes")):
        return None
    if frame.running or model.dialog or model.shown_match or model.paste_mode != "or":
        return None
    if len(ghost.cells) > _MOST_TRIED_CELLS:
        return None
    return Landing(outcomes_of(model, ghost), (frame.seq, model.reach))


def foresight(model: Model) -> str:
    asked, summary = model.foreseen
    return summary if summary and asked == landing(model) else ""


def _picture(title: str, grid: list[str]) -> Picture:
    cells = [
        (row, col) for row, line in enumerate(grid) for col, char in enumerate(line) if char == LIVE
    ]
    return Picture(title, cells)


def _makes(collision: Collision, query: str) -> bool:
    made = (each for each in collision.objects if each.made)
    return any(query in f"{each.name or ''} {each.apgcode}".lower() for each in made)


class Collisions(Picker):
    """The nearby outcomes, in the daemon's order. Typing names an object that they must make."""

    def __init__(self, result: Outcomes, take: Callable[[Collision], None]) -> None:
        super().__init__(f"What if: {result.summary}", [], wraps=True)
        self._lines = [
            (
                each,
                Choice(
                    each.summary,
                    partial(take, each),
                    pictures=(_picture("Before", each.before), _picture("After", each.after)),
                ),
            )
            for each in result.outcomes
        ]
        self._only_survivors = True
        self.toggle_survivors()

    def toggle_survivors(self) -> None:
        self._only_survivors, self.index = not self._only_survivors, 0
        shown = "survivors only" if self._only_survivors else "all"
        self.label = f"Enter goes there  Tab: {shown}  Type what it makes:"

    @property
    def matches(self) -> list[Choice]:
        query = self.query.lower().strip()
        return [
            choice
            for each, choice in self._lines
            if (each.survives or not self._only_survivors) and (not query or _makes(each, query))
        ]
