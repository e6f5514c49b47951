"""A limit on how often something may happen."""


class Throttle:
    """An allowance that grows with time. It holds `at_once`, by default one second's worth."""

    def __init__(self, a_second: int, now: float, at_once: int | None = None) -> None:
        self._a_second = a_second
        self._allowance = self._most = float(at_once or a_second)
        self._then = now

    def allows(self, now: float) -> bool:
        earned = (now - self._then) * self._a_second
        self._allowance, self._then = min(self._most, self._allowance + earned), now
        if self._allowance < 1:
            return False
        self._allowance -= 1
        return True
