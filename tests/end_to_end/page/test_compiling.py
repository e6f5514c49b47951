from playwright.sync_api import expect

from lifeclient import connect_blocking
from tests.cold import Cold, store_with_steps_to_replay
from tests.end_to_end.page.looking import banner, button, says, shows


def test_the_page_says_why_a_step_and_the_clock_wait(open_page, start_daemon, tmp_path):
    daemon = start_daemon("--rule", "/2/3", prelude=Cold(tmp_path).prelude)
    page = open_page(daemon.url)
    page.keyboard.press("n")
    expect(banner(page)).to_contain_text("lifed is compiling, only this once")
    button(page, "Cancel").click()
    expect(banner(page)).to_be_hidden()
    with connect_blocking(daemon.url) as game:
        game.play()
    says(page, "The game is waiting: lifed is compiling")


def test_the_page_says_why_a_stored_game_has_not_opened(open_page, start_daemon, tmp_path):
    daemon, cold = start_daemon(), Cold(tmp_path)
    store_with_steps_to_replay(daemon.url)
    daemon.kill()
    page = open_page(start_daemon(prelude=cold.prelude).url, ready=False)
    expect(banner(page)).to_contain_text("Connecting (lifed is compiling, only this once)")
    cold.let_go()
    shows(page, population=3)
