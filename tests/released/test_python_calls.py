"""Python calls of the first release, by name and by position."""

import inspect

import pytest

import lifeclient
from tests.oracle import GLIDER, moved, picture

NAMES = """BlockingClient Client Disconnected Entries Event Explained Exported Frame Games Hello
    Identified Inspected LifeError Listed People Placed Present Result Returned Status Stepped
    Viewed connect connect_blocking"""
METHODS = """status play stop step speed clear new set place inspect random load export view rule
    patterns identify undo redo rewind history restore fork games delete erase explain cursor who
    lock remove watch unwatch"""


def test_names():
    assert set(NAMES.split()) <= set(lifeclient.__all__)
    for name in METHODS.split():
        assert inspect.iscoroutinefunction(getattr(lifeclient.Client, name))
        assert inspect.isfunction(getattr(lifeclient.BlockingClient, name))


def test_fields_by_position(game):
    assert game.set([(0, 0), (0, 1)], True).population == 2
    assert game.set([(0, 0)], False).population == 1
    assert game.place("glider", (5, 6), 90, "vertical", True).at == (5, 6)
    assert picture(game.view().grid) == moved(picture("..X X.X .XX"), 5, 6)
    assert game.inspect("block").cells == [(0, 0), (0, 1), (1, 0), (1, 1)]
    assert game.step(4).generation == 4
    assert game.identify(10).apgcode == "xq4_153"
    assert game.rewind(3).generation == 3
    assert game.rewind(None, 2).generation == 1
    assert game.undo(5).generation == 3
    assert game.redo(6).generation == 1
    assert [entry.kind for entry in game.history(2).entries] == ["undo", "redo"]
    assert game.restore(2).population == 2
    assert game.export("coords").text == "0 0\n0 1\n"
    assert game.explain((0, 0)).neighbours == 1
    assert game.random(0.25, 7).population == 779
    assert "glider" in [each.key for each in game.patterns("c/4").patterns]
    game.speed(2.5), game.rule("HighLife"), game.lock(True), game.cursor((1, 2), 7)
    status, [person] = game.status(), game.who().people
    assert (status.rate, status.rule, status.locked) == (2.5, "B36/S23", True)
    assert (person.cursor, person.following) == ((1, 2), 7)
    copy = f"{game.hello.game}-copy"
    game.fork(copy)
    assert copy in [each.name for each in game.games().games]
    game.delete(copy)
    with pytest.raises(lifeclient.LifeError) as refusal:
        game.remove("nobody")
    assert (refusal.value.code, refusal.value.message) == ("not_found", str(refusal.value))


def test_fields_by_name(game):
    game.new(rows=9, cols=10, edge="wrap", rule="Life", keep=False)
    game.random(density=1, seed=0, top=1, left=2, rows=2, cols=3)
    assert game.erase(top=1, left=2, rows=1, cols=1).population == 5
    assert game.export(format="coords", top=2, left=3, rows=1, cols=1).text == "2 3\n"
    assert game.view(top=0, left=0, rows=4, cols=6, scale=2).grid == [".XX", ".XX"]
    assert game.identify(limit=9, top=1, left=3, rows=2, cols=2).kind == "still life"
    assert game.load(text="1 2", format="coords", grow=False).population == 1
    assert game.load(data=b"bo$2bo$3o!").population == 5
    game.place(text="0 0", format="coords", at=(0, 0), rotate=0, flip=None, replace=True)
    game.place(data=b"0 0", at=(0, 1)), game.set(cells=[(0, 2)], alive=True)
    assert game.inspect(text="0 0 1 1").rows == game.inspect(pattern="block").cols == 2
    stepped = game.step(generations=2)
    assert (stepped.generation, stepped.population, stepped.completed) == (2, 3, True)
    assert (game.rewind(back=1).generation, game.rewind(generation=0).warnings) == (1, ())
    status = game.status()
    assert (status.rows, status.cols, status.edge, status.running) == (9, 10, "wrap", False)
    bounds = status.bounds
    assert (bounds.top, bounds.left, bounds.rows, bounds.cols) == (0, 0, 1, 3)
    assert game.undo(entry=status.history.undo).redo == game.status().history.redo
    game.play(), game.stop(), game.clear()
    game.watch(top=0, left=0, rows=1, cols=2, scale=1, fps=9, compress=True, people=True, window=2)
    frame = next(each for each in game.notices() if isinstance(each, lifeclient.Frame))
    assert (frame.grid, frame.top, frame.left, frame.scale) == ([".."], 0, 0, 1)
    game.unwatch()


async def test_the_asyncio_client(url):
    other = await lifeclient.connect(url, game=None, name="bob", token=None)
    async with lifeclient.connect(url, name="ada") as game:
        assert (game.hello.name, game.hello.role, game.hello.protocol) == ("ada", "host", 1)
        await game.place("glider", (0, 0))
        async for frame in game.frames(top=0, left=0, rows=9, cols=9, scale=1, fps=1000):
            if frame.generation == 4:
                break
            await lifeclient.Client.step(game)
        assert picture(frame.grid) == moved(GLIDER, 1, 1)
        await game.remove("bob")
        with pytest.raises(lifeclient.Disconnected) as lost:
            await anext(other.notices())
        assert isinstance(lost.value, ConnectionError) and lost.value.close_code == 4002
    await other.close()
