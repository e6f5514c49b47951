"""`lifeclient record`: a live game as a GIF, or its board as a PNG."""

import time
from contextlib import suppress

from msgspec.structs import asdict

from lifeclient.blocking import BlockingClient
from lifeclient.connecting import Disconnected
from lifeclient.shell.arguments import add_fields, command_from
from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, Region
from lifed.base.limits import MAX_COL, MAX_ROW
from lifed.console import images
from lifed.console.arguments import Parser, UsageError, complain
from lifed.console.files import check_writable, user_path
from lifed.console.progress import progress_bar
from lifed.protocol import commands
from lifed.protocol.messages import Result, Status

HELP = "Record the game as a GIF, until it stops; or its board as a PNG."
_FRAMES = 100
_FRAMES_A_SECOND = 25


class Recorded(Result, frozen=True, kw_only=True):
    """The result of `record`."""

    frames: int


class Recording:
    """A `record` command whose words have been checked, and which is ready to run."""

    def __init__(self, words: list[str]) -> None:
        parser = Parser(prog="lifeclient record", description=HELP)
        parser.add_argument("path", metavar="FILE", type=user_path)
        images.add_options(parser, _FRAMES)
        add_fields(parser, commands.View, ())
        values = vars(parser.parse_args(words))
        self.path, self._cell_size, frames = (
            values.pop(name) for name in ("path", "cell_size", "frames")
        )
        if not images.is_image(self.path):
            raise UsageError("a recording is a .gif or a .png")
        check_writable(self.path)
        self._frames = frames if images.is_animation(self.path) else 1
        self._view = command_from(commands.View, values)

    def run(self, client: BlockingClient) -> Recorded:
        """Ctrl-C or a lost daemon keeps what there is."""
        region = self._region(client.status())
        scale = self._view.scale or images.scale_for(region)
        writer = images.ImageWriter(region.scaled_down(scale), self._cell_size, self._frames)
        frames = client.frames(**asdict(region), scale=scale, fps=_FRAMES_A_SECOND)
        last = next(frames)
        writer.add(last.grid, time.monotonic())
        if not last.running and self._frames > 1:
            complain("lifeclient", "waiting for the game to change; Ctrl-C ends the recording")
        with suppress(KeyboardInterrupt, Disconnected), progress_bar("frames") as report:
            while len(writer) < self._frames:
                earlier, last = last, next(frames)
                writer.add(last.grid, time.monotonic())
                report(len(writer), self._frames)
                if earlier.running and not last.running:
                    break
        writer.save(self.path)
        with suppress(Disconnected):
            client.unwatch()
        return Recorded(generation=last.generation, population=last.population, frames=len(writer))

    def _region(self, status: Status) -> Region:
        """What is left out is the board's; on the plane, the live cells' with room to grow."""
        whole = Region(0, 0, status.rows or MAX_ROW, status.cols or MAX_COL)
        if not status.rows and status.bounds:
            whole = status.bounds.grown(
                max(16, status.bounds.rows // 4, status.bounds.cols // 4)
            ).overlap(PLANE)
        region = self._view.region_in(whole) or whole
        if status.rows and not region.overlap(whole).area:
            raise LifeError("out_of_bounds", "that region is off the board")
        return region
