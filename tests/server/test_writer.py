import pytest

from lifed.game import edits
from lifed.game.game import Order
from lifed.game.state import Defaults
from lifed.protocol import commands
from lifed.server.workers import Workers
from lifed.server.writer import Writer
from lifed.store.folder import Folder


async def test_a_bug_in_one_command_leaves_the_game_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(edits, "clear", lambda board: 1 / 0)
    game, _ = Folder(tmp_path).open("main", Defaults(), 0)
    writer = Writer(game, Workers().lane(), lambda *_: None, lambda _: None)
    await writer.submit(Order(commands.Set([(0, 0)])))
    with pytest.raises(ZeroDivisionError):
        await writer.submit(Order(commands.Clear()))
    assert (await writer.submit(Order(commands.Set([(0, 1)])))).population == 2
    await writer.close()
