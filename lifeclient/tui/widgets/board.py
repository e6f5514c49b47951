"""The board.

It writes straight to prompt_toolkit's screen: a fragment a cell would take three times as long.
"""

from collections.abc import Callable
from functools import cache
from itertools import chain, count

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition

from lifeclient.tui import canvas
from lifeclient.tui.looks import Looks, Style
from lifeclient.tui.model import Model


@cache
def _chars(style: Style, looks: Looks) -> Callable[[canvas.Key], tuple[Char, ...]]:
    return cache(lambda key: (Char(*canvas.glyph(key, style, looks)),) * style.width)


class BoardWidget(Container):
    def __init__(self, model: Model) -> None:
        self._model = model

    def reset(self) -> None:
        pass

    def get_children(self) -> list[Container]:
        return []

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension()

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        """The board is always at the screen's top left."""
        if write_position.height < 1 or write_position.width < 1:
            return
        model = self._model
        model.resize(write_position.height, write_position.width)
        viewport = model.viewport
        chars = _chars(viewport.style, model.looks)
        rows = canvas.squares(model.frame, viewport)
        for line, keys in enumerate(canvas.keys(rows, viewport.style)):
            screen.data_buffer[line].update(zip(count(), chain.from_iterable(map(chars, keys))))
        self._draw_edge(screen)

    def _draw_edge(self, screen: Screen) -> None:
        """A box around the board, and nothing beyond it."""
        viewport = self._model.viewport
        board = viewport.glyphs_of(self._model.board)
        above, below = board.top - 1, board.bottom
        left, right = board.left * viewport.style.width - 1, board.right * viewport.style.width
        box = ("┌─┐", "│ │", "└─┘") if self._model.looks.unicode else ("+-+", "| |", "+-+")
        for line in range(viewport.height):
            row = screen.data_buffer[line]
            if not above <= line <= below:
                row.clear()
                continue
            west, middle, east = (
                Char(char, "class:faint") for char in box[(line > above) + (line == below)]
            )
            for column in chain(
                range(min(left, viewport.width)), range(max(right, 0), viewport.width)
            ):
                row.pop(column, None)
            if line in (above, below):
                row.update(dict.fromkeys(range(max(left, 0), min(right, viewport.width)), middle))
            for column, char in ((left, west), (right, east)):
                if 0 <= column < viewport.width:
                    row[column] = char
