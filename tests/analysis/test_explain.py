import pytest

from tests import oracle
from tests.oracle import picture


@pytest.mark.parametrize("edge", ["dead", "wrap", "infertile"])
def test_explain_foretells_each_cell(game, edge):
    game.new(rows=5, cols=6, edge=edge)
    game.random(seed=3)
    cells = picture(game.view().grid)
    told = {(row, col) for row in range(5) for col in range(6) if game.explain((row, col)).lives}
    assert told == oracle.step(cells, 1, 5, 6, edge)
