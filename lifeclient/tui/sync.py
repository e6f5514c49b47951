"""Requests that keep the daemon and the screen in step.

Each task asks what the model wants now, and sends a request whenever that has changed.
It has one request under way at most, so holding a key down never queues them up.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from msgspec.structs import replace

from lifeclient.client import RETRY_SECONDS, WINDOW, Client
from lifeclient.connecting import Disconnected
from lifeclient.tui import match_sync
from lifeclient.tui.model.dialogs import Picker
from lifeclient.tui.model.model import Model
from lifeclient.tui.model.questions import Landing, landing
from lifeclient.tui.model.wall import Wall
from lifed.base.errors import LifeError
from lifed.base.geometry import PLANE, Cell
from lifed.protocol import commands

WantT = TypeVar("WantT")

MENU_PATTERNS = ("pattern1", "pattern2", "pattern3", "u")
_FRAMES_A_SECOND = 72  # a little over a screen's 60, so that no refresh goes without
_WATCH_SECONDS = 0.015  # the least pause between two requests
_POINT_SECONDS = 0.05
_EXPLAIN_SECONDS = 0.05
_FOLLOW_SECONDS = 0.2
_REFRESH_SECONDS = 0.5  # for an open list of people or edits
_WALL_SECONDS = 0.5
_COUNTDOWN_SECONDS = 0.25
_MATCH_SECONDS = 0.02  # for a forecast or a replay
_REST_SECONDS = 0.08  # for which a piece lies still before its landing is tried
_LANDING_SECONDS = 1  # the most that the daemon spends on that


class Sync:
    """Runs the tasks that tell the daemon of the view and the cursor, and fetch what is shown."""

    def __init__(self, model: Model, redraw: Callable[[], None]) -> None:
        self._model = model
        self._redraw = redraw
        self._drawn = asyncio.Event()
        self._trying: tuple[Landing, asyncio.Task[None]] | None = None

    def drawn(self) -> None:
        """Whatever changes the model also redraws it, so this is when to look again."""
        self._drawn.set()
        if self._trying and self._trying[0] != landing(self._model):
            self.give_way()

    def give_way(self) -> None:
        """Cancel the trial of a landing, since requests are answered in order. It starts again."""
        if self._trying:
            self._trying[1].cancel()
            self._trying = None

    async def run(self, client: Client) -> None:
        model, loads = self._model, self._model.loads
        model.lobby.listing = None  # a new connection does not watch it

        async def explain(want: tuple[Cell, int]) -> None:
            with suppress(LifeError):  # the board may have shrunk meanwhile
                model.explanation = await client.explain(want[0])

        async def preview(key: str) -> None:
            try:
                model.patterns[key] = await client.inspect(key)
            except LifeError as error:
                model.patterns[key] = error.message

        async def follow(_: int) -> None:
            bounds = (await client.status()).bounds
            if bounds and model.camera.following == "pattern":
                model.camera.keep_in_sight(bounds)

        async def find_pattern(_: int) -> None:
            model.receive(await client.status())
            if model.camera.is_endless or not model.status.bounds:
                model.go_home()
            else:
                model.camera.reveal(model.status.bounds)

        async def refresh(_: float) -> None:
            if isinstance(model.dialog, Picker):
                await model.dialog.refresh()

        async def watch_lobby(watch: bool) -> None:
            model.lobby.learn(await client._request(commands.Lobby(watch)))
            if watch:
                await refresh(0)
            else:
                model.lobby.listing = None

        async def fetch_wall(want: tuple[Wall, range, float]) -> None:
            wall = want[0]
            asyncio.get_running_loop().call_later(_WALL_SECONDS, self.drawn)
            for _ in range(2):  # the second time, for every grid
                asked = wall.request()
                if wall.receive(asked, await client._request(asked)):
                    break

        async def redraw_only(_: float) -> None:
            pass

        def seq() -> int:
            return model.frame.seq if model.frame else -1

        self._redraw()
        await self._drawn.wait()  # only then is the screen's size known
        tasks = (
            self._keep(self._watch, client._request, _WATCH_SECONDS),
            self._keep(self._pointing, client._request, _POINT_SECONDS),
            self._keep(self._cell_to_explain, explain, _EXPLAIN_SECONDS),
            self._keep(self._pattern_to_preview, preview),
            self._keep(
                lambda: seq() if model.camera.following == "pattern" else None,
                follow,
                _FOLLOW_SECONDS,
            ),
            self._keep(lambda: model.loads - loads or None, find_pattern),
            self._keep(self._time_while_listing, refresh, _REFRESH_SECONDS),
            self._keep(self._wall_to_fetch, fetch_wall),
            self._keep(self._wants_lobby, watch_lobby),
            self._keep(
                partial(match_sync.daily_wanted, model),
                partial(match_sync.fetch_daily, model, client),
            ),
            self._keep(
                lambda: bool(model.live.status) or None,
                partial(match_sync.find_seat, model, client),
            ),
            self._keep(
                partial(match_sync.trial_wanted, model),
                partial(match_sync.forecast, model, client),
                _MATCH_SECONDS,
            ),
            self._keep(
                partial(match_sync.playback_wanted, model),
                partial(match_sync.play_back, model, client, self._redraw),
                _MATCH_SECONDS,
            ),
            self._keep(self._time_while_unforeseen, partial(self._foresee, client)),
            self._keep(self._time_while_counting, redraw_only, _COUNTDOWN_SECONDS),
        )
        if isinstance(model.dialog, Wall):
            model.dialog.distrust_grids()
        for key in MENU_PATTERNS:
            model.patterns.pop(key, None)  # another daemon may have others
        async with asyncio.TaskGroup() as group:
            for task in tasks:
                group.create_task(task)

    async def _keep(
        self,
        want: Callable[[], WantT | None],
        do: Callable[[WantT], Awaitable[object]],
        pause: float = 0,
    ) -> None:
        done = None
        with suppress(Disconnected):
            while True:
                wanted = want()
                if wanted is None or wanted == done:
                    done = wanted
                    self._drawn.clear()
                    await self._drawn.wait()
                    continue
                done = wanted
                self.give_way()
                try:
                    await do(wanted)
                except LifeError as error:
                    if error.code == "rate_limited":
                        done = None
                        await asyncio.sleep(RETRY_SECONDS)
                        continue
                    self._model.complain(error)
                self._redraw()
                await asyncio.sleep(pause)

    def _time_while_unforeseen(self) -> float | None:
        """It never stays the same, so a trial that gave way is made again."""
        wanted = landing(self._model)
        return time.monotonic() if wanted and wanted != self._model.foreseen[0] else None

    async def _foresee(self, client: Client, _: float) -> None:
        async def ask(wanted: Landing) -> None:
            await asyncio.sleep(_REST_SECONDS)
            question, summary = replace(wanted.question, exactly=True, seconds=_LANDING_SECONDS), ""
            with suppress(LifeError):  # nobody asked, so a refusal is silence
                result = await client._request_patiently(question)
                summary = result.outcomes[0].summary if result.outcomes else ""
            self._model.foreseen = wanted, summary

        if wanted := landing(self._model):
            task = asyncio.create_task(ask(wanted))
            self._trying = wanted, task
            try:
                await asyncio.wait([task])
            finally:
                self.give_way()
            if not task.cancelled():
                task.result()

    def _pointing(self) -> commands.Cursor:
        following = self._model.camera.following
        return commands.Cursor(
            self._model.cursor, following if isinstance(following, int) else None
        )

    def _watch(self) -> commands.Watch:
        viewport = self._model.camera.viewport
        region = viewport.region.overlap(PLANE)
        return commands.Watch(
            top=region.top,
            left=region.left,
            rows=region.rows,
            cols=region.cols,
            scale=viewport.scale,
            fps=_FRAMES_A_SECOND,
            compress=True,
            window=WINDOW,
            people=True,
            states=self._model.has_states,
        )

    def _cell_to_explain(self) -> tuple[Cell, int] | None:
        model = self._model
        if not model.cursor or model.shown_match:
            return None
        return model.cursor, model.frame.seq if model.frame else -1

    def _wants_lobby(self) -> bool | None:
        """It is watched only while it is shown, or while a challenge may be withdrawn."""
        dialog, lobby = self._model.dialog, self._model.lobby
        if lobby.challenges or (isinstance(dialog, Picker) and dialog.shows_lobby):
            return True
        return False if lobby.listing else None

    def _time_while_counting(self) -> float | None:
        now, match = time.monotonic(), self._model.match
        return now if match.seconds_left(now) or match.away_seconds(now) else None

    def _time_while_listing(self) -> float | None:
        """It never stays the same, so a list that can change is fetched again and again."""
        dialog = self._model.dialog
        is_listing = isinstance(dialog, Picker) and dialog.fetch and dialog.choices is not None
        return time.monotonic() if is_listing else None

    def _wall_to_fetch(self) -> tuple[Wall, range, float] | None:
        """It changes at once with the page, and otherwise with the clock."""
        wall = self._model.dialog
        if not (isinstance(wall, Wall) and wall.down):
            return None
        return wall, wall.page, time.monotonic() // _WALL_SECONDS

    def _pattern_to_preview(self) -> str | None:
        dialog = self._model.dialog
        choice = dialog.chosen if isinstance(dialog, Picker) else None
        wanted = [*MENU_PATTERNS, *([choice.listing.key] if choice and choice.listing else [])]
        return next((key for key in wanted if key not in self._model.patterns), None)
