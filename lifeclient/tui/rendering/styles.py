"""The ways to draw cells, and which of them this terminal can show."""

import locale
import os
from dataclasses import dataclass
from typing import NamedTuple, Self

from lifed.base.geometry import DEAD, LIVE
from lifed.base.text import plain


class Style(NamedTuple):
    """A *glyph* is `width` characters that show `down` by `across` squares of a grid."""

    name: str
    down: int
    across: int
    width: int


Zoom = tuple[Style, int]  # and the scale

BLOCKS = Style("blocks", 1, 1, 2)
CHARS = Style("chars", 1, 1, 1)
HALF = Style("half", 2, 1, 1)
BRAILLE = Style("braille", 4, 2, 1)
_LARGEST_FIRST = (BLOCKS, CHARS, HALF, BRAILLE)


@dataclass(frozen=True)
class Appearance:
    """How this person chose to see cells, and what their terminal can show."""

    style: Style | None = None  # None: the largest that shows the whole board
    live: str = LIVE
    dead: str = DEAD
    unicode: bool = True
    colour: bool = True
    has_16_colours: bool = False  # and no more

    @classmethod
    def chosen(cls, style_name: str, live: str | None, dead: str | None) -> Self:
        style = next((style for style in _LARGEST_FIRST if style.name == style_name), None)
        unicode = _locale_is_utf8()
        if live or dead:
            style = CHARS
        elif style is BRAILLE and not unicode:
            style = HALF
        return cls(style, live or LIVE, dead or DEAD, unicode, not os.environ.get("NO_COLOR"))

    def shown(self, text: str) -> str:
        """Anyone's text, as this terminal may be sent it."""
        return plain(text) if self.unicode else plain(text).encode("ascii", "replace").decode()

    @property
    def unscaled_zooms(self) -> list[Zoom]:
        return [(style, 1) for style in _LARGEST_FIRST if self.unicode or style is not BRAILLE]

    @property
    def zooms(self) -> list[Zoom]:
        """From the closest to the furthest."""
        smallest = self.unscaled_zooms[-1][0]
        return [*self.unscaled_zooms, *((smallest, 2**power) for power in range(1, 53))]


def _locale_is_utf8() -> bool:
    if os.name == "nt":
        return True
    # Python replaces the C locale with C.UTF-8, so the user's choice shows only in LANG.
    replaced = os.environ.get("LC_CTYPE") == "C.UTF-8" and not os.environ.get("LC_ALL")
    if replaced and os.environ.get("LANG") in {"C", "POSIX"}:
        return False
    return locale.getencoding().lower().replace("-", "") == "utf8"
