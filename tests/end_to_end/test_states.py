from tests.client.test_states import SWAP
from tests.end_to_end.terminal import ENTER, RIGHT
from tests.harness import free_port, until


def holds(game, states):
    until(lambda: game.view(states=True).cell_states == states)


def test_states_are_chosen_drawn_taken_and_pasted_without_colour(open_terminal, game):
    game.new(rows=12, cols=20, rule="/2/4")
    terminal = open_terminal("--style", "chars", NO_COLOR="1")
    terminal.type(f"@2 2{ENTER} ){RIGHT} ){RIGHT} @8 8{ENTER}")
    holds(game, {(2, 2): 1, (2, 3): 2, (2, 4): 3})
    terminal.shows("..123..")
    terminal.type(f"@2 3{ENTER}'")
    terminal.shows("Drawing in state 2")
    terminal.type(f" m{RIGHT}")
    holds(game, {(2, 2): 1, (2, 4): 3})
    terminal.type(f"y@6 6{ENTER}v")
    terminal.shows("│......3......")
    terminal.type(ENTER)
    holds(game, {(2, 2): 1, (2, 4): 3, (6, 6): 3})


def test_a_pattern_of_another_rule_offers_that_rule_and_lands_in_colour(terminal, game):
    terminal.paste("x = 3, y = 1, rule = WireWorld\nBAC!")
    terminal.shows("is for the rule WireWorld")
    terminal.type(f"y{ENTER}")
    until(lambda: list(game.view(states=True).cell_states.values()) == [2, 1, 3])

    def inks():
        terminal.read()
        lines = (terminal.screen.buffer[line].values() for line in range(20))
        return {char.fg for line in lines for char in line if char.data in "▀▄"}

    terminal.type("@0 0" + ENTER)
    terminal.until(lambda: len(inks()) == 3)


def test_a_daemon_that_the_terminal_starts_gets_its_folder_of_rules(open_terminal, tmp_path):
    (tmp_path / "Swap.rule").write_text(SWAP)
    default_url = f"ws://127.0.0.1:{free_port()}"
    terminal = open_terminal("--rules", tmp_path, url=None, default_url=default_url)
    terminal.type(f":rule Swap{ENTER}")
    terminal.shows("dead  Swap")


def test_a_held_pattern_shows_the_walls_that_its_rule_brings(open_terminal, game):
    terminal = open_terminal("--style", "chars", NO_COLOR="1")
    terminal.paste("x = 4, y = 1, rule = LifeHistory\nF.AD!")
    terminal.shows("is for the rule LifeHistory")
    terminal.type("y")
    terminal.shows("6~14")
