"""A board as the text of a file."""

from lifed.engine.board import Board
from lifed.formats import coords, grids, picture
from lifed.protocol.errors import LifeError
from lifed.protocol.geometry import Region
from lifed.protocol.text import quoted


def write_board(board: Board, format_name: str, region: Region | None = None) -> str:
    match format_name:
        case "coords":
            return coords.write((board.cropped(region) if region else board).cells())
        case "lab":
            grids.check_drawable(region or board.extent)
            return picture.write(board.bitmap(region or board.extent))
    raise LifeError("unsupported", f"unknown format {quoted(format_name)}: try coords, lab")
