"""A library pattern's cells and facts, beside the list; and any other picture of cells."""

from collections.abc import Callable, Iterable

from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import ConditionalContainer, Container, UIContent, UIControl, Window

from lifeclient.tui.model.dialogs import Picker, Picture
from lifeclient.tui.model.model import Model
from lifeclient.tui.model.viewport import Viewport
from lifeclient.tui.rendering.canvas import Canvas, sample_with_states
from lifeclient.tui.rendering.glyphs import ALIVE
from lifeclient.tui.rendering.styles import CHARS, Appearance
from lifeclient.tui.rendering.thumbnails import lines_of
from lifed.base.geometry import Cell, Region
from lifed.base.text import counted
from lifed.protocol.messages import Inspected, Listing


def _listing(model: Model) -> Listing | None:
    choice = model.dialog.chosen if isinstance(model.dialog, Picker) else None
    return choice and choice.listing


def _preview_rows(
    cells: Iterable[tuple[Cell, int]],
    region: Region,
    palette: tuple[str, ...],
    appearance: Appearance,
    room: Viewport,
) -> list[StyleAndTextTuples]:
    zooms = [zoom for zoom in appearance.zooms if zoom[0] is not CHARS]
    viewport = room.fitted(region, zooms)
    canvas = Canvas(viewport.region, viewport.scale)
    canvas.paint(cells, ALIVE)
    return lines_of(canvas, viewport.style, appearance, palette)


class _Preview(UIControl):
    """The facts and cells of the pattern that is chosen in the library."""

    def __init__(self, model: Model) -> None:
        self._model = model

    def create_content(self, width: int, height: int) -> UIContent:
        listing, appearance = _listing(self._model), self._model.appearance
        assert listing
        pattern = self._model.patterns.get(listing.key, "")
        finder = listing.discoverer
        facts = [
            ", ".join(fact for fact in listing.facts if fact != finder),
            finder and f"Discoverer: {finder}",
        ]
        if isinstance(pattern, Inspected):
            size = f"{pattern.rows}x{pattern.cols}, {counted(len(pattern.cells), 'cell')}"
            notes = [
                note
                for note in pattern.comments
                if note != finder and note.partition(":")[0] not in ("kind", "period", "speed")
            ]
            facts += [f"{size}, {pattern.rule}" if pattern.rule else size, *notes[:3]]
        else:
            facts.append(pattern)
        lines: list[StyleAndTextTuples] = [[("bold", appearance.shown(f" {listing.name}"))]]
        lines += [[("", appearance.shown(f" {fact}"))] for fact in facts if fact]
        if isinstance(pattern, Inspected) and height > len(lines) and width:
            cells = sample_with_states(pattern.cells, pattern.states)
            region, room = (
                Region(0, 0, pattern.rows, pattern.cols),
                Viewport(height - len(lines), width),
            )
            lines += _preview_rows(cells, region, pattern.palette, appearance, room)
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)


class _Picture(UIControl):
    """A picture under its title."""

    def __init__(self, model: Model, picture: Callable[[], Picture]) -> None:
        self._model, self._picture = model, picture

    def create_content(self, width: int, height: int) -> UIContent:
        title, cells = self._picture()
        lines: list[StyleAndTextTuples] = [[("bold", title.center(width))]]
        if cells and height > 1 and width:
            rows, cols = zip(*cells, strict=True)
            region = Region.between(min(rows), min(cols), max(rows) + 1, max(cols) + 1)
            live, room = sample_with_states(cells, None), Viewport(height - 1, width)
            lines += _preview_rows(live, region, (), self._model.appearance, room)
        return UIContent(lines.__getitem__, len(lines), show_cursor=False)


def picture_window(model: Model, picture: Callable[[], Picture]) -> Window:
    return Window(_Picture(model, picture))


def preview_pane(model: Model) -> Container:
    return ConditionalContainer(Window(_Preview(model)), Condition(lambda: bool(_listing(model))))
