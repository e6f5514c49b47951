import asyncio

import pytest

import lifeclient
from lifeclient import Disconnected, LifeError, connect_blocking
from tests.harness import until


def test_a_fork_is_apart_and_has_the_history(game, url):
    game.place("glider", at=(0, 0))
    game.step(8)
    name = f"{game.hello.game}-copy"
    game.fork(name)
    with connect_blocking(url, game=name) as copy:
        assert copy.view() == game.view()
        assert copy.undo().population == 0
    assert game.status().population == 5
    with pytest.raises(LifeError, match="already"):
        game.fork(name)


def test_deleting_a_game_sends_its_viewers_away(game, daemon):
    game.set([(0, 0)])
    frames = game.frames()
    next(frames)
    game.delete(game.hello.game)
    with pytest.raises(Disconnected) as lost:
        next(frames)
    assert lost.value.close_code == 4001
    assert not list(daemon.data_dir.glob(f"{game.hello.game}*"))
    with connect_blocking(daemon.url) as main, pytest.raises(LifeError, match="main"):
        main.delete("main")


def test_looking_at_a_game_stores_nothing(game, daemon):
    game.view(), game.history(), game.stop()
    assert not list(daemon.data_dir.glob(f"{game.hello.game}*"))


def test_an_empty_game_pauses_and_leaves_memory_but_main_runs_on(start_daemon):
    daemon = start_daemon("--idle-seconds", 0)
    for name in ("main", "side"):
        with connect_blocking(daemon.url, game=name) as game:
            game.place("block")
            game.play()
    until(lambda: "side is stopped and out of memory" in daemon.log)
    with connect_blocking(daemon.url) as game:
        listed = [(each.name, each.running, each.population) for each in game.games().games]
    assert listed == [("main", True, 4), ("side", False, 4)]


async def test_five_people_undo_one_clear(url):
    people = [await lifeclient.connect(url) for _ in range(5)]
    await people[0].place("block")
    await people[0].clear()
    entry = (await people[0].status()).history.undo
    answers = await asyncio.gather(*(each.undo(entry) for each in people), return_exceptions=True)
    assert sorted(getattr(answer, "code", "") for answer in answers) == ["", *["conflict"] * 4]
    assert (await people[0].status()).population == 4
    await asyncio.gather(*(each.close() for each in people))
