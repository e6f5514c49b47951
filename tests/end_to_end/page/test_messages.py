"""The page always says what happened."""

import random
import signal

import pytest
from playwright.sync_api import expect

from lifeclient import connect_blocking
from tests.end_to_end.page.looking import (
    board,
    button,
    drag,
    drop,
    is_dark,
    paste,
    point,
    says,
    says_nothing,
    shows,
)
from tests.harness import until


def test_a_locked_game_says_why_for_as_long_as_it_is_locked(open_page, guarded):
    page = open_page(f"{guarded.url}/?token=player")
    with connect_blocking(guarded.url, token="host") as host:
        for attempt in (
            lambda: page.keyboard.press("c"),
            lambda: button(page, "Play").click(),
            lambda: drag(page, point(page, 5, 5), point(page, 5, 9)),
            lambda: paste(page, "o!"),
        ):
            host.lock()
            shows(page, state="stopped, locked")
            attempt()
            says(page, "A host has locked this game")
            host.lock(False)
            says_nothing(page)
        assert not host.history().entries


def test_drawing_from_too_far_out_says_so_until_one_zooms_in(page, game):
    game.new(rows=4000, cols=4000)
    expect(page.locator("#shape")).to_contain_text("4,000")
    page.mouse.click(*point(page, 20, 40))
    says(page, "zoom in")
    page.mouse.wheel(0, -2000)
    says_nothing(page)


def test_a_frozen_daemon_is_noticed_and_its_strokes_are_not_shown_as_cells(open_page, start_daemon):
    daemon = start_daemon()
    page = open_page(daemon.url)
    daemon.process.send_signal(signal.SIGSTOP)
    page.mouse.click(*point(page, 20, 10))
    page.mouse.move(0, 0)
    expect(page.locator("#banner")).to_contain_text("Waiting for the daemon")
    assert not is_dark(page, 20, 10)
    expect(page.locator("#banner")).to_contain_text("not answering")
    page.keyboard.press("c")
    says(page, "Not sent")
    daemon.process.send_signal(signal.SIGCONT)
    shows(page, state="stopped", population=1)
    says_nothing(page)
    until(lambda: is_dark(page, 20, 10))


def test_an_edit_that_was_lost_with_the_daemon_is_told_of_afterwards(open_page, start_daemon):
    daemon = start_daemon()
    page = open_page(daemon.url)
    daemon.process.send_signal(signal.SIGSTOP)
    page.mouse.click(*point(page, 20, 10))
    daemon.kill()
    start_daemon(port=daemon.port)
    shows(page, state="stopped", population=0)
    says(page, "may not have been done")


def test_a_name_needs_no_new_connection_so_the_click_that_ends_it_draws(page, game):
    [before] = [person.id for person in game.who().people if person.view]
    page.locator("#name").press_sequentially("Ann")
    page.mouse.click(*point(page, 3, 4))
    until(lambda: board(game) == {(3, 4)})
    assert game.history().entries[0].who == "Ann"
    assert [person.id for person in game.who().people if person.name == "Ann"] == [before]


def test_a_removed_person_stays_out(open_page, url, game):
    page = open_page(f"{url}?name=vandal")
    game.remove("vandal")
    for _ in range(2):
        shows(page, state="removed")
        expect(page.locator("#banner")).to_contain_text("A host removed you from this game.")
        page.reload()
    tab = open_page(url, ready=False, beside=page)
    shows(tab, state="removed")
    tab.keyboard.press("q")
    says(tab, "already out")
    until(lambda: len(game.who().people) == 1)
    button(tab, "Open another game").click()
    button(tab, "Open").click()
    shows(tab, game="main")
    tab.keyboard.press("g")
    tab.get_by_role("link", name=game.hello.game, exact=True).click()
    shows(tab, game=game.hello.game, state="stopped")


def test_a_removal_holds_against_the_same_link_but_not_a_higher_role(open_page, guarded):
    link = f"{guarded.url}/?token=player&name=vandal"
    page = open_page(link)
    with connect_blocking(guarded.url, token="host") as host:
        host.remove("vandal")
    shows(page, state="removed")
    for address in (link, guarded.url):
        shows(open_page(address, ready=False, beside=page), state="removed")
    shows(open_page(f"{guarded.url}/?token=host", beside=page), role="host")


@pytest.mark.parametrize("is_present", [True, False])
def test_a_deleted_game_is_not_made_again(open_page, start_daemon, is_present):
    daemon = start_daemon()
    with connect_blocking(daemon.url) as main:
        page = open_page(f"{daemon.url}/games/side")
        page.keyboard.press("1")
        expect(page.locator("#events")).to_contain_text("placed Glider")
        if not is_present:
            page.goto(page.url.replace("games/side", "healthz"))
        main.delete("side")
        if not is_present:
            page.go_back()
        for _ in range(2):
            expect(page.locator("#banner")).to_contain_text("This game was deleted.")
            page.reload()
        shows(open_page(page.url, ready=False, beside=page), state="deleted")
        button(page, "Open the main game").click()
        shows(page, game="main")
        assert [each.name for each in main.games().games] == ["main"]


def test_a_large_file_is_compressed_and_a_refusal_outlasts_the_reconnect(open_page, start_daemon):
    page = open_page(start_daemon("--max-message-bytes", 100_000).url)
    drop(page, "noise.rle", random.Random(1).randbytes(100_000).hex())
    says(page, "noise.rle: that is over the daemon's limit")
    expect(page.locator("#banner")).to_be_hidden()
    shows(page, state="stopped")
    says(page, "noise.rle")
    drop(page, "roomy.rle", f"x = 1, y = 1\no!\n{' ' * 14_000_000}")
    shows(page, population=1)
    says_nothing(page)


def test_a_huge_number_in_custom_is_off_the_board(page):
    page.keyboard.press("t")
    page.keyboard.type(f"{'9' * 30} 1\n")
    expect(page.locator("#custom #message")).to_contain_text("rows run from 0 to 39")
    page.keyboard.press("Escape")
    says_nothing(page)


def test_tokens_wrong_missing_and_shared_between_tabs(open_page, guarded):
    for path, cause in [("/", "needs a token"), ("/?token=stale", "token is wrong")]:
        refused = open_page(guarded.url + path, ready=False)
        expect(refused.locator("#banner")).to_contain_text(cause)
    page = open_page(f"{guarded.url}/?token=player")
    page.goto(f"{page.url}?token=stale")
    shows(page, role="player", state="stopped")
    says(page, "token is wrong")
    shows(open_page(f"{guarded.url}/games/second", beside=page), role="owner", game="second")
    page.keyboard.press("q")
    stranger = open_page(guarded.url, ready=False, beside=page)
    expect(stranger.locator("#banner")).to_contain_text("needs a token")
    page.goto(f"{page.url}games/Second")
    expect(page.locator("body")).to_contain_text("a-z, 0-9")


def test_a_file_that_is_slow_to_arrive_is_compressed_and_waited_for(open_page, start_daemon):
    daemon = start_daemon("--max-message-bytes", 500_000)
    page = open_page(daemon.url)
    page.clock.install()
    page.reload()
    shows(page, state="stopped", viewers="1 watching")
    noise = random.Random(1)
    comments = "".join(f"#C {noise.randbytes(30).hex()}\n" for _ in range(8000))
    daemon.process.send_signal(signal.SIGSTOP)
    drop(page, "slow.rle", f"{comments}x = 1, y = 1\no!")
    expect(page.locator("#banner")).to_contain_text("Waiting for the daemon")
    page.clock.fast_forward(30_000)
    expect(page.locator("#banner")).to_contain_text("may still be on its way")
    daemon.process.send_signal(signal.SIGCONT)
    shows(page, population=1, state="stopped")
    says_nothing(page)


def test_a_long_command_can_be_cancelled_before_it_reports_progress(open_page, start_daemon):
    daemon = start_daemon()
    page = open_page(daemon.url)
    daemon.process.send_signal(signal.SIGSTOP)
    page.keyboard.press("d")
    expect(page.locator("#banner")).to_contain_text("Identifying…")
    button(page, "Cancel").click()
    says(page, "Cancelled")
    daemon.process.send_signal(signal.SIGCONT)
    expect(page.locator("#banner")).to_be_hidden()


def test_word_of_a_lock_ends_when_another_host_changes_it(page, game):
    page.locator("#more summary").click()
    button(page, "Lock").click()
    says(page, "Locked: only hosts")
    game.lock(False)
    says_nothing(page)
    game.lock()
    button(page, "Unlock").click()
    says(page, "Unlocked")
    game.lock()
    says_nothing(page)


def test_pasting_ordinary_text_says_that_it_is_not_a_pattern(page):
    for text in ("See you at lunch", "https://example.org/a?b=1"):
        paste(page, text)
        says(page, "That text is not a pattern")
