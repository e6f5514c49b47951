import pytest

from lifed.analysis.census.objects import cycle_of, objects_in
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import LIFE
from tests.oracle import R_PENTOMINO, picture


@pytest.mark.parametrize(
    ("rows", "codes"),
    [
        ("XX.XX XX.XX", "xs4_33 xs4_33"),
        ("XX.. X..X ..XX", "xs6_39c"),
        ("XX.... X.X... .XX... ...XX. ...X.X ....XX", "xs12_g8o653z11"),
        ("X..X XXXX .... XXXX X..X", "xs12_raar"),
        ("XX.. X... ...X ..XX", "xp2_318c"),
        ("XX..... X..X.XX ..XX.XX", "xs4_33 xs6_39c"),
        ("..XXX.. ....... X.....X X.....X X.....X ....... ..XXX..", "xp2_7 xp2_7 xp2_7 xp2_7"),
        (".X....X. ..X....X XXX..XXX", "xq4_153 xq4_153"),
        (".X..X X.... X...X XXXX.", "xq4_6frc"),
    ],
)
def test_objects_are_apart_wherever_they_run_the_same_apart(rows, codes):
    cells = picture(rows)
    found = objects_in(cycle_of(as_cells(sorted(cells)), LIFE, 30), LIFE)
    assert sorted(each.apgcode for each in found) == codes.split()
    assert sorted(tuple(cell) for each in found for cell in each.cells.tolist()) == sorted(cells)


def test_what_grows_or_dies_has_no_cycle():
    assert cycle_of(as_cells(sorted(R_PENTOMINO)), LIFE, 50) is None
    assert cycle_of(as_cells([0, 0]), LIFE, 50) is None
