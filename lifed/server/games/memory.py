"""The memory of all games' boards. Workers ask for it before they allocate."""

import threading


class Memory:
    """Counts the bytes that each game holds against one limit. Any thread may call it."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._held: dict[str, int] = {}
        self._lock = threading.Lock()

    def reserve(self, game: str, wanted: int) -> int:
        """The most that a game may have now. If that covers `wanted`, it is held for the game."""
        with self._lock:
            own = self._held.get(game, 0)
            left = self._most - sum(self._held.values()) + own
            if own < wanted <= left:
                self._held[game] = wanted
            return left

    def record(self, game: str, held: int) -> None:
        """What a game really has, now that its turn is over."""
        with self._lock:
            if held:
                self._held[game] = held
            else:
                self._held.pop(game, None)
