"""The piece in hand: turning it, timing it, and how it lands."""

from functools import partial

from msgspec.structs import replace

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.editing import ghost_of, land_ghost
from lifeclient.tui.actions.opening import inspecting
from lifeclient.tui.model.drawing import Ghost
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.console.arguments import UsageError
from lifed.protocol import commands

_MODES: tuple[commands.PasteMode, ...] = ("or", "xor", "copy")


def rotate(session: Session, quarters: int) -> None:
    model = session.model
    for _ in range(quarters):
        model.ghost = model.ghost and model.ghost.rotated()


def flip(session: Session) -> None:
    model = session.model
    model.ghost = model.ghost and model.ghost.flipped()


def next_mode(session: Session) -> None:
    model = session.model
    model.paste_mode = _MODES[(_MODES.index(model.paste_mode) + 1) % len(_MODES)]


async def posed(session: Session, source: commands.Place) -> Ghost:
    """The ghost of a piece that is advanced, flipped and rotated."""
    found = await session.request(inspecting(source, source.advance), "Advancing the piece")
    if not found.rows:
        raise LifeError("bad_pattern", "the piece would die out")
    return ghost_of(replace(source, flip=None, rotate=0), found).turned_as(source)


def advance(session: Session, generations: int) -> None:
    """The piece keeps its first box, so a glider moves along its lane."""
    model = session.model

    async def fetch(ghost: Ghost, age: int) -> None:
        advanced = await posed(session, replace(ghost.source, advance=age))
        if model.ghost is ghost:
            model.ghost = advanced

    if ghost := model.ghost:
        age = ghost.source.advance + generations
        if age < 0:
            raise UsageError("the piece is as it was picked up")
        session.start_holding_keys(fetch(ghost, age))


TURNING_ACTIONS = (
    Action(("r", ">"), "Rotate it clockwise", partial(rotate, quarters=1)),
    Action(("<",), "Rotate it the other way", partial(rotate, quarters=3)),
    Action(("f",), "Flip it left to right", flip),
)
PIECE_ACTIONS = (
    Action(("enter", "c-j", "space"), "Land it", land_ghost, "place"),
    *TURNING_ACTIONS,
    Action((",", "c-@"), "Advance it alone, by one generation", partial(advance, generations=1)),
    Action(("backspace",), "Take it back one generation", partial(advance, generations=-1)),
    Action(("m",), "Paste mode: or adds, xor toggles, copy overwrites its box", next_mode),
)
