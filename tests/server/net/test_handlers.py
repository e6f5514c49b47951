from lifed.game.performing import changes_a_game
from lifed.protocol.commands import COMMANDS
from lifed.server.net.handlers import handle


def test_every_command_has_a_handler():
    handled = {name for name, kind in COMMANDS.items() if kind in handle.registry}
    changes = {name for name, kind in COMMANDS.items() if changes_a_game(kind)}
    assert set(COMMANDS) - handled - changes == {"ack", "ping"}  # which the connection takes
    both = "place load rule new attempt assign check enlist move ready rematch"
    assert handled & changes == set(both.split())
