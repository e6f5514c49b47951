"""`lifed.Pattern`. Whatever here has no leading underscore is public, and in the manual."""

import operator
import warnings
from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifed.analysis.census.counting import census
from lifed.analysis.describing import describe
from lifed.analysis.populations import populations
from lifed.analysis.questions import origins, outcomes, parents
from lifed.analysis.stepping import finished
from lifed.analysis.turns import step_of
from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Cell, Region
from lifed.base.limits import MAX_GENERATION, MOST_REACH
from lifed.base.text import quoted
from lifed.console.files import format_for, read_file, save_text, write_file
from lifed.console.images import is_animation, is_image
from lifed.console.rule_files import rules_beside
from lifed.engine.board import Board
from lifed.engine.boards import under_rule
from lifed.engine.cells import Cells, Contents, in_state
from lifed.engine.hashlife.plane import Plane
from lifed.engine.hashlife.tiers import Tiers
from lifed.engine.rules.book import stored_rule
from lifed.engine.rules.parsing import LIFE
from lifed.engine.rules.rule import Rule
from lifed.engine.storage import check_runs
from lifed.formats import pattern as files
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.formats.library import Library
from lifed.formats.writing import write_board
from lifed.game.fitting import fitting_warnings
from lifed.protocol.messages import Identified
from lifed.workbench import bodies, lists, reading, shapes
from lifed.workbench.bodies import Body, Flip
from lifed.workbench.lists import Kept
from lifed.workbench.separating import separated

if TYPE_CHECKING:
    from lifed.workbench.pictures import Animation

_MOST_ARRAY_CELLS = 2**30


class Counts(dict[str, int]):
    """How many objects there are of each apgcode, the commonest first."""

    since: int  # the generation at which the pattern settled


class Outcome(NamedTuple):
    """One result of `Pattern.outcomes`."""

    piece: "Pattern"  # placed, turned and advanced so as to give it
    census: Counts
    reacts: bool  # whether the piece and the pattern affect each other
    survives: bool  # whether they do, and the piece ends as it would have alone
    summary: str


class Origin(NamedTuple):
    """The result of `Pattern.origin`."""

    generation: int
    ingredients: "Pattern"


@final
class Pattern:
    """Cells on the unbounded plane, under a rule. It never changes, so threads may share it.

    `cells` are (row, col) pairs, or a mapping from those to states. `rule` is a name such as
    "B36/S23", or the path of a .rule file. Patterns are equal if their rules, cells and states are.
    """

    __slots__ = ("_body", "_credits", "_rule")
    __module__ = "lifed"

    _body: Body
    _credits: Credits
    _rule: Rule

    def __new__(
        cls, cells: Iterable[Cell] | Mapping[Cell, int] = (), rule: str | PathLike[str] = "B3/S23"
    ) -> "Pattern":
        found = _rule_of(rule)
        return _made(bodies.of_list(lists.given(cells, found), found), found)

    @staticmethod
    def parse(
        text: str | bytes, format: str | None = None, rules: str | PathLike[str] | None = None
    ) -> "Pattern":
        """The pattern in a file's content, or of an apgcode. The format is usually detected.

        `rules` is a folder of .rule files, such as Golly's.
        """
        if not isinstance(text, str | bytes):
            raise _wrong_type(text, "parse takes a file's content, and read takes its path")
        return _from_file(reading.pattern_in(text, format, rules))

    @staticmethod
    def read(
        path: str | PathLike[str],
        format: str | None = None,
        rules: str | PathLike[str] | None = None,
    ) -> "Pattern":
        """The pattern in a file. A .rule file that it names may be beside it, or in `rules`."""
        content = read_file(Path(path))
        beside = rules_beside(Path(path), content)
        return _from_file(reading.pattern_in(content, format, rules, beside))

    @staticmethod
    def named(key: str) -> "Pattern":
        """A pattern from the library, such as "glider", or the object with an apgcode."""
        if not isinstance(key, str):
            raise _wrong_type(key, 'named takes a name such as "glider", and read takes a path')
        return _from_file(Library().get(key))

    @staticmethod
    def from_numpy(array: ArrayLike, rule: str | PathLike[str] = "B3/S23") -> "Pattern":
        """The pattern whose cell at (row, col) has the state `array[row, col]`."""
        found = _rule_of(rule)
        states = lists.checked_states(array, found)
        if states.ndim != 2:
            raise LifeError("bad_request", f"the array needs 2 dimensions, and has {states.ndim}")
        contents = Contents(np.argwhere(states), states[states != 0])
        return _made(bodies.of_list(contents, found), found)

    @property
    def rule(self) -> str:
        return self._rule.name

    @property
    def name(self) -> str | None:
        return self._credits.name

    @property
    def discoverer(self) -> str | None:
        return self._credits.discoverer

    @property
    def comments(self) -> tuple[str, ...]:
        return self._credits.comments

    @property
    def cells(self) -> frozenset[Cell]:
        """The (row, col) of each live cell."""
        if isinstance(self._body, Plane):
            cells = self._body.cells()
        elif self._rule.states == 2:
            cells = self._body.cells
        else:
            cells = self._body.cells[self._rule.liveness[self._body.states]]
        return frozenset(zip(*cells.T.tolist(), strict=True))

    @property
    def states(self) -> dict[Cell, int]:
        """The state of each cell that is not in state 0, in a new dict."""
        cells, states = bodies.contents_of(self._body)
        return dict(zip(zip(*cells.T.tolist(), strict=True), states.tolist(), strict=True))

    @property
    def population(self) -> int:
        if isinstance(self._body, Plane):
            return self._body.population
        return int(np.count_nonzero(self._rule.liveness.take(self._body.states)))

    @property
    def bounds(self) -> Region | None:
        """The smallest rectangle that holds every cell that is not in state 0."""
        return bodies.bounds(self._body)

    def after(self, generations: int) -> "Pattern":
        """The pattern so many generations later."""
        body = bodies.after(self._body, self._rule, _checked_generations(generations))
        return _made(body, self._rule.after(generations), self._credits)

    def moved(self, rows: int, cols: int) -> "Pattern":
        """The pattern so many rows down and columns to the right."""
        down, across = operator.index(rows), operator.index(cols)
        return self._with(bodies.moved(self._body, self._rule, down, across))

    def rotated(self, degrees: int | None = None) -> "Pattern":
        """Turned clockwise, by 90 degrees or on hexagons by 60. Its top left stays."""
        degrees = step_of(self._rule) if degrees is None else operator.index(degrees)
        return self._with(bodies.turned(self._body, self._rule, None, degrees % 360))

    def flipped(self, direction: Flip = "horizontal") -> "Pattern":
        """The mirror image, with the same top left. A horizontal flip swaps left and right."""
        if direction not in ("horizontal", "vertical"):
            raise LifeError("bad_request", f"flip horizontal or vertical, not {direction!r}")
        return self._with(bodies.turned(self._body, self._rule, direction, 0))

    def with_rule(self, rule: str | PathLike[str]) -> "Pattern":
        """The same cells under another rule. A state that it lacks becomes 1 or 0, and warns."""
        found, board = _rule_of(rule).at_generation(self._rule.is_odd), self._board()
        _warn(fitting_warnings(board, found), stacklevel=3)
        return _made(bodies.of_board(under_rule(board, found)), found, self._credits)

    def find(self, part: "Pattern") -> list[Cell]:
        """Each (rows, cols) for which `part.moved(rows, cols)` is here, touching no other cell."""
        self._check_goes_with(part)
        sought, whole = part._listed(), self._listed()
        if len(shapes.bare(sought, self._rule).cells):  # or else it is marks that are sought
            sought, whole = shapes.bare(sought, self._rule), shapes.bare(whole, self._rule)
        elif not part:
            raise LifeError("bad_request", "the pattern to find is empty")
        offsets = lists.offsets_of(sought, whole, self._rule)
        return [(down, across) for down, across in offsets.tolist()]

    def find_all(self, part: "Pattern") -> list["Pattern"]:
        """Each copy of the part, in any orientation and phase, where it lies."""
        found = shapes.copies(self._sought(part), self._listed(), self._rule)
        return self._parts(lists.shifted(form.contents, offset) for form, offset in found)

    def replace(self, old: "Pattern", new: "Pattern") -> "Pattern":
        """With `new` for each copy of `old`, advanced, turned and moved as that copy is."""
        self._check_goes_with(new)
        contents = shapes.replaced(self._sought(old), new._listed(), self._listed(), self._rule)
        return self._with(bodies.of_list(contents, self._rule))

    def objects(self, generations: int = 64) -> list["Pattern"]:
        """Its parts that run the same apart as together for so many generations."""
        return self._parts(separated(self._listed(), self._rule, _checked_generations(generations)))

    def canonical(self) -> "Pattern":
        """One pattern for all its places, orientations and phases. Its top left is at 0, 0."""
        if self._rule.is_odd and self._rule.flashes and self.identify().since == 0:
            return self.after(1).canonical()
        return self._with(bodies.of_list(shapes.canonical(self._listed(), self._rule), self._rule))

    def identify(self, limit: int = 4000) -> Identified:
        """What the pattern is or becomes as a whole, if it repeats within `limit` generations."""
        return finished(describe(self._board(), _checked_limit(limit), 0, self.population))

    def populations(self, generations: int) -> list[int]:
        """The population at each generation from 0 to this one."""
        return finished(populations(self._board(), _checked_generations(generations)))

    def census(self, limit: int = 100_000) -> Counts:
        """The objects that it settles into, counted by apgcode. It raises if it does not settle."""
        found = finished(census(self._board(), _checked_limit(limit)))
        if found.since is None:
            state = "is still growing" if found.kind == "growing" else "has not settled yet"
            raise LifeError("too_big", f"the pattern {state} after {found.searched:,} generations")
        return _counts(((line.apgcode, line.count) for line in found.objects), found.since)

    def outcomes(
        self, piece: "Pattern", reach: int = 4, survives: bool = False, makes: str | None = None
    ) -> list[Outcome]:
        """What it settles into with the piece within `reach` cells, in any phase and orientation.

        There is one outcome for each distinct census, the simplest first. Places at which it
        does not settle, or the piece would share a cell with it, are left out.
        """
        self._check_goes_with(piece)
        if not 0 <= operator.index(reach) <= MOST_REACH:
            raise LifeError("bad_request", f"the reach must be from 0 to {MOST_REACH} cells")
        question = outcomes.Question(reach, survives=survives, makes=makes, by_census=True)
        found = finished(outcomes.outcomes(self._board(), piece._board(), question))
        return [
            Outcome(
                self._of_cells(each.cells),
                _counts(((line.apgcode, line.count) for line in each.objects), each.since),
                each.reacts,
                each.survives,
                each.summary,
            )
            for each in found.outcomes
            if each.since is not None
        ]

    def origin(self, part: "Pattern", before: int | None = None, seconds: float = 30) -> Origin:
        """For an object of its ash: a generation, and a few cells of it that alone make the object.

        `before` asks for a generation earlier than that.
        """
        self._check_goes_with(part)
        work = origins.origin(self._board(), part._listed().cells, before, seconds)
        generation, cells = finished(work)
        return Origin(generation, self._of_cells(cells))

    def parent(self, margin: int = 1, seconds: float = 30) -> "Pattern | None":
        """A pattern that becomes this one in a generation, within its bounds and the margin.

        None means that there is provably none. If the time runs out first, it raises TimeoutError.
        """
        cells = finished(parents.parent_on_plane(self._board(), operator.index(margin), seconds))
        return None if cells is None else self._of_cells(cells, self._rule.after(1))

    def to_numpy(self) -> NDArray[np.uint8]:
        """A new array of the states within `bounds`."""
        box = self.bounds or Region(0, 0, 0, 0)
        if box.area > _MOST_ARRAY_CELLS:
            size = f"{box.rows:,} rows by {box.cols:,} columns"
            raise LifeError("too_big", f"{size} is over the limit of 2^30 cells for an array")
        if isinstance(self._body, Plane):
            return self._body.states(box).copy()
        array = np.zeros((box.rows, box.cols), np.uint8)
        rows, cols = self._body.cells.T
        array[rows - box.top, cols - box.left] = self._body.states
        return array

    def export(self, format: str = "rle") -> str:
        """The text of a file: rle, macrocell, cells, life106, coords or lab."""
        text, losses = self._written(format, is_drawing=format == "cells")
        _warn(losses, stacklevel=3)
        return text

    def animated(self, generations: int = 100, stride: int = 1) -> "Animation":
        """The pattern running, for a notebook to show, with a frame every `stride` generations."""
        from lifed.workbench.pictures import Animation, gif_of  # Pillow is slow to import

        generations = _checked_generations(generations)
        return Animation(gif_of(self._board(), generations, operator.index(stride)))

    def save(self, path: str | PathLike[str], generations: int = 100, stride: int = 1) -> None:
        """Write a file in its extension's format, such as .rle or .png. A .gif is `animated`."""
        if is_animation(Path(path)):
            write_file(Path(path), self.animated(generations, stride).gif)
        elif is_image(Path(path)):
            write_file(Path(path), self._repr_png_())
        else:
            text, losses = self._written(format_for(Path(path)))
            save_text(Path(path), text)
            _warn(losses, stacklevel=3)

    def __or__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, Kept(first_only=True, both=True, second_only=True))

    def __and__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, Kept(first_only=False, both=True, second_only=False))

    def __sub__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, Kept(first_only=True, both=False, second_only=False))

    def __xor__(self, other: "Pattern") -> "Pattern":
        return self._combined(other, Kept(first_only=True, both=False, second_only=True))

    def __bool__(self) -> bool:
        return isinstance(self._body, Plane) or bool(len(self._body.cells))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        is_alike = self._rule == other._rule and self._rule.is_odd == other._rule.is_odd
        return is_alike and bodies.are_equal(self._body, other._body)

    def __hash__(self) -> int:
        if isinstance(self._body, Plane):
            return hash((self.rule, self.population, self.bounds))
        return hash((self.rule, self._body.cells.tobytes(), self._body.states.tobytes()))

    def __repr__(self) -> str:
        name = f" {quoted(self.name)}" if self.name else ""
        return f"<Pattern{name}: {self.rule}, population {self.population:,}>"

    def __reduce__(self) -> tuple[Any, ...]:
        cells = self._body.tiers() if isinstance(self._body, Plane) else self._body
        rule = self._rule
        return _unpickled, (cells, rule.name, rule.source, self._credits, rule.is_odd)

    def _repr_png_(self) -> bytes:
        from lifed.workbench.pictures import png_of  # Pillow is slow to import

        return png_of(self._board())

    def _lifed_file_(self) -> str:
        """The text that a client sends for this pattern: see `commands.Sendable`."""
        return self._written("macrocell" if isinstance(self._body, Plane) else "rle")[0]

    def _written(self, format_name: str, is_drawing: bool = False) -> tuple[str, tuple[str, ...]]:
        board = self._board()
        region = board.bounds if is_drawing else None  # of which no position is expected
        return write_board(board, int(self._rule.is_odd), format_name, region, self._credits)

    def _board(self) -> Board:
        return bodies.board_of(self._body, self._rule)

    def _listed(self) -> Contents:
        return bodies.contents_of(self._body)

    def _sought(self, part: "Pattern") -> Contents:
        self._check_goes_with(part)
        if not len(shapes.bare(part._listed(), self._rule).cells):
            raise LifeError("bad_request", "the pattern to find is empty, or has only marks")
        return part._listed()

    def _parts(self, parts: Iterable[Contents]) -> list["Pattern"]:
        """In the reading order of their first cells."""
        ordered = sorted(parts, key=lambda part: part.cells[0].tolist())
        return [_made(bodies.of_list(part, self._rule), self._rule) for part in ordered]

    def _of_cells(self, cells: Cells, rule: Rule | None = None) -> "Pattern":
        rule = rule or self._rule
        return _made(bodies.of_list(lists.in_order(in_state(cells, 1)), rule), rule)

    def _with(self, body: Body) -> "Pattern":
        return _made(body, self._rule, self._credits)

    def _combined(self, other: "Pattern", kept: Kept) -> "Pattern":
        self._check_goes_with(other)
        return _made(bodies.combined(self._body, other._body, self._rule, kept), self._rule)

    def _check_goes_with(self, other: object) -> None:
        if not isinstance(other, Pattern):
            raise _wrong_type(other, "a Pattern goes with another Pattern")
        if other._rule is not self._rule and other._rule != self._rule:
            raise LifeError(
                "bad_rule", f"the patterns have different rules: {self.rule} and {other.rule}"
            )
        if other._rule.is_odd != self._rule.is_odd:
            raise LifeError("bad_request", "one pattern's background is on, and the other's is off")


def _made(body: Body, rule: Rule, credits: Credits = NO_CREDITS) -> Pattern:
    pattern = object.__new__(Pattern)
    pattern._body, pattern._rule, pattern._credits = body, rule, credits
    return pattern


def _counts(lines: Iterable[tuple[str, int]], since: int) -> Counts:
    counts = Counts(lines)
    counts.since = since
    return counts


def _unpickled(
    cells: Contents | Tiers,
    rule_name: str,
    source: str | None,
    credits: Credits,
    is_odd: bool = False,
) -> Pattern:
    rule = stored_rule(rule_name, source).at_generation(is_odd)
    body = bodies.of_tiers(cells, rule) if isinstance(cells, Tiers) else cells
    return _made(body, rule, credits)


def _rule_of(rule: str | PathLike[str]) -> Rule:
    if not isinstance(rule, str | PathLike):
        raise _wrong_type(rule, 'a rule is a name such as "B3/S23", or the path of a .rule file')
    found = reading.rule_of(rule)
    check_runs(UNBOUNDED, found)
    return found


def _from_file(file: files.Pattern) -> Pattern:
    rule = (file.rule or LIFE).at_generation(file.generation)
    check_runs(UNBOUNDED, rule)
    if file.tree:
        body = bodies.of_board(file.tree)
    else:
        lists.check_coordinates(file.listed)
        body = bodies.of_list(lists.in_order(file.contents), rule)
    has_edge = file.shape and file.shape != UNBOUNDED
    ignored = ("the file's grid is ignored: a Pattern lies on the plane",) if has_edge else ()
    _warn(file.warnings + ignored, stacklevel=4)
    return _made(body, rule, file.credits)


def _checked_generations(generations: int) -> int:
    if not 0 <= operator.index(generations) <= MAX_GENERATION:
        raise LifeError("bad_request", "generations must be from 0 to 10^60")
    return operator.index(generations)


def _checked_limit(limit: int) -> int:
    if operator.index(limit) < 1:
        raise LifeError("bad_request", "the limit must be at least 1 generation")
    return operator.index(limit)


def _wrong_type(value: object, advice: str) -> TypeError:
    return TypeError(f"{advice}; this is of type {type(value).__name__}")


def _warn(messages: tuple[str, ...], stacklevel: int) -> None:
    for message in messages:
        warnings.warn(message, stacklevel=stacklevel)
