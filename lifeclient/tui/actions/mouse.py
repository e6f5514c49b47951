"""The mouse on the board."""

from enum import Enum, auto
from itertools import product

from lifeclient.tui.actions.editing import land_ghost, send_stroke
from lifeclient.tui.model.drawing import Stroke, line_between
from lifeclient.tui.session import Session

Place = tuple[int, int]  # line and column


class Tool(Enum):
    """What a drag does."""

    DRAW = auto()
    ERASE = auto()
    SELECT = auto()
    PAN = auto()


class Mouse:
    """Turns presses, drags and the wheel into edits and moves, and remembers the drag under way."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._model = session.model
        self._tool: Tool | None = None
        self._place: Place = (0, 0)
        self._stroke: Stroke | None = None

    def press(self, place: Place, tool: Tool) -> None:
        self.release()
        model, viewport = self._model, self._model.camera.viewport
        model.say("")
        if tool is Tool.DRAW and model.ghost:
            model.point_at(viewport.cell_at(*place))
            land_ghost(self._session)
            return
        if tool is Tool.DRAW and model.anchor:
            tool = Tool.SELECT
        if tool in (Tool.DRAW, Tool.ERASE) and viewport.scale > 1:
            tool = Tool.PAN
        if tool is Tool.SELECT:
            model.anchor = model.point_at(viewport.cell_at(*place))
        elif tool is not Tool.PAN:
            self._stroke = Stroke(model.drawing_state if tool is Tool.DRAW else 0)
            model.strokes.append(self._stroke)
        self._tool, self._place = tool, place
        self.drag(place)

    def drag(self, place: Place) -> None:
        model, viewport = self._model, self._model.camera.viewport
        start, end = viewport.cell_at(*self._place), viewport.cell_at(*place)
        rows, cols = viewport.glyph
        self._place = place
        if self._tool is Tool.PAN:
            model.camera.pan((start[0] - end[0]) // rows, (start[1] - end[1]) // cols)
        elif self._tool is Tool.SELECT and model.anchor:
            # The whole glyph under the mouse is taken in.
            row, col = end
            model.cursor = model.board.nearest(
                (
                    row + rows - 1 if row >= model.anchor[0] else row,
                    col + cols - 1 if col >= model.anchor[1] else col,
                )
            )
        elif self._stroke:
            # The mouse cannot point within a glyph, so erasing takes all of each.
            brush = [(0, 0)] if self._stroke.state else list(product(range(rows), range(cols)))
            line = line_between(start, end)
            cells = ((row + down, col + across) for row, col in line for down, across in brush)
            self._stroke.cells.update(filter(model.board.holds, cells))
            model.cursor = model.board.nearest(end)

    def release(self) -> None:
        if self._stroke not in self._model.strokes:  # it was begun on another game
            self._stroke = None
        if self._stroke and self._stroke.cells:
            send_stroke(self._session, self._stroke)
        elif self._stroke:
            self._model.strokes.remove(self._stroke)
        self._tool = self._stroke = None

    def hover(self, place: Place) -> bool:
        """Whether anything changed. A button let go outside the board is noticed here."""
        was_down = self._tool is not None
        self.release()
        if self._model.ghost:
            self._model.point_at(self._model.camera.viewport.cell_at(*place))
        return was_down or bool(self._model.ghost)

    def wheel(self, place: Place, outwards: int) -> None:
        camera = self._model.camera
        camera.zoom(outwards, camera.viewport.cell_at(*place))
