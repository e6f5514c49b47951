"""Large edits go in parts. Here the parts are made small."""

import numpy as np
import pytest

from lifed.base.geometry import UNBOUNDED, Region, Shape
from lifed.engine import soups
from lifed.engine.boards import empty_board
from lifed.engine.cells import Contents, as_cells, in_reading_order
from lifed.engine.rules.parsing import parse_rule
from lifed.formats.saving import bands
from lifed.game.history import snapshots
from lifed.game.history.snapshots import Patch, pack_patch, states_at, unpack_patch


def as_dict(contents):
    return dict(zip(map(tuple, contents.cells.tolist()), contents.states.tolist(), strict=True))


@pytest.mark.parametrize("shape", [Shape(50, 70, "dead"), UNBOUNDED])
@pytest.mark.parametrize("name", ["B3/S23", "345/2/4"])
def test_cells_are_placed_listed_and_looked_up_in_parts(monkeypatch, shape, name):
    monkeypatch.setattr(bands, "_CELLS_A_BAND", 30)
    monkeypatch.setattr(snapshots, "_CELLS_AT_ONCE", 100)
    rule = parse_rule(name)
    drawn = np.random.default_rng(1).integers(rule.states, size=(50, 70), dtype=np.uint8)
    contents = Contents(np.argwhere(drawn), drawn[drawn > 0])
    board = Patch.of(contents).applied_to(empty_board(shape, rule))
    for region in (None, Region(7, 9, 31, 44)):
        expected = [
            each for each in as_dict(contents).items() if not region or region.holds(each[0])
        ]
        found = bands.listed(board, region)
        assert list(as_dict(found).items()) == expected
        pieces = list(bands.in_pieces(found))
        assert [each for piece in pieces for each in as_dict(piece).items()] == expected
        assert len({int(piece.cells[0, 0]) for piece in pieces}) == len(pieces) > 10
    assert states_at(board, np.argwhere(drawn >= 0)).tolist() == drawn.reshape(-1).tolist()


@pytest.mark.parametrize(("shift", "bytes_a_cell"), [(0, 4), (65_236, 4), (65_237, 16), (-1, 16)])
def test_a_large_patch_is_narrow_only_if_its_cells_fit(monkeypatch, shift, bytes_a_cell):
    monkeypatch.setattr(snapshots, "_MOST_COMPRESSED_BYTES", 0)
    cells = np.argwhere(np.ones((300, 300))) + shift
    packed = pack_patch(Patch(cells))
    assert len(packed) // len(cells) == bytes_a_cell
    assert unpack_patch(packed).cells.tolist() == cells.tolist()


@pytest.mark.parametrize("spread", [1, 2**45])
def test_many_cells_in_reading_order(spread):
    cells = (np.random.default_rng(1).integers(-30, 30, (3000, 2)) * spread).tolist()
    expected = sorted(set(map(tuple, cells)))
    assert list(map(tuple, in_reading_order(as_cells(cells)).tolist())) == expected


def test_soup_and_erasing_on_the_plane_in_parts(monkeypatch):
    monkeypatch.setattr(snapshots, "_CELLS_AT_ONCE", 100)
    monkeypatch.setattr(soups, "_CELLS_AT_ONCE", 100)
    board, hole = empty_board(UNBOUNDED, parse_rule("B3/S23")), Region(-2, 9, 20, 20)
    for seed in (1, 2):
        board = snapshots.with_soup(board, Region(-5, 3, 40, 30), 0.5, np.random.default_rng(seed))
    drawn = np.argwhere(np.random.default_rng(2).random((40, 30)) < 0.5).tolist()
    expected = [[row - 5, col + 3] for row, col in drawn]
    assert board.cells().tolist() == expected
    left = snapshots.erased(board, hole).cells().tolist()
    assert left == [cell for cell in expected if not hole.holds(cell)]
