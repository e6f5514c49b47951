"""The main paths through the page, in Firefox and WebKit, as a classroom gets it: without TLS."""

import pytest

from lifeclient import connect_blocking
from tests.end_to_end.page.driving import CONTROL, ENTER, LEFT, RIGHT
from tests.end_to_end.page.firefox import Firefox
from tests.end_to_end.page.looking import CELL, board
from tests.end_to_end.page.matches import spot_in
from tests.end_to_end.page.webkit import WebKit
from tests.harness import until
from tests.oracle import GLIDER, U_SHAPE, at_origin, moved

GLIDER_RLE = "bo$2bo$3o!"
PASTE_FIELD = """(document.querySelector("dialog") ?? document.body)
    .appendChild(Object.assign(document.createElement("textarea"), { id: "pasted" })).focus()"""
SLOW_NETWORK = """((send) => {
    WebSocket.prototype.send = function (text) { setTimeout(() => send.call(this, text), 1500); };
})(WebSocket.prototype.send)"""


@pytest.fixture(scope="module", params=[Firefox, WebKit])
def other(request, tmp_path_factory):
    started = request.param(tmp_path_factory.mktemp("profile"))
    yield started
    started.close()
    assert not started.problems


@pytest.fixture
def tab(other, url):
    other.open(url)
    other.shows("life-people h2", "1 watching")
    return other


def clipboard(tab):
    """What Ctrl-V puts into a field."""
    tab.evaluate(PASTE_FIELD)
    tab.press("v", holding=CONTROL)
    text = until(lambda: tab.text_of("#pasted", "value"))
    tab.evaluate("document.querySelector('#pasted').remove()")
    return text


def copy_at_once(tab, act, message):
    """It tries again, since on a busy machine the daemon may answer too late for one press."""

    def attempt():
        act()
        return until(lambda: tab.text_of(".message")) == message

    until(attempt, lambda: tab.text_of(".message"))
    return clipboard(tab)


def test_drawing_the_menu_and_undo(tab, game):
    across, down = (place + CELL / 2 for place in tab.middle_of("life-board"))
    tab.drag(tab.middle_of(".tool"))
    tab.drag((across, down), (across + 2 * CELL, down))
    until(lambda: board(game) == {(20, 40), (20, 41), (20, 42)})
    tab.press(f"{RIGHT} ")
    tab.shows("header", "Population4")
    tab.press("i")
    tab.shows("header", "Population17")
    assert at_origin(board(game)) == U_SHAPE
    tab.press("p")
    tab.shows("header", "Staterunning")
    tab.press("u")
    until(lambda: game.status().population == 4)


def test_rewinding_by_drag_and_by_keys(tab, game):
    game.step(2**53 + 1)
    tab.shows("header", "Generation9,007,199,254,740,993")
    tab.evaluate("document.querySelector('.slider + .slider input').focus()")
    tab.press(LEFT * 3 + RIGHT)
    tab.shows("header", "Generation9,007,199,254,740,991")
    across, down = tab.middle_of(".slider + .slider input")
    tab.drag((across, down), (across - 200, down))
    until(lambda: game.status().generation == 0)


def test_the_library_and_a_large_file(tab, game):
    tab.press(f"oglider{ENTER}")
    tab.shows(".banner", "to place it")
    tab.press(ENTER)
    until(lambda: at_origin(board(game)) == GLIDER)
    tab.evaluate(
        """(() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["x = 1, y = 1\\no!", " ".repeat(14e6)], "a.rle"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        })()"""
    )
    until(lambda: game.status().population == 1)


def test_tokens_a_lock_a_restart_and_share(other, start_daemon):
    tokens = "--host-token=host", "--player-token=player"
    daemon = start_daemon(*tokens)
    other.open(f"{daemon.url}/?token=stale")
    other.shows(".banner", "token is wrong")
    other.open(f"{daemon.url}/?token=player")
    other.shows(".self", "player")
    daemon.stop()
    other.shows("header", "Statereconnecting")
    with connect_blocking(start_daemon(*tokens, port=daemon.port).url, token="host") as host:
        host.lock()
        other.shows("header", "Statestopped, locked")
    other.press("c")
    other.shows(".message", "is locked")
    other.click("Share")
    other.shows("dialog input", "=player", "value")
    other.click("Copy", "dialog button")
    other.shows("dialog .message", "Copied the link")
    assert clipboard(other) == other.text_of("dialog input", "value")


def test_a_puzzle_is_checked(tab, game):
    tab.click("Puzzles", "nav a")
    tab.click("", "ol button")
    tab.shows(".task summary", "Hold still")
    game.set([(5, 5), (5, 6), (6, 5), (6, 6)])
    tab.click("Check")
    tab.shows(".task summary", "Solved")


def test_a_move_of_turns(tab, game):
    game.match("turns")
    game.enlist(2)
    tab.click("Join the match")
    tab.shows("dialog", "Your name")
    tab.press(f"Ann{ENTER}")
    tab.shows(".hint", "Your move")
    for cell in (8, 10), (8, 11), (9, 10):  # they become a block
        tab.drag(spot_in(tab.box_of("life-board"), *cell))
    tab.click("Ready")
    tab.shows(".teams b", str(game.status().match.bonus + 4))
    assert board(game) == {(8, 10), (8, 11), (9, 10), (9, 11)}


def test_the_board_is_copied_and_pasted_by_keys_and_through_a_field(tab, game):
    game.place("glider", at=(5, 5))
    message = "Copied the board's RLE without its walls."
    assert GLIDER_RLE in copy_at_once(tab, lambda: tab.press("y"), message)
    tab.press("v", holding=CONTROL)
    tab.shows(".banner", "to place it")
    tab.press(ENTER)
    until(lambda: game.status().population == 10)
    tab.click("More", "summary")
    tab.click("Paste")
    tab.shows("dialog", "A pattern, or a post")
    tab.press("3o!")
    tab.click("Use it")
    tab.shows(".banner", "to place it")


def test_a_selection_is_cut(tab, game):
    def cut():
        game.set(moved(GLIDER, 5, 5))
        tab.press("a", holding=CONTROL)
        tab.click("Cut")

    assert copy_at_once(tab, cut, "Cut 3 × 3 cells as RLE.").endswith(f"{GLIDER_RLE}\n")
    until(lambda: not board(game))


@pytest.mark.parametrize(("is_secure", "length"), [(False, 4), (True, 5)])
def test_a_pattern_is_copied_as_a_link(other, url, game, is_secure, length):
    def save():
        other.press("a")
        other.click("Copy as a link")

    game.set([(0, col) for col in range(length)])
    other.open(url, is_secure)
    other.shows("header", f"Population{length}")
    assert copy_at_once(other, save, "Copied a link to this pattern.").endswith(f"{length}o%21")


def test_a_text_that_comes_too_late_is_copied_by_another_press(tab, game):
    if not isinstance(tab, WebKit):
        pytest.skip("only WebKit ends a press so soon")
    game.set([(0, col) for col in range(7)])
    tab.evaluate(SLOW_NETWORK)
    tab.press("y")
    tab.click("Copy now")
    tab.shows(".message", "Copied the board's RLE")
    assert "7o!" in clipboard(tab)


def test_an_origin_is_copied_with_no_text_selected(tab, game):
    game.set([(20, 40), (20, 41), (21, 40)])
    game.step(2)
    tab.shows("header", "Population4")
    tab.press(f"{RIGHT}|")
    tab.click("Copy RLE")
    tab.shows("dialog .message", "Copied the ingredients")
    assert clipboard(tab) == game.origin((20, 40)).text
