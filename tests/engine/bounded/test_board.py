import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.engine.bounded.board import BoundedBoard
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import LIFE
from tests import oracle
from tests.harness import PATIENCE
from tests.oracle import GLIDER, R_PENTOMINO, U_SHAPE, cells_of, moved, picture, soup

EDGES = ["dead", "wrap", "infertile"]


def board_with(cells, rows, cols, edge="dead"):
    return BoundedBoard.empty(rows, cols, edge, LIFE).with_cells(as_cells(sorted(cells)))


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("cols", [1, 2, 3, 25, 62, 63, 64, 65, 66, 127, 128, 129, 130, 384, 385])
def test_the_kernel_equals_the_oracle(edge, cols):
    for rows in (1, 2, 3, 7, 20):
        cells = soup(rows, cols, seed=rows * cols)
        board = board_with(cells, rows, cols, edge)
        for generations in (1, 1, 2, 29):
            board = board.after(generations)
            cells = oracle.step(cells, generations, rows, cols, edge)
            assert cells_of(board) == cells
            assert board.population == len(cells)


@pytest.mark.parametrize("edge", EDGES)
@pytest.mark.parametrize("stride", [1, 24, 120])
def test_gliders_cross_between_sleeping_tiles_and_meet_the_edges(edge, stride):
    rows, cols = 1540, 4097
    cells = moved(picture("XXX"), 100, 100)
    for sign_row in (1, -1):
        for sign_col in (1, -1):
            glider = {(row * sign_row, col * sign_col) for row, col in GLIDER}
            for row, col in [(385, 1344), (770, 2752), (0, 0), (1155, 0), (0, 2000), (770, 700)]:
                aimed = moved(glider, row - 30 * sign_row, col - 33 * sign_col)
                cells |= {(row % rows, col % cols) for row, col in aimed}
    board = board_with(cells, rows, cols, edge)
    for _ in range(240 // stride):
        board = board.after(stride)
    assert cells_of(board) == oracle.step(cells, 240, rows, cols, edge)


def test_threads_change_nothing():
    board = BoundedBoard.empty(2100, 4100, "wrap", LIFE)
    board = board.with_soup(board.extent, 0.4, np.random.default_rng(1))
    shared, done, _ = board.advance(50, threads=3)
    assert np.array_equal(shared.words, board.after(done).words)


def test_the_u_grows_and_settles():
    board = board_with(moved(U_SHAPE, 150, 150), 300, 300)
    assert [board.after(count).population for count in range(5)] == [17, 37, 20, 19, 28]
    assert board.after(235).population != 56
    assert {board.after(count).population for count in range(236, 260)} == {56}


def test_the_r_pentomino_ends_with_116_cells():
    assert board_with(moved(R_PENTOMINO, 350, 350), 700, 700).after(1103).population == 116


def test_a_cell_on_an_infertile_rim_is_a_neighbour_once():
    board = board_with(picture(".XXX. ..... ....."), 4, 5, "infertile")
    assert cells_of(board.after(1)) == picture("..... ..X..")


def test_a_settled_board_goes_any_distance():
    board = board_with(picture("..... .XXX."), 5, 5)
    assert cells_of(board.after(10**30 + 1)) == picture("..X.. ..X.. ..X..")


def test_stepping_and_editing_leave_a_board_as_it_was():
    cells = soup(30, 70, seed=1)
    board = board_with(cells, 30, 70)
    board.after(100)
    board.with_cells(as_cells(sorted(cells)), alive=False)
    board.with_soup(board.extent, 0.5, np.random.default_rng(1))
    assert cells_of(board) == cells


@pytest.mark.parametrize("scale", [1, 2, 8, 128, 2**40])
@pytest.mark.parametrize("region", [(0, 0, 50, 200), (-9, -70, 33, 150), (41, 131, 90, 90)])
def test_a_square_is_live_if_any_of_its_cells_is(region, scale):
    top, left, rows, cols = region
    cells = soup(50, 200, seed=2, density=0.02)
    squares = {(row // scale, col // scale) for row, col in cells}
    expected = [
        [(row, col) in squares for col in range(left // scale, (left + cols - 1) // scale + 1)]
        for row in range(top // scale, (top + rows - 1) // scale + 1)
    ]
    assert board_with(cells, 50, 200).bitmap(Region(*region), scale).tolist() == expected


def test_bounds():
    assert board_with({(3, 70), (9, 64)}, 20, 130).bounds == Region(3, 64, 7, 7)
    assert board_with(set(), 20, 130).bounds is None


@pytest.mark.parametrize(
    ("cell", "message"),
    [
        ((40, 0), "row 40 is off the board: rows run from 0 to 39"),
        ((0, -1), "column -1 is off the board: columns run from 0 to 79"),
    ],
)
def test_a_cell_off_the_board_is_named(cell, message):
    with pytest.raises(LifeError, match=message):
        board_with({cell}, 40, 80)


def test_one_boards_bounds_do_not_wait_for_anothers(monkeypatch):
    slow, quick = (
        BoundedBoard.empty(3, 3, "dead", LIFE).with_cells(as_cells([row, 1])) for row in (0, 2)
    )
    begun, may_end, between = threading.Event(), threading.Event(), Region.between

    def wait_in_the_first_call(*sides):
        if not begun.is_set():
            begun.set()
            assert may_end.wait(PATIENCE)
        return between(*sides)

    monkeypatch.setattr(Region, "between", wait_in_the_first_call)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(lambda: slow.bounds)
        assert begun.wait(PATIENCE)
        assert quick.bounds == Region(2, 1, 1, 1)
        may_end.set()
        assert waiting.result() == Region(0, 1, 1, 1)
