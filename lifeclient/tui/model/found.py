"""Where one kind of object from a census is."""

from dataclasses import dataclass
from functools import reduce

from lifed.base.geometry import Region


@dataclass
class Found:
    """The objects that are marked on the board. The model owns it."""

    name: str
    count: int
    places: list[Region]  # of the first few
    generation: int  # at which they are there
    _visits: int = 0

    @property
    def extent(self) -> Region:
        return reduce(Region.joined, self.places)

    @property
    def text(self) -> str:
        marked = len(self.places)
        share = f"{marked:,}" if marked == self.count else f"{marked:,} of {self.count:,}"
        return f"{self.name}: {share} marked. Tab goes to each, % lists all, Escape"

    def next_place(self) -> Region:
        place = self.places[self._visits % len(self.places)]
        self._visits += 1
        return place
