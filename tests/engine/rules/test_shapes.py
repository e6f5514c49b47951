import pytest

from lifed.base.errors import LifeError
from lifed.base.geometry import UNBOUNDED, Shape
from lifed.engine.rules.shapes import parse_shape, shape_name
from tests.engine.rules.stepping import in_golly

GRIDS = """P30 p30,0 T0,20 T30+5,20 T30-32,20 T30,20+22 T30,20+20 T30+1 K30,20 K30* K30*+3,20
    K31*+1,20 K30*+30,20 K30,20*-2 C30,20 S30"""


@pytest.mark.parametrize("grid", GRIDS.split())
def test_a_grid_is_named_as_golly_names_it(tmp_path, grid):
    shape = parse_shape(f"B3/S23:{grid}")
    name, _ = in_golly(tmp_path, "QuickLife", f"B3/S23:{grid}", [[1]], 0)
    assert f"B3/S23:{shape_name(shape)}" == name
    assert parse_shape(name) == shape


def test_the_width_comes_first_and_a_mark_on_the_height_is_sideways():
    assert parse_shape(":K40*,20") == Shape(20, 40, "klein")
    assert parse_shape(":T40,20-3") == Shape(20, 40, "wrap", -3, sideways=True)


def test_shapes_without_a_name_of_their_own():
    assert {parse_shape(text) for text in ("B3/S23", "B3/S23:", ":T0,0", ":P0")} == {None}
    assert shape_name(UNBOUNDED) is None
    assert shape_name(Shape(20, 40, "infertile")) == "P40,20"


@pytest.mark.parametrize(
    ("grid", "cause"),
    [
        ("X30", "write one like"),
        ("K0,20", "endless"),
        ("S30,20", "square"),
        ("T30*,20", "only K takes a star"),
        ("K30*,20*", "one side takes a star"),
        ("C30+1,20", "only T and K"),
        ("T30+1,20+1", "one side takes a shift"),
        ("T0,20+1", "both sides to end"),
        ("K30+1,20*", "the side with the star"),
    ],
)
def test_a_refusal_names_its_cause(grid, cause):
    with pytest.raises(LifeError, match=cause):
        parse_shape(f"B3/S23:{grid}")
