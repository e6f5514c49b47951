"""What a person at a terminal is told while the daemon waits for its compiler."""

import pytest

from tests.cold import Cold
from tests.end_to_end.terminal import Terminal


@pytest.fixture
def daemon(start_daemon, tmp_path):
    return start_daemon("--rule", "/2/3", prelude=Cold(tmp_path).prelude)


def test_the_terminal_says_why_a_step_and_the_clock_wait(terminal, game):
    terminal.type("n")
    terminal.shows("lifed is compiling, only this once  Escape cancels")
    terminal.escape("Escape cancels")
    game.play()
    terminal.shows("The game is waiting: lifed is compiling")


def test_the_shell_says_why_it_waits(url, tmp_path):
    shell = Terminal(["--url", url, "step"], tmp_path)
    try:
        shell.shows("waiting: lifed is compiling, only this once (Ctrl-C cancels)")
    finally:
        shell.close()
