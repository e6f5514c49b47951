"""A progress bar for long work, where a person is watching."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

COMPILING = "lifed is compiling, only this once"


@contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with what is done and the total. Quick work shows nothing."""
    bars: list[Any] = []
    with ExitStack() as stack:

        def report(done: int, total: int) -> None:
            if not sys.stderr.isatty():
                return
            if not bars:
                from tqdm import tqdm  # slow to import, and most work is quick

                bar = tqdm(total=total, unit=f" {unit}", unit_scale=True, delay=0.3, leave=False)
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].n)

        yield report
