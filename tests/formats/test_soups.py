import zlib

import pytest

from lifed.base.errors import LifeError
from lifed.formats.soups import SYMMETRIES, soup_bitmaps, soup_name, soup_named
from tests.oracle import at_origin

# What lifelib 2.5.6's hashsoup gives: the population, and a CRC of the sorted cells. lifelib draws
# each soup mirrored from left to right, so its columns were negated first.
LIFELIB = {
    "shared_12": (112, 3885547334),
    "C1/shared_12": (112, 3885547334),
    "C2_1/shared_12": (224, 3480924249),
    "C2_2/shared_12": (224, 3284829226),
    "C2_2/l_x12": (230, 1447812202),
    "C2_4/shared_12": (224, 3659482997),
    "C4_1/shared_12": (428, 1241697923),
    "C4_4/shared_12": (448, 2704268077),
    "D2_+1/shared_12": (217, 3393232538),
    "D2_+2/shared_12": (224, 1432873839),
    "D2_x/shared_12": (115, 2142018805),
    "D4_+1/shared_12": (420, 1119673595),
    "D4_+2/shared_12": (434, 1644133249),
    "D4_+4/shared_12": (448, 3391019161),
    "D4_x1/shared_12": (428, 4154810660),
    "D4_x4/shared_12": (448, 1870503225),
    "D8_1/shared_12": (432, 1300845531),
    "D8_4/shared_12": (460, 3232354835),
    "8x32/shared_12": (112, 1519410091),
    "4x64/shared_12": (112, 1392387807),
    "2x128/shared_12": (112, 2677965749),
    "1x256/shared_12": (112, 3256467344),
}


@pytest.mark.parametrize("name", LIFELIB)
def test_a_soup_is_the_one_that_lifelib_makes(name):
    cells = sorted(at_origin(set(map(tuple, soup_named(name).cells.tolist()))))
    assert (len(cells), zlib.crc32(repr(cells).encode())) == LIFELIB[name]


def test_the_first_row_is_the_start_of_the_digest():
    (soup,) = soup_bitmaps(["abc"], "C1")  # SHA-256's own example, which begins ba78
    assert "".join(str(int(cell)) for cell in soup[0]) == f"{0xBA78:016b}"


@pytest.mark.parametrize("symmetry", SYMMETRIES)
def test_a_batch_holds_the_soups_that_their_names_give(symmetry):
    seeds = ["one", "l_two", "three"]
    for seed, bitmap in zip(seeds, soup_bitmaps(seeds, symmetry), strict=True):
        rows, cols = soup_named(soup_name(seed, symmetry)).cells.T
        assert bitmap[rows, cols].all()
        assert bitmap.sum() == len(rows)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("", "cannot name"), ("C1/", "cannot name"), ("a b", "cannot name"), ("C3/a", "D2_x")],
)
def test_a_bad_name_is_refused(name, cause):
    with pytest.raises(LifeError, match=cause):
        soup_named(name)
