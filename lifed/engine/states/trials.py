"""Many trials of one board at once, under Immigration or QuadLife.

A *trial* adds a few cells to the board, runs it, and counts each colour.
"""

from collections.abc import Callable

from lifed.base.compiling import Compiler
from lifed.engine import stand_ins
from lifed.engine.cells import States
from lifed.engine.stand_ins import Integers


def counts_after(
    states: States,
    colours: int,
    wraps: bool,
    cells: Integers,
    added: Integers,
    generations: int,
    runs: int = 1,
) -> Integers:
    """For each trial, how many cells each of the 2 or 4 colours has, summed over so many runs.

    `cells[trial, place]` is a row and a column, and `added[place]` is the state to put there. A
    cell is passed over if it is off the board, or live, as an earlier place may have made it.
    """
    return _engine()(states, colours, wraps, cells, added, generations, runs)[0]


def states_after(
    states: States, colours: int, wraps: bool, cells: Integers, added: Integers, generations: int
) -> States:
    """The board that one trial leaves."""
    return _engine()(states, colours, wraps, cells[None], added, generations, 1)[1]()


def _engine() -> Callable[..., tuple[Integers, Callable[[], States]]]:
    if Compiler.current.wants_stand_in("trials"):
        return stand_ins.tried
    from lifed.engine.states.by_trials import tried  # numba loads when it is needed

    return tried
