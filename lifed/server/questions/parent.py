"""The handler of `parent`. Its answer is true on the game's own board, with its edges."""

from typing import Literal

from msgspec.structs import asdict

from lifed.analysis.questions import parents
from lifed.analysis.stepping import Work
from lifed.base.budget import current_budget
from lifed.base.errors import LifeError
from lifed.base.text import counted
from lifed.engine.boards import empty_board
from lifed.engine.cells import as_cells, bounds_of, in_state
from lifed.formats.golly.rle import write as write_rle
from lifed.formats.saving import bands
from lifed.game.queries import checksum_in, region_of
from lifed.game.state import State
from lifed.protocol import commands
from lifed.protocol.messages import Parent, Result
from lifed.server.calls import Call, handles


@handles
async def parent(command: commands.Parent, call: Call) -> Result:
    return await call.in_slices(_answer(call.game.state, command))


def _answer(state: State, command: commands.Parent) -> Work[Parent]:
    board = state.board
    if board.rule.flashes and not board.is_bounded:
        raise LifeError(
            "unsupported",
            f"the plane's background flashes under {board.rule.name}, so a parent would need the "
            "other background: use a bounded board",
        )
    bounds = bands.bounds_in(board, region_of(command, board))
    region = parents.region_to_search(board, bounds, command.margin)
    cells = board.cells(bounds) if bounds else as_cells([])
    current_budget().claim("board", board.nbytes if board.is_bounded else 0)
    empty = empty_board(board.shape, board.rule)
    within = f"within {counted(region.rows, 'row')} by {counted(region.cols, 'column')}"

    kind: Literal["found", "none", "unknown"]
    found = None
    try:
        found = yield from parents.parent(empty, cells, region, command.seconds)
    except TimeoutError as error:
        kind, summary = "unknown", str(error)
    else:
        if found is None:
            kind, summary = "none", f"there is no parent {within}"
        else:
            kind, summary = "found", f"a parent of {counted(len(found), 'cell')}"

    found = as_cells([]) if found is None else found
    box = bounds_of(found)
    pieces = [in_state(found, 1)] if box else []
    is_crowded = box and len(board.cells(region.grown(2).overlap(board.extent))) > len(cells)
    warning = "other cells are near: they stay, and may react with the parent"
    return Parent(
        **asdict(state.result((warning,) if is_crowded else ())),
        summary=summary,
        kind=kind,
        region=region,
        at=(box.top, box.left) if box else None,
        over=(bounds.top, bounds.left, bounds.rows, bounds.cols) if bounds else None,
        checksum=checksum_in(board, bounds) if bounds else None,
        cells=[(row, col) for row, col in found.tolist()],
        text="" if kind != "found" else write_rle(pieces, box, board.rule, None, 0),
    )
