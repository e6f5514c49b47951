"""The colour and the character of each state, under a rule of more than two.

A palette is made for its own background, which is the colour of state 0. The board is painted in
that colour, so it reads alike in a dark terminal and a light one.
"""

from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple

from lifeclient.tui.rendering.styles import Appearance
from lifed.base.geometry import LIVE
from lifed.console.states import (
    MOST_STATES,
    STATE_CHARACTERS,
    Rgb,
    distance,
    has_states,
    rgb_of,
)

_OTHER_STATE = "#"  # for those past the digits and letters
_LEAST_DISTANCE = 70**2  # from the background, for a state to be seen in 256 colours
_SELECTION: Rgb = (135, 135, 175)
_SIXTEEN: MappingProxyType[str, Rgb] = MappingProxyType(
    {
        "ansiblack": (0, 0, 0),
        "ansired": (205, 0, 0),
        "ansigreen": (0, 205, 0),
        "ansiyellow": (205, 205, 0),
        "ansiblue": (0, 0, 238),
        "ansimagenta": (205, 0, 205),
        "ansicyan": (0, 205, 205),
        "ansigray": (229, 229, 229),
        "ansibrightblack": (127, 127, 127),
        "ansibrightred": (255, 0, 0),
        "ansibrightgreen": (0, 255, 0),
        "ansibrightyellow": (255, 255, 0),
        "ansibrightblue": (92, 92, 255),
        "ansibrightmagenta": (255, 0, 255),
        "ansibrightcyan": (0, 255, 255),
        "ansiwhite": (255, 255, 255),
    }
)


class StateStyles(NamedTuple):
    """How states are drawn. Each field has an entry for all 256, whatever the rule has."""

    colours: tuple[str, ...]
    selected_colours: tuple[str, ...]
    characters: str


@lru_cache(maxsize=64)
def state_styles(palette: tuple[str, ...], appearance: Appearance) -> StateStyles | None:
    """None under a two-state rule, whose cells take the terminal's own colours."""
    if not has_states(palette):
        return None
    background, *others = (rgb_of(palette, state) for state in range(MOST_STATES))
    colours = [background, *(_apart_from(background, colour) for colour in others)]
    selected = [_mixed(colour, _SELECTION, 0.5) for colour in colours]
    first = STATE_CHARACTERS[1] if appearance.live == LIVE else appearance.live
    characters = (appearance.dead + first + STATE_CHARACTERS[2:]).ljust(MOST_STATES, _OTHER_STATE)
    if not appearance.has_16_colours:
        return StateStyles(tuple(map(_hex, colours)), tuple(map(_hex, selected)), characters)
    names = _among_sixteen(colours)
    return StateStyles(names, ("ansibrightblack", *names[1:]), characters)


def _hex(colour: Rgb) -> str:
    return f"#{bytes(colour).hex()}"


def _mixed(colour: Rgb, other: Rgb, share: float) -> Rgb:
    red, green, blue = (
        round(part + (goal - part) * share) for part, goal in zip(colour, other, strict=True)
    )
    return red, green, blue


def _apart_from(background: Rgb, colour: Rgb) -> Rgb:
    if distance(background, colour) >= _LEAST_DISTANCE:
        return colour
    return _mixed(colour, (255, 255, 255) if sum(background) < 384 else (0, 0, 0), 0.3)


def _among_sixteen(colours: list[Rgb]) -> tuple[str, ...]:
    """Each takes the closest that is still free. Only the background's is never taken again."""
    names: list[str] = []
    free = list(_SIXTEEN)
    for colour in colours:
        free = free or [name for name in _SIXTEEN if name != names[0]]
        _, closest = min((distance(_SIXTEEN[name], colour), name) for name in free)
        names.append(closest)
        free.remove(closest)
    return tuple(names)
