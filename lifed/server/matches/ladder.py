"""People's ratings."""

from lifed.game.matches.match import DuelResult
from lifed.protocol.messages import Rating


class Ladder:
    """The event loop owns it."""

    @property
    def people(self) -> list[Rating]:
        """The best first."""
        return []

    async def record(self, result: DuelResult) -> None:
        """It is on disk when this returns. A duel that was recorded before changes nothing."""
