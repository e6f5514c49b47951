import pytest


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
    assert viewer.receive("event")["kind"] == "play"
    event = viewer.receive("event")
    assert (event["kind"], event.get("period")) == (kind, period)
    while (message := viewer.receive("frame", "event"))["generation"] < event["generation"] + 400:
        assert message["type"] == "frame"
    game.clear()
    assert viewer.receive("event")["kind"] == "clear"
