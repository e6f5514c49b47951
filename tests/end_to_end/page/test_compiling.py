from playwright.sync_api import expect

from lifeclient import connect_blocking
from tests.cold import Cold
from tests.end_to_end.page.looking import banner, button, says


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
