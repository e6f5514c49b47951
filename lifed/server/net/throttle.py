"""A limit on commands a second."""


class Throttle:
    """One connection's allowance of commands, which holds at most one second's worth."""

    def __init__(self, a_second: int, now: float) -> None:
        self.a_second = a_second
        self._allowance = float(a_second)
        self._then = now

    def allows(self, now: float) -> bool:
        earned = (now - self._then) * self.a_second
        self._allowance, self._then = min(self.a_second, self._allowance + earned), now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True
