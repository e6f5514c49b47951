"""Revert, and the events that say who did what, through a real daemon."""

import asyncio
import random
from contextlib import suppress

import lifeclient
from lifeclient import connect_blocking
from tests import oracle
from tests.harness import until

PEOPLE = ["ada", "bob", "eve"]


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


async def _edit_and_revert_until_lost(url, name, chance, sent, acknowledged):
    """`sent` has all of a person's commands: the cells to draw, or None for a revert."""
    with suppress(lifeclient.Disconnected):
        async with lifeclient.connect(url, **as_person(name)) as game:
            while True:
                left_to_revert = sum(1 if cells else -1 for cells in sent)
                if left_to_revert and chance.random() < 0.4:
                    sent.append(None)
                    await game.revert()
                else:
                    corner = chance.randrange(9), chance.randrange(9)
                    sent.append(sorted(oracle.moved(oracle.R_PENTOMINO, *corner)))
                    await game.set(sent[-1])
                acknowledged[name] = len(sent)
                await game.step(1)


async def _kill_in_the_middle(daemon, chance, sent, acknowledged):
    wanted = sum(acknowledged.values()) + 25
    people = asyncio.gather(
        *(
            _edit_and_revert_until_lost(daemon.url, name, chance, sent[name], acknowledged)
            for name in PEOPLE
        )
    )
    while sum(acknowledged.values()) < wanted and not people.done():
        await asyncio.sleep(0.005)
    daemon.kill()
    await people


def _expected(entries, sent, generation):
    """The board, from what each person sent and the order and generations that history gives."""
    commands = {name: iter(each) for name, each in sent.items()}
    live = {name: [] for name in sent}
    for entry in entries:
        if cells := next(commands[entry.who]):
            live[entry.who].append((entry.entry, entry.generation, cells))
        else:
            live[entry.who].pop()
    edits = sorted(edit for each in live.values() for edit in each)
    board, now = set(), 0
    for _, then, cells in [*edits, (None, generation, [])]:
        board, now = oracle.step(board, then - now, 12, 12, "wrap") | set(cells), then
    return board


def test_reverts_by_several_people_survive_kills(start_daemon):
    chance, options = random.Random(1), ("--rows", 12, "--cols", 12, "--edge", "wrap")
    sent, acknowledged = {name: [] for name in PEOPLE}, dict.fromkeys(PEOPLE, 0)
    daemon = start_daemon(*options)
    for _ in range(3):
        asyncio.run(_kill_in_the_middle(daemon, chance, sent, acknowledged))
        daemon = start_daemon(*options)
        with connect_blocking(daemon.url) as game:
            history = game.history(limit=1000)
            for name in PEOPLE:
                kept = sum(entry.who == name for entry in history.entries)
                assert acknowledged[name] <= kept <= len(sent[name])
                del sent[name][kept:]
            assert cells_in(game) == _expected(history.entries, sent, history.generation)
