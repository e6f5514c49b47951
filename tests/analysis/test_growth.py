import numpy as np
import pytest

from lifed.analysis.growth import outgrows
from lifed.analysis.stepping import finished
from lifed.base.geometry import UNBOUNDED
from lifed.engine.boards import empty_board
from lifed.engine.rules.parsing import LIFE
from tests.oracle import GLIDER, moved, picture

BLOCK, PENTADECATHLON = picture("XX XX"), picture("..X....X.. XX.XXXX.XX ..X....X..")


def plane_of(cells):
    return empty_board(UNBOUNDED, LIFE).with_cells(np.array(sorted(cells)))


@pytest.mark.parametrize("limit", [1000, 4000, 10**6])
def test_a_glider_that_leaves_a_block_behind_outgrows_any_limit(limit):
    assert finished(outgrows(plane_of(BLOCK | moved(GLIDER, 6, 6)), limit))


@pytest.mark.parametrize("phase", range(15))
def test_an_oscillator_does_not_even_if_its_largest_phase_is_sampled_last(phase):
    assert not finished(outgrows(plane_of(PENTADECATHLON).after(phase), 512))
