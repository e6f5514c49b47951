"""From a game's published state to encoded frames. It knows nothing of sockets."""

import zlib
from collections.abc import Callable, Sized
from weakref import WeakValueDictionary

import msgspec

from lifed.base.caching import cached
from lifed.base.geometry import Cell
from lifed.base.limits import TINY_BOARD_BYTES
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.states.board import StateBoard
from lifed.formats.grids import Stencil
from lifed.game.queries import View, render_view
from lifed.game.state import Published
from lifed.protocol.messages import Frame
from lifed.server.workers import BatchQueue

_SMALL_FRAME_BYTES = 2**14
_TINY_VIEW_CELLS = 2**14
_FEW_VIEWS = 4
_CHARACTERS_WITH_STATES = 3  # for each square: one in the grid, and two digits


class _RenderedFrame:
    """One view at one `seq`, rendered, encoded and compressed once."""

    def __init__(
        self,
        published: Published,
        corner: Cell,
        scale: int,
        grid: list[str] | msgspec.Raw,
        states: list[str] | None = None,
    ) -> None:
        self.seq, state = published
        self.json = msgspec.json.encode(
            Frame(
                seq=self.seq,
                generation=state.generation,
                population=state.board.population,
                running=state.running,
                top=corner[0],
                left=corner[1],
                scale=scale,
                grid=grid,  # type: ignore[arg-type]  # the encoder copies a `Raw` as it is
                states=states,
            )
        )

    @cached
    def compressed(self) -> bytes:
        if len(self.json) > _SMALL_FRAME_BYTES:
            return zlib.compress(self.json, 1)
        compressor = zlib.compressobj(3, wbits=12, memLevel=5)  # whose tables stay in the cache
        return compressor.compress(self.json) + compressor.flush()


class ViewRenderer:
    """The `FrameSource` of one view. The event loop calls it; it renders on the game's queue."""

    def __init__(
        self, view: View, published: Callable[[], Published], queue: BatchQueue, others: Sized
    ) -> None:
        self._view = view
        self._others = others  # the game's renderers
        self._published = published
        self._queue = queue
        self._last: _RenderedFrame | None = None
        self._stencil: Stencil | None = None

    @property
    def seq(self) -> int:
        return self._published().seq

    @property
    def size(self) -> int:
        view = self._view
        region = view.region or self._published().state.board.shape.extent
        area = region.scaled_down(view.scale).area if view.scale else region.area
        squares = min(area, view.most_cells)
        return squares * _CHARACTERS_WITH_STATES if view.states else squares

    async def latest(self, compress: bool) -> tuple[int, bytes]:
        board = self._published().state.board
        is_plain = isinstance(board, BoundedBoard) or (
            isinstance(board, StateBoard) and (self._view.scale or 1) == 1
        )
        is_tiny = is_plain and board.nbytes <= TINY_BOARD_BYTES
        if is_tiny and len(self._others) <= _FEW_VIEWS and self.size <= _TINY_VIEW_CELLS:
            return self._render(compress)  # which costs less than a thread's visit
        return await self._queue.run(lambda: self._render(compress))

    def _render(self, compress: bool) -> tuple[int, bytes]:
        published = self._published()
        if not self._last or self._last.seq < published.seq:
            self._last = self._frame_of(published)
        return self._last.seq, self._last.compressed if compress else self._last.json

    def _frame_of(self, published: Published) -> _RenderedFrame:
        board, view = published.state.board, self._view
        if isinstance(board, BoundedBoard) and (view.scale or 1) == 1 and not view.states:
            stencil, region = self._stencil, view.region or board.shape.extent
            if region.area <= min(_TINY_VIEW_CELLS, view.most_cells):
                if not stencil or stencil.shape != board.shape:
                    stencil = self._stencil = Stencil(board.shape, region)
                corner = region.top, region.left
                return _RenderedFrame(published, corner, 1, msgspec.Raw(stencil.drawn(board.words)))
        seen = render_view(published.state, view)
        return _RenderedFrame(published, (seen.top, seen.left), seen.scale, seen.grid, seen.states)


class Renderers:
    """A game's renderers, one for each distinct view in use. The event loop owns it."""

    def __init__(self, published: Callable[[], Published], queue: BatchQueue) -> None:
        self._published = published
        self._queue = queue
        self._by_view: WeakValueDictionary[View, ViewRenderer] = WeakValueDictionary()

    def of(self, view: View) -> ViewRenderer:
        renderer = ViewRenderer(view, self._published, self._queue, self._by_view)
        return self._by_view.setdefault(view, renderer)
