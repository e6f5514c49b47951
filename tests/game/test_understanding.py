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


@pytest.mark.parametrize("rate", [500, "max"])
@pytest.mark.parametrize(
    ("pattern", "kind", "period"),
    [("diehard", "died", None), ("pulsar", "settled", 3), ("glider", "settled", 160)],
)
def test_a_running_game_tells_once_how_it_ended(game, wire, rate, pattern, kind, period):
    game.new(rows=40, cols=40, edge="wrap")
    game.place(pattern, at=(10, 10))
    game.speed(rate)
    viewer = wire()
    viewer.ask("watch", rows=1, cols=1)
    game.play()
    event = viewer.receive("event")
    assert (event["kind"], event.get("period")) == (kind, period)
    while (message := viewer.receive("frame", "event"))["generation"] < event["generation"] + 400:
        assert message["type"] == "frame"
    game.clear()
    assert viewer.receive("event")["kind"] == "clear"
