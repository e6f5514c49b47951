"""Suspending the game, with the terminal put back as it was meanwhile. Windows cannot."""

import asyncio
import os
import signal
import sys

from prompt_toolkit.application import run_in_terminal


def suspend_on_signal() -> None:
    """Call it from within the running application."""
    if sys.platform != "win32":
        asyncio.get_running_loop().add_signal_handler(signal.SIGTSTP, suspend, os.getpid())


def suspend(process: int = 0) -> None:
    """Stop one process, or by default the whole group as Ctrl-Z does, until it is continued."""
    if sys.platform != "win32":

        def stop() -> None:
            handler = signal.signal(signal.SIGTSTP, signal.SIG_DFL)
            os.kill(process, signal.SIGTSTP)
            signal.signal(signal.SIGTSTP, handler)

        run_in_terminal(stop)
