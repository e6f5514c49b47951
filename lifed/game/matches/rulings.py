"""What the daemon itself tells a match. No client can send these commands.

Each names the `Match.stage` that it was meant for, and does nothing if that has passed.
"""

from lifed.base.geometry import Cell
from lifed.protocol.commands import Command
from lifed.protocol.messages import Phase, Result

Stage = tuple[str, int, Phase]


class Proceed(Command[Result], frozen=True):
    """The time is up: a duel's moves appear, or an arena's next match begins."""

    stage: Stage


class Computed(Command[Result], frozen=True):
    """The computer has chosen a team's move."""

    stage: Stage
    team: int
    cells: tuple[Cell, ...]


class Rated(Command[Result], frozen=True):
    """The ladder has this duel on disk, so the game need not keep it."""

    id: str
