"""Moving one viewer's view over the board."""

from dataclasses import dataclass, field, replace
from typing import Literal

from lifeclient.tui.model.viewport import Viewport
from lifeclient.tui.rendering.styles import HALF, Appearance
from lifed.base.geometry import PLANE, Cell, Region
from lifed.base.limits import MAX_COL, MAX_ROW


@dataclass
class Camera:
    """Holds the viewport, and keeps it on the board as it is panned, zoomed and resized."""

    appearance: Appearance
    board: Region = PLANE
    viewport: Viewport = field(default_factory=Viewport)
    following: Literal["pattern"] | int | None = None  # or a person's id
    _home: Region | None = None  # what it shows until someone moves it

    @property
    def is_endless(self) -> bool:
        """Whether the board is the plane or a tube."""
        return self.board.rows == PLANE.rows or self.board.cols == PLANE.cols

    def go_home(self, board: Region, bounds: Region | None) -> None:
        """Show the whole board, or along an endless side the live cells."""
        self.board = board
        cells = bounds or Region(0, 0, MAX_ROW, MAX_COL)
        down = cells if board.rows == PLANE.rows else board
        across = cells if board.cols == PLANE.cols else board
        self._home = Region(down.top, across.left, down.rows, across.cols)
        self._frame_home()

    def resize(self, height: int, width: int) -> None:
        if (height, width) != (self.viewport.height, self.viewport.width):
            self._show(replace(self.viewport, height=height, width=width))
            self._frame_home()

    def pan(self, down: int, across: int) -> None:
        self._take(self.viewport.panned(down, across))

    def zoom(self, outwards: int, about: Cell) -> None:
        zooms, viewport = self.appearance.zooms, self.viewport
        if outwards < 0 or not viewport.can_hold(self.board) or viewport.style != zooms[-1][0]:
            index = max(0, min(zooms.index(viewport.zoom) + outwards, len(zooms) - 1))
            self._take(viewport.zoomed(zooms[index], about))

    def fit(self, region: Region) -> None:
        self._home = None
        self._show(self.viewport.fitted(region, self.appearance.zooms))

    def keep_in_sight(self, region: Region) -> None:
        """Follow a pattern, without jumping about at each generation."""
        shown = self.viewport.region
        is_tiny = self.viewport.scale > 1 and shown.area > 64 * max(region.rows, region.cols) ** 2
        if is_tiny or not shown.covers(region):
            spare_rows, spare_cols = region.rows // 4, region.cols // 4
            roomy = Region.between(
                region.top - spare_rows,
                region.left - spare_cols,
                region.bottom + spare_rows,
                region.right + spare_cols,
            )
            zooms = self.appearance.zooms
            closest = zooms.index(self.viewport.zoom) if self.viewport.scale == 1 else 0
            self._home = None
            self._show(self.viewport.fitted(roomy.overlap(self.board), zooms[closest:]))

    def show_cell(self, cell: Cell) -> None:
        if not self.viewport.region.holds(cell):
            self._take(self.viewport.showing(cell))

    def reveal(self, region: Region) -> None:
        if not self.viewport.region.covers(region):
            self._take(self.viewport.centred_on(region))

    def _frame_home(self) -> None:
        if not self._home:
            return
        zooms = self.appearance.zooms
        if self.appearance.style:
            zooms = zooms[zooms.index((self.appearance.style, 1)) :]
        if self.is_endless:
            self._show(self.viewport.fitted(self._home, zooms))
            return
        whole = (
            [(self.appearance.style, 1)]
            if self.appearance.style
            else [*self.appearance.unscaled_zooms, (HALF, 1)]
        )
        self._show(replace(self.viewport.fitted(self._home, whole), top=0, left=0))

    def _take(self, viewport: Viewport) -> None:
        """Show a viewport that the person moved to. That ends any following."""
        if viewport.kept_on(self.board) != self.viewport:
            self._home = self.following = None
            self._show(viewport)

    def _show(self, viewport: Viewport) -> None:
        self.viewport = viewport.kept_on(self.board)
