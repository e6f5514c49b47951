"""What the interface can be asking."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from typing import NamedTuple, Self

from lifeclient.tui.model.wall import Wall
from lifed.base.geometry import Cell
from lifed.protocol.messages import Listing, best_matches


class Completing(Enum):
    """What Tab completes at a prompt."""

    NOTHING = auto()
    FILES = auto()
    COMMANDS = auto()


@dataclass(frozen=True)
class Prompt:
    """Asks for a line. An empty line or Escape ends it."""

    label: str
    accept: Callable[[str], None]
    completing: Completing = Completing.NOTHING
    repeats: bool = False
    shows_talk: bool = False


@dataclass(frozen=True)
class Question:
    """Asks for yes or no."""

    label: str
    accept: Callable[[], None]
    is_for_round: bool = False  # whether it lapses when a match's round ends


class Picture(NamedTuple):
    """Live cells, to be drawn as large as they fit."""

    title: str
    cells: list[Cell]


class Offer(NamedTuple):
    """A key that an answer takes."""

    key: str
    help: str
    accept: Callable[[], None]


@dataclass(frozen=True)
class Answer:
    """Shows a sentence and a picture, and offers what to do next."""

    title: str
    summary: str
    picture: Picture
    offers: list[Offer]

    @property
    def label(self) -> str:
        return "  ".join(f"{each.key.title()} {each.help}" for each in self.offers)


class Choice(NamedTuple):
    """One line of a picker, and what Enter does on it."""

    text: str
    accept: Callable[[], object] = lambda: None
    style: str = ""
    listing: Listing | None = None  # to preview
    key: int | str | None = None  # what it stands for, in a list that changes
    state: int | None = None  # to show a sample of
    is_caption: bool = False  # the highlight and a search pass over it
    pictures: tuple[Picture, Picture] | None = None  # to show under the list

    def matches(self, query: str) -> bool:
        return not self.is_caption and all(word in self.text.lower() for word in query.split())


def caption(text: str, style: str = "class:faint") -> Choice:
    return Choice(text, style=style, is_caption=True)


def section(title: str, choices: list[Choice]) -> list[Choice]:
    """Nothing, if it has no choices."""
    return [caption(""), caption(title, "bold"), *choices] if choices else []


@dataclass
class Picker:
    """A list to pick from. Typing narrows it."""

    title: str
    choices: list[Choice] | None = None  # None while they are on their way
    otherwise: Callable[[str], None] | None = None  # takes what was typed, as it is
    completes_words: bool = False  # unless it is part of a name in the list
    query: str = ""
    index: int = 0
    label: str = "Search:"
    fetch: Callable[[], Awaitable[list[Choice]]] | None = None  # the choices, if they can change
    wraps: bool = False  # whether a long line goes on below, or is cut off
    parent: "Picker | None" = None  # the list that Escape goes back to
    shows_lobby: bool = False  # which is then watched
    is_tall: bool = False  # it needs the lines of a match's bars too

    @property
    def matches(self) -> list[Choice]:
        """Those that start with the query come first."""
        query = self.query.lower().strip()
        if not query:
            return self.choices or []
        library = {choice.listing: choice for choice in self.choices or () if choice.listing}
        if library:
            return [library[listing] for listing in best_matches(list(library), query)]
        found = [choice for choice in self.choices or () if choice.matches(query)]
        found.sort(key=lambda choice: not choice.text.lower().startswith(query))
        found.sort(key=lambda choice: not f"{choice.text.lower()} ".startswith(f"{query} "))
        if self.otherwise and not (found and found[0].text.lower().split()[0] == query):
            typed = Choice(
                f"Use '{self.query.strip()}'", partial(self.otherwise, self.query.strip())
            )
            found.insert(len(found) if self.completes_words and query.isalpha() else 0, typed)
        return found

    @property
    def chosen(self) -> Choice | None:
        return next(iter(self.matches[self.index :]), None)

    async def refresh(self) -> None:
        """Fetch the choices again. The highlight stays with what it was on."""
        if not self.fetch:
            return
        choices = await self.fetch()
        chosen, self.choices = self.chosen, choices
        names = [choice.key or choice.text for choice in self.matches]
        if chosen and (chosen.key or chosen.text) in names:
            self.index = names.index(chosen.key or chosen.text)
        self.move(0)

    def search(self, query: str) -> None:
        self.query, self.index = query, 0

    def reopened(self) -> Self:
        """With nothing typed, and the highlight where it was."""
        chosen, self.query = self.chosen, ""
        self.index = self.matches.index(chosen) if chosen and chosen in self.matches else 0
        return self

    def move(self, down: int) -> None:
        wanted = self.index + down
        places = [place for place, choice in enumerate(self.matches) if not choice.is_caption]
        beyond = [place for place in places if (place - wanted) * down >= 0]
        self.index = min(beyond or places, key=lambda place: abs(place - wanted), default=0)


Dialog = Prompt | Question | Picker | Wall | Answer
