"""Compiling the rules that clients bring, on one thread that people take in turn.

There is no queue. Whoever waits keeps asking, and a rule is begun when its asker finds the thread
free and has waited longest for a turn. So a request that has been cancelled costs nothing.
"""

import time
from concurrent.futures import Future, ThreadPoolExecutor

from lifed.base.compiling import LOOK_SECONDS, RuleNotCompiled

_GONE_SECONDS = 4 * LOOK_SECONDS  # after which someone who has not asked again loses their place


class RuleCompiler:
    """The event loop owns it."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "lifed-rules")
        self._latest: Future[object] | None = None
        self._asked_at: dict[str | None, float] = {}  # by identity, in the order of their turns

    def is_done_with(self, missing: RuleNotCompiled, identity: str | None) -> bool:
        if missing.making:
            return missing.making.done()
        if missing.is_made():  # for someone else
            return True
        self._asked_at[identity] = now = time.monotonic()
        if self._latest and not self._latest.done():
            return False
        while self._asked_at[first := next(iter(self._asked_at))] < now - _GONE_SECONDS:
            del self._asked_at[first]
        if first == identity:
            del self._asked_at[identity]
            missing.making = self._latest = self._thread.submit(missing.make)
        return False
