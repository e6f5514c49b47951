"""A board as the text of a file."""

from lifed.base.budget import TooManyCells, check_wanted, current_budget
from lifed.base.errors import LifeError
from lifed.base.geometry import LIVE, Region, Shape
from lifed.base.text import quoted
from lifed.console.files import WRITTEN_FORMATS
from lifed.engine.board import Board, Unbounded
from lifed.engine.cells import Bitmap, Contents, bounds_of
from lifed.engine.hashlife.tiers import Tiers
from lifed.formats import grids
from lifed.formats.credits import NO_CREDITS, Credits
from lifed.formats.golly import life, macrocell, rle
from lifed.formats.golly.placing import golly_corner
from lifed.formats.lists import coords
from lifed.formats.pictures import picture
from lifed.formats.saving import bands
from lifed.formats.saving.losses import loss_warnings
from lifed.formats.saving.reloading import load_warnings

_DEAD_CELL = Region(0, 0, 1, 1)


def write_board(
    board: Board,
    generation: int,
    format_name: str,
    region: Region | None = None,
    credits: Credits = NO_CREDITS,
    walls: bool = True,
) -> tuple[str, tuple[str, ...]]:
    """The text, and warnings of what it leaves out or why it would not load.

    A region is written with no shape, as is a board without its `walls`. The formats coords and
    lab have no place for credits.
    """
    shape = None if region or not walls or board.edge == "unbounded" else board.shape
    try:
        text = _text(board, generation, format_name, region, shape, credits)
    except TooManyCells as error:
        raise LifeError(error.reason, f"{error}: {_way_out(board, region)}") from None
    check_wanted()
    cells = _listed_on_loading(board, text, format_name, region)
    refusals = load_warnings(text, format_name, generation, cells, board.edge != "unbounded")
    losses = loss_warnings(board.rule, shape, format_name)
    if not region and _loses_position(board, format_name):
        losses += (
            f"the {format_name} format cannot hold the position: save it as .rle to keep it",
        )
    return text, losses + refusals


def _loses_position(board: Board, format_name: str) -> bool:
    """A picture has none, unless it is a lab's picture of a whole bounded board."""
    if format_name not in (("cells",) if board.is_bounded else ("cells", "lab")):
        return False
    bounds = board.bounds
    return bounds is not None and (board.edge != "unbounded" or any((bounds.top, bounds.left)))


def _listed_on_loading(board: Board, text: str, format_name: str, region: Region | None) -> int:
    match format_name:
        case "coords" | "life106":
            return text.count("\n")
        case "cells" | "lab":
            return text.count(LIVE) + text.count("O")
        case "macrocell" if board.edge == "unbounded":
            return 0
        case _:
            return bands.count_in(board, region)


def _way_out(board: Board, region: Region | None) -> str:
    """Only the whole plane is written without listing its cells."""
    if board.edge != "unbounded":
        return "take a smaller region" if region else "save it one region at a time"
    if region:
        return "take a smaller region, or save the whole plane, with no region, as .mc"
    return "a macrocell (.mc) file can hold more"


def _text(
    board: Board,
    generation: int,
    format_name: str,
    region: Region | None,
    shape: Shape | None,
    credits: Credits,
) -> str:
    match format_name:
        case "coords":
            text = coords.write(bands.live_in(board, region))
        case "life106":
            text = life.write(bands.live_in(board, region), credits)
        case "rle" if board.is_bounded:
            pieces, bounds = bands.contents_in(board, region), bands.bounds_in(board, region)
            text = rle.write(pieces, bounds, board.rule, shape, generation, credits)
        case "rle":
            contents = bands.listed(board, region)
            pieces, bounds = bands.in_pieces(contents), bounds_of(contents.cells)
            text = rle.write(pieces, bounds, board.rule, shape, generation, credits)
        case "macrocell":
            text = macrocell.write(
                _tiers(board, region, shape), board.rule, shape, generation, credits
            )
        case "cells":
            text = picture.write_cells(_drawable(board, region or board.bounds), credits)
        case "lab":
            text = picture.write_lab(_drawable(board, region or board.whole))
        case _:
            raise LifeError(
                "unsupported",
                f"unknown format {quoted(format_name)}: try {', '.join(WRITTEN_FORMATS)}",
            )
    return text


def _drawable(board: Board, region: Region | None) -> Bitmap:
    region = region if region and region.area else _DEAD_CELL
    grids.check_drawable(region)
    return board.bitmap(region)


def _tiers(board: Board, region: Region | None, shape: Shape | None) -> Tiers:
    from lifed.engine.hashlife.plane import Plane  # numba loads when it is first needed

    if isinstance(board, Unbounded) and not region and not shape:
        return board.tiers()
    plane: Board = Plane.empty(macrocell.rule_for_tree(board.rule))
    for cells, states in bands.contents_in(board, region):
        plane = plane.with_contents(Contents(cells + golly_corner(shape), states))
        current_budget().claim("board", plane.nbytes)
    assert isinstance(plane, Plane)
    return plane.tiers()
