"""Waiting for the compiler, on the event loop: it holds no thread and no game."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from lifed.base.compiling import LOOK_SECONDS, Compiler, NotReady
from lifed.game.cancellation import CancelToken

ValueT = TypeVar("ValueT")


async def when_compiled(
    attempt: Callable[[], Awaitable[ValueT]],
    meanwhile: Callable[[], None] = lambda: None,
    token: CancelToken | None = None,
    identity: str | None = None,
) -> ValueT:
    """Begin a person's impatient work again until it has all its code, or is withdrawn.

    `meanwhile` is called during a long wait, and may raise to give up.
    """
    awaited: list[NotReady] = []  # they hold their rules' code, of which a replay may need much
    while True:
        try:
            return await attempt()
        except NotReady as error:
            missing = error.with_traceback(None)  # which holds all that the attempt had made
        awaited.append(missing)
        while not Compiler.current.is_done_with(missing, identity):
            if missing.is_long:
                meanwhile()
            await asyncio.sleep(LOOK_SECONDS)
            if token:
                token.check_wanted()
        missing.check()
