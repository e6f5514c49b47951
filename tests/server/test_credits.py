"""A board's name, discoverer and comments, through a real daemon."""

import pytest

from lifeclient import connect_blocking

LINES = "#N Blinker\n#O John Conway\n#C It blinks.\n"
FILE = f"{LINES}x = 3, y = 1, rule = B3/S23\n3o!\n"
CREDITS = ("Blinker", "John Conway", ("It blinks.",))
NONE = (None, None, ())


def credits_of(game):
    about = game.about()
    assert game.status().pattern == about.name
    return about.name, about.discoverer, about.comments


def test_they_come_when_a_pattern_replaces_the_board_and_stay_through_edits(game):
    assert game.inspect(text=FILE).discoverer == "John Conway"
    game.place(text=FILE)
    assert credits_of(game) == NONE
    game.place(text=FILE, replace=True)
    game.step(3)
    game.place("glider")
    game.revert()
    game.rewind(1)
    assert credits_of(game) == CREDITS
    assert LINES in game.export("rle").text


@pytest.mark.parametrize(
    ("name", "fields"),
    [("clear", {}), ("new", {}), ("load", {"text": "0 0"}), ("attempt", {"puzzle": "blinker"})],
)
def test_they_go_with_a_fresh_start_and_come_back_with_undo(game, name, fields):
    game.load(text=FILE)
    getattr(game, name)(**fields)
    assert credits_of(game) == NONE
    game.undo()
    assert credits_of(game) == CREDITS
    game.redo()
    assert credits_of(game) == NONE


def test_an_export_can_leave_out_the_walls_and_the_credits(game):
    game.load(text=FILE)
    assert ":P80,40" in game.export("rle").text
    assert game.export("rle", walls=False).text == f"#CXRLE Pos=38,19\n{FILE}"
    assert "\n#R B3/S23\n" in game.export("macrocell", walls=False).text
    assert "#N" not in game.export("rle", credits=False).text + game.export("rle", top=1).text
    assert LINES in game.export("rle", top=1, credits=True).text
    game.place("glider", replace=True)
    assert credits_of(game)[:2] == ("Glider", "Richard K. Guy")
    assert "#N" not in game.export("rle").text
    assert "#O Richard K. Guy" in game.export("rle", credits=True).text


def test_they_survive_a_kill_a_fork_and_the_thinning_of_their_entry(start_daemon):
    daemon = start_daemon("--rows", 1024, "--cols", 1024, "--max-history-mib", 1)
    with connect_blocking(daemon.url) as game:
        game.load(text=FILE)
        for _ in range(16):
            game.random()
        assert game.status().history.entry > 3
        game.fork("copy")
    daemon.kill()
    url = start_daemon("--rows", 1024, "--cols", 1024).url
    for name in ("main", "copy"):
        with connect_blocking(url, game=name) as game:
            assert credits_of(game) == CREDITS
