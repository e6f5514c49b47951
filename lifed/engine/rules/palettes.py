"""The colours of states, for rules that name none."""

import colorsys
from collections.abc import Iterable, Sequence

TWO_STATES = ("#000000", "#ffffff")

# Colours of middling lightness, which show on black and on white. The first four are those of
# teams, and people who are colour-blind tell them apart.
_FIRST_COLOURS = ("#0a7fd4", "#e69f00", "#00a08a", "#c2185b", "#9467d8", "#8a8a8a", "#7aa800")
_GOLDEN_TURN = 0.381966  # Hues that are this far apart take longest to come near each other.


def hex_colour(parts: Iterable[float]) -> str:
    """The `#rrggbb` of a red, a green and a blue from 0 to 255."""
    return "#" + "".join(f"{round(part):02x}" for part in parts)


def gradient(first: Sequence[int], last: Sequence[int], count: int) -> list[str]:
    """So many colours, evenly spaced from the first to the last."""
    ends = list(zip(first, last, strict=True))
    shares = (place / max(1, count - 1) for place in range(count))
    return [hex_colour(start + (end - start) * share for start, end in ends) for share in shares]


def distinct(states: int) -> tuple[str, ...]:
    """A different colour for each state, to be seen on a dark background and on a light one."""
    colours = [TWO_STATES[0], *_FIRST_COLOURS]
    for state in range(len(colours), states):
        lightness = (0.36, 0.45, 0.54)[state % 3]
        parts = colorsys.hls_to_rgb(state * _GOLDEN_TURN % 1, lightness, 0.55)
        colours.append(hex_colour(255 * part for part in parts))
    return tuple(colours[:states])


def fading(states: int) -> tuple[str, ...]:
    """Yellow for state 1, and then ever darker reds for the states of a dying cell."""
    if states == 2:
        return TWO_STATES
    parts = [place / (states - 2) for place in range(states - 1)]
    colours = (f"#{255 - round(95 * part):02x}{round(230 * (1 - part)):02x}30" for part in parts)
    return (TWO_STATES[0], *colours)
