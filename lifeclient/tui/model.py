"""Everything that the interface knows. No terminal and no network."""

from dataclasses import dataclass, field, replace

from lifeclient.reports import deed
from lifeclient.tui.dialogs import Dialog
from lifeclient.tui.looks import HALF, Looks
from lifeclient.tui.undoing import Undoing
from lifeclient.tui.viewport import Viewport
from lifed.protocol.geometry import PLANE, Region
from lifed.protocol.messages import Event, Frame, Hello, Notice, Status
from lifed.protocol.text import plain


@dataclass
class Model:
    looks: Looks
    status: Status
    game: str = "main"
    connected: bool = True
    frame: Frame | None = None
    viewport: Viewport = field(default_factory=Viewport)
    pattern_names: dict[str, str] = field(default_factory=dict)  # by menu key
    dialog: Dialog | None = None
    name: str = ""
    undoing: Undoing = field(default_factory=Undoing)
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
        elif isinstance(notice, Event):
            self._hear(notice)
        else:
            board, self.status = self.board, notice
            if board != self.board:
                self.fit()

    def enter(self, hello: Hello) -> None:
        """Begin with a game, or begin again after reconnecting."""
        is_another = hello.game != self.game
        self.game, self.name, self.connected, self.frame = hello.game, hello.name, True, None
        self.undoing.learn(hello.status.history.undo, hello.status.history.redo)
        self.receive(hello.status)
        if is_another:
            self.fit()

    def _hear(self, event: Event) -> None:
        is_mine, takes_back = event.who == self.name, event.kind in ("undo", "redo")
        if event.entry is not None:
            self.undoing.learn(event.undo, event.redo, overtaken=takes_back and not is_mine)
        hint = ": R to redo" if event.kind == "undo" else ": U to undo" if event.entry else ""
        if not (self.is_error or (is_mine and self.dialog)):
            self.say(deed(event) + hint)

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
