"""Waiting for the compiler, on the event loop: it holds no thread and no game."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from lifed.base.compiling import Compiler, NotCompiled, NotReady
from lifed.game.cancellation import CancelToken

ValueT = TypeVar("ValueT")

LOOK_SECONDS = 0.05


async def when_compiled(
    attempt: Callable[[], Awaitable[ValueT]],
    token: CancelToken | None = None,
    meanwhile: Callable[[], None] = lambda: None,
) -> ValueT:
    """Begin impatient work again until it has all its kernels, or is withdrawn.

    `meanwhile` is called while one is being compiled, and may raise to give up.
    """
    while True:
        try:
            return await attempt()
        except NotReady as error:
            missing = error.with_traceback(None)  # which holds all that the attempt had made
        while True:
            if isinstance(missing, NotCompiled):
                meanwhile()
            if token:
                token.check_wanted()
            await asyncio.sleep(LOOK_SECONDS)
            if Compiler.current.is_done_with(missing):
                break
