"""Everything that the interface knows. No terminal and no network."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from lifeclient.tui.looks import HALF, Looks
from lifeclient.tui.viewport import Viewport
from lifed.protocol.geometry import PLANE, Region
from lifed.protocol.messages import Frame, Notice, Status
from lifed.protocol.text import plain


class Completing(Enum):
    NOTHING = auto()
    FILES = auto()


@dataclass(frozen=True)
class Prompt:
    """Asks for a line. An empty line or Escape ends it."""

    label: str
    accept: Callable[[str], None]
    completing: Completing = Completing.NOTHING
    repeats: bool = False


@dataclass(frozen=True)
class Question:
    """Asks for yes or no."""

    label: str
    accept: Callable[[], None]


@dataclass
class Model:
    looks: Looks
    status: Status
    game: str = "main"
    connected: bool = True
    frame: Frame | None = None
    viewport: Viewport = field(default_factory=Viewport)
    pattern_names: dict[str, str] = field(default_factory=dict)  # by menu key
    dialog: Prompt | Question | None = None
    message: str = ""
    is_error: bool = False

    @property
    def board(self) -> Region:
        rows, cols = self.status.rows, self.status.cols
        return Region(0, 0, rows, cols) if rows and cols else PLANE

    def say(self, message: object, is_error: bool = False) -> None:
        self.message, self.is_error = plain(str(message)), is_error

    def receive(self, notice: Notice | Status) -> None:
        if isinstance(notice, Frame):
            self.frame = notice
        elif isinstance(notice, Status):
            board, self.status = self.board, notice
            if board != self.board:
                self.fit()

    def resize(self, height: int, width: int) -> None:
        if (height, width) != (self.viewport.height, self.viewport.width):
            self.viewport = replace(self.viewport, height=height, width=width)
            self.fit()

    def pan(self, down: int, across: int) -> None:
        self.viewport = self.viewport.panned(down, across).kept_on(self.board)

    def fit(self) -> None:
        """Show the whole board, or on the plane all the live cells."""
        wanted = self.status.bounds or Region(0, 0, 1, 1) if self.board is PLANE else self.board
        choices = [replace(self.viewport, style=style, scale=1) for style in self.looks.styles]
        chosen = next((choice for choice in choices if choice.can_hold(wanted)), None)
        if self.looks.style or not chosen:
            chosen = replace(self.viewport, style=self.looks.style or HALF, scale=1)
        while self.board is PLANE and not chosen.can_hold(wanted) and chosen.scale < 2**46:
            chosen = replace(chosen, scale=2 * chosen.scale)
        self.viewport = replace(chosen, top=0, left=0).kept_on(wanted)
