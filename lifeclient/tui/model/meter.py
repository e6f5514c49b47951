"""The rate that a game really reaches, and how its population has gone."""

from collections import deque

from lifed.protocol.messages import Frame

_RATE_SECONDS = 2  # measured over about so long
_SPARKS = 12


class RateMeter:
    """Remembers when recent frames came, and their populations."""

    def __init__(self) -> None:
        self._arrivals: deque[tuple[float, int]] = deque()  # time, generation
        self._populations: deque[int] = deque(maxlen=5 * _SPARKS)
        self._generation = -1

    def add(self, frame: Frame, now: float) -> None:
        if frame.generation < self._generation:
            self._populations.clear()
        if not frame.running or frame.generation < self._generation:
            self._arrivals.clear()
        if frame.generation != self._generation:
            self._populations.append(frame.population)
            self._arrivals.append((now, frame.generation))
        while len(self._arrivals) > 2 and self._arrivals[1][0] < now - _RATE_SECONDS:
            self._arrivals.popleft()
        self._generation = frame.generation

    @property
    def rate(self) -> float | None:
        if len(self._arrivals) < 2:
            return None
        (start, first), (end, last) = self._arrivals[0], self._arrivals[-1]
        return (last - first) / (end - start) if end > start else None

    def sparkline(self, bars: str) -> str:
        if len(self._populations) < 2:
            return ""
        every = -(-len(self._populations) // _SPARKS)
        shown = list(self._populations)[::-every][::-1]
        low, spread = min(shown), max(shown) - min(shown) or 1
        return "".join(bars[(value - low) * (len(bars) - 1) // spread] for value in shown)
