import numpy as np
import pytest

from lifed.analysis.census import numbering
from lifed.analysis.stepping import finished


@pytest.mark.parametrize("spread", [1, 2**40])
@pytest.mark.parametrize("at_once", [7, 64, 2**18])
def test_cells_share_a_number_just_when_they_are_equal(monkeypatch, at_once, spread):
    monkeypatch.setattr(numbering, "AT_ONCE", at_once)
    cells = np.random.default_rng(1).integers(-20, 20, (2000, 2)) * spread
    numbers, indices = finished(numbering.numbered(cells, (0, 1)))
    distinct = sorted(set(map(tuple, cells.tolist())))
    assert [distinct[number] for number in numbers] == list(map(tuple, cells.tolist()))
    assert list(map(tuple, cells[indices].tolist())) == distinct
