"""What if, where from, and what came before, in a real terminal of 80 by 24."""

import base64

from lifeclient import connect_blocking
from tests import oracle
from tests.end_to_end.terminal import DOWN, ENTER, RIGHT, TAB
from tests.end_to_end.test_editor import holds
from tests.end_to_end.test_keeping_up import HOLDING
from tests.harness import until
from tests.oracle import GLIDER, moved, picture

BLOCK = moved(picture("XX XX"), 16, 16)
PICK_UP_GLIDER = f"@11 11{ENTER}oglider{ENTER}"


def line_for(game, at, **pose):
    summary = game.outcomes(pattern="glider", at=at, exactly=True, **pose).outcomes[0].summary
    return f"Here: {summary}"[:60]


def test_the_line_follows_the_piece_and_the_board(terminal, game):
    game.set(sorted(BLOCK))
    terminal.type(PICK_UP_GLIDER)
    terminal.shows(line_for(game, (10, 10)))
    terminal.type(f"{RIGHT * 2},")
    terminal.shows(line_for(game, (10, 12), advance=1))
    game.set([(30, 60), (30, 61), (30, 62)])
    terminal.shows("population 7", line_for(game, (10, 12), advance=1))
    game.play()
    terminal.hides("Here:")
    game.stop()
    terminal.shows("Here:")
    game.clear()
    terminal.hides("Here:")


def test_a_stale_line_goes_at_once_and_a_slow_one_holds_nothing_up(
    open_terminal, start_daemon, tmp_path
):
    until_cancelled = HOLDING.replace(
        "call.report(3, 4)",
        'pathlib.Path("held").touch()\n        if call.token.cause: break',
    )
    url = start_daemon(prelude=until_cancelled, cwd=tmp_path).url
    terminal = open_terminal(url=url)
    with connect_blocking(url) as game:
        game.set(sorted(BLOCK))
        terminal.type(PICK_UP_GLIDER)
        terminal.shows("Here:")
        (tmp_path / "hold-Outcomes").touch()
        terminal.type(RIGHT)
        terminal.hides("Here:")
        until((tmp_path / "held").exists)
        terminal.type(f",{ENTER}")
        holds(game, BLOCK | oracle.step(moved(GLIDER, 10, 11), 1))


def test_the_list_is_narrowed_and_a_choice_moves_only_the_ghost(terminal, game):
    game.set(sorted(BLOCK))
    listed = game.outcomes(pattern="glider", at=(10, 10)).outcomes
    way = next(
        each
        for each in listed
        if any(kind.made and "beehive" in (kind.name or "") for kind in each.objects)
    )
    terminal.type(f"{PICK_UP_GLIDER}w")
    terminal.shows("What if:", "Before", "After", listed[0].summary[:60])
    terminal.type(f"beehive{TAB}")
    terminal.shows("survivors only", "Nothing here")
    terminal.type(f"{TAB}{ENTER}")
    pose = {"rotate": way.rotate, "flip": way.flip, "advance": way.advance}
    terminal.shows(line_for(game, way.at, **pose))
    holds(game, BLOCK)
    terminal.type(ENTER)
    terminal.shows("population 9")
    game.place("glider", at=way.at, mode="xor", **pose)
    holds(game, BLOCK)


def test_an_origin_is_followed_back_and_copied(terminal, game):
    seed = moved(picture("XXX .X."), 15, 30)
    game.set(sorted(seed))
    game.step(30)
    cell = min(oracle.step(seed, 30))
    found = game.origin(cell)
    terminal.type(f"@{cell[0]} {cell[1]}{ENTER}|")
    terminal.shows("Where it came from", found.summary[:60])
    while not found.earliest:
        found = game.origin(cell, before=found.when)
        terminal.type("b")
        terminal.shows(found.summary[:60])
    terminal.hides("further back")
    terminal.type("y")
    terminal.writes(base64.b64encode(found.text.encode()))
    terminal.type("v")
    terminal.shows("Enter lands it")


def test_a_parent_is_taken_twice_and_steps_back_to_the_start(terminal, game):
    start = moved(GLIDER, 15, 30)
    game.set(sorted(start))
    for _ in range(2):
        terminal.type("`")
        terminal.shows("What came before", "Enter puts it on the board")
        terminal.type(ENTER)
        terminal.shows("Took the parent")
    terminal.type("nn")
    terminal.shows("generation 2")
    holds(game, start)


def test_a_parent_tells_of_neighbours_and_is_not_taken_once_its_cells_change(terminal, game):
    game.set([*BLOCK, (16, 19)])
    terminal.type(f"@16 16{ENTER}m{RIGHT}{DOWN}`")
    terminal.shows("other cells are near", "Enter puts it on the board")
    game.set([(16, 16)], alive=False)
    terminal.type(ENTER)
    terminal.shows("changed since that answer")
    holds(game, BLOCK ^ {(16, 16), (16, 19)})


def test_no_parent_offers_a_wider_margin(terminal, game):
    game.rule("B/S")
    game.set(sorted(BLOCK))
    terminal.type("`")
    terminal.shows("W wider margin (2)")
    terminal.type("w")
    terminal.shows("W wider margin (3)")
    terminal.escape("What came before")


def test_the_help_has_the_keys(terminal):
    for words in ("What if?", "Origin:", "Parent:"):
        terminal.type(f"?{words}")
        terminal.shows(f"  {words}")
        terminal.escape("Help:")
