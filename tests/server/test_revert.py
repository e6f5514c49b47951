"""Revert, and the events that say who did what, through a real daemon."""

from lifeclient import connect_blocking
from tests import oracle
from tests.harness import until


def as_person(name):
    return {"name": name, "key": f"the-key-that-{name}-keeps"}


def cells_in(game):
    return {tuple(map(int, line.split())) for line in game.export().text.splitlines()}


def test_the_board_is_what_the_glider_alone_would_have_made(url):
    with (
        connect_blocking(url, **as_person("ada")) as ada,
        connect_blocking(url, **as_person("bob")) as bob,
    ):
        ada.place("pulsar", at=(10, 10))
        bob.set(sorted(oracle.GLIDER))
        ada.step(100)
        together, alone = cells_in(ada), oracle.step(oracle.GLIDER, 100)
        assert not alone <= together  # they have met
        result = ada.revert()
        assert (result.generation, result.entry, result.reverted) == (100, 3, [1])
        assert cells_in(bob) == alone
        ada.revert(entry=3)
        assert cells_in(bob) == together
        ada.play()
        generation = bob.revert().generation
        until(lambda: ada.status().generation > generation)


def test_history_and_events_give_the_identity_and_nothing_of_a_guests_address(url, wire):
    viewer = wire()
    viewer.ask("watch", rows=1, cols=1)
    with connect_blocking(url, **as_person("ada")) as ada:
        ada.set([(0, 0)])
        event = viewer.receive("event")
        assert (event.get("identity"), event["who"]) == (ada.hello.identity, "ada")
        viewer.ask("set", cells=[[1, 1]])
        history = viewer.ask("history")
        assert [entry["identity"] for entry in history["entries"]] == [ada.hello.identity, None]
        assert "127.0.0.1" not in str(history)


def test_a_setting_that_changes_says_who_changed_it(url, wire):
    viewer = wire()
    viewer.ask("watch", rows=1, cols=1)
    with connect_blocking(url, **as_person("ada")) as ada:
        ada.speed(0.01)
        for command in (ada.stop, ada.play, ada.play, ada.stop, ada.lock):
            command()
        events = [viewer.receive("event") for _ in range(4)]
        assert [event["kind"] for event in events] == ["speed", "play", "stop", "lock"]
        assert {(event["who"], event.get("entry")) for event in events} == {("ada", None)}
        assert not ada.history().entries
