"""This person's requests that are under way, and what the bottom line says of the slow ones."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lifeclient.client import OnProgress
from lifed.console.progress import COMPILING
from lifed.protocol.messages import Progress

_SLOW_SECONDS = 0.25  # a request that is answered sooner is never shown


@dataclass(eq=False)
class _Activity:
    """One request, and the task that waits for it."""

    doing: str
    task: asyncio.Task[Any]
    is_long: bool  # it was expected to be slow, and has a connection of its own
    is_shown: bool
    can_cancel: bool
    how_far: str = "..."


class Activities:
    """Keeps the requests that are under way. The event loop owns it."""

    def __init__(self) -> None:
        self._under_way: list[_Activity] = []

    @property
    def text(self) -> str:
        """Empty while nothing is slow."""
        shown = [each for each in self._under_way if each.is_shown]
        text = "; ".join(dict.fromkeys(each.doing + each.how_far for each in shown))
        return f"{text}  Escape cancels" if any(each.can_cancel for each in shown) else text

    def is_doing(self, doing: str) -> bool:
        return any(each.doing == doing for each in self._under_way)

    @contextmanager
    def track(
        self, doing: str, redraw: Callable[[], None], is_long: bool, only_reads: bool = False
    ) -> Iterator[OnProgress]:
        """A change that reports no progress cannot be cancelled: it would be made anyway."""
        task = asyncio.current_task()
        assert task
        activity = _Activity(doing, task, is_long, is_long, can_cancel=is_long or only_reads)

        def show() -> None:
            activity.is_shown = True
            redraw()

        def report(progress: Progress) -> None:
            done, total = progress.done, progress.total
            counted = f"{done:,} of {total:,} ({100 * done // max(total, 1)}%)"
            activity.how_far = f": {COMPILING if progress.compiling else counted}"
            activity.can_cancel = True
            redraw()

        timer = asyncio.get_running_loop().call_later(0 if is_long else _SLOW_SECONDS, show)
        self._under_way.append(activity)
        try:
            yield report
        finally:
            timer.cancel()
            self._under_way.remove(activity)
            if activity.is_shown:
                redraw()

    def cancel(self) -> bool:
        """End all that Escape is said to cancel, and tell whether there was any."""
        chosen = [each for each in self._under_way if each.is_shown and each.can_cancel]
        for each in chosen:
            each.task.cancel()
        return bool(chosen)

    def cancel_long(self, doing: str | None = None) -> None:
        """All of them, unless one is named."""
        for each in self._under_way:
            if each.is_long and doing in (None, each.doing):
                each.task.cancel()
