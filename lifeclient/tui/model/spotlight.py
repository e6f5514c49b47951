"""Going to the game that a host has put before everyone, and coming back."""

from dataclasses import dataclass


@dataclass
class Spotlight:
    """Which game is in the spotlight, and where this person was before it."""

    game: str | None = None
    came_from: str | None = None  # None once they have gone elsewhere of their own accord

    def move(self, game: str | None, here: str) -> str | None:
        """Take in the latest news of it, and tell which game to go to, if any."""
        if game == self.game:
            return None
        self.game = game
        if game:
            self.came_from = self.came_from or here
            return game
        back, self.came_from = self.came_from, None
        return back
