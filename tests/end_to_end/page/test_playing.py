"""The page's everyday use, in Chromium."""

from playwright.sync_api import expect

from lifeclient import connect_blocking
from tests.end_to_end.page.looking import (
    board,
    button,
    drop,
    is_dark,
    paste,
    point,
    set_hidden,
    view_of,
)
from tests.harness import until
from tests.nginx import nginx_before
from tests.oracle import GLIDER, U_SHAPE, at_origin, moved, picture

MARKUP = "<img src=x onerror=alert(1)>"


def test_the_page_and_a_terminal_draw_for_each_other(open_page, terminal, game):
    page = open_page()
    page.mouse.move(*point(page, 10, 20))
    page.mouse.down()
    page.mouse.move(*point(page, 10, 24))
    page.mouse.up()
    page.mouse.move(0, 0)
    terminal.shows_cells({(10, col) for col in range(20, 25)})
    assert len(game.history().entries) == 1
    assert not is_dark(page, 30, 70)
    terminal.type("t30 70\r\r")
    until(lambda: is_dark(page, 30, 70))


def test_the_menus_keys_undo_and_the_rewind_slider(open_page, game):
    page = open_page()
    expect(page.get_by_role("button", name="Gosper glider gun")).to_be_visible()
    for keys, population in [("I", 17), ("c2", 48), ("u", 0), ("u", 17), ("r", 0), ("u", 17)]:
        for key in keys:
            page.keyboard.press(key)
        expect(page.locator("#population")).to_have_text(str(population))
    assert at_origin(board(game)) == U_SHAPE
    page.keyboard.press("]")
    page.keyboard.press("p")
    until(lambda: game.status().generation > 5)
    page.get_by_role("button", name="Stop").click()
    expect(page.locator("#state")).to_have_text("stopped")
    for generation in ("0", "3"):
        page.get_by_label("Rewind").fill(generation)
        expect(page.locator("#generation")).to_have_text(generation)
    assert game.status().rate == 20
    page.keyboard.press("q")
    until(lambda: game.status().viewers == 0)


def test_the_keyboard_alone_draws_and_places(open_page, game):
    page = open_page()
    page.get_by_role("button", name="Clear").click()  # Space must not press it again
    for key in ["ArrowRight", "Space", "t", "3", "Space", "4", "Enter", "Enter"]:
        page.keyboard.press(key)
    until(lambda: board(game) == {(20, 41), (3, 4)})
    page.keyboard.press("c")
    page.keyboard.press("o")
    page.keyboard.type("guy")
    expect(page.locator("#patterns .pick")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Rotate")).to_be_visible()
    for key in ["r", "f", "Enter"]:
        page.keyboard.press(key)
    until(lambda: at_origin(board(game)) == picture("..X X.X .XX"))


def test_files_are_dropped_pasted_and_downloaded(open_page, game):
    page = open_page()
    drop(page, "glider.rle", "bo$2bo$3o!")
    until(lambda: board(game) == moved(GLIDER, 18, 38))
    paste(page, "x = 1, y = 1\no!")
    expect(page.get_by_role("button", name="Rotate")).to_be_visible()
    page.mouse.click(*point(page, 2, 3))
    expect(page.locator("#population")).to_have_text("6")
    page.keyboard.press("a")
    with page.expect_download() as download:
        page.get_by_role("button", name="Rows and columns").click()
    assert download.value.path().read_text().startswith("2 3\n18 39\n")


def test_a_pinch_zooms_without_drawing_and_a_tap_draws(open_page, game, url):
    page = open_page(f"{url}?name=phone", viewport={"width": 390, "height": 800}, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    touch = page.context.new_cdp_session(page)
    for kind, spread in [
        ("touchStart", 20),
        ("touchMove", 50),
        ("touchMove", 100),
        ("touchEnd", 0),
    ]:
        fingers = [{"x": 195 + side * spread, "y": 300} for side in (-1, 1) if spread]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    until(lambda: view_of(game, "phone").cols < 30)
    page.touchscreen.tap(195, 300)
    expect(page.locator("#population")).to_have_text("1")


def test_huge_counts_are_exact_and_a_view_is_followed(open_page, game, url):
    game.new(edge="unbounded")
    game.place("blinker")
    game.step(2**53 + 1)
    game.watch(top=10**9, left=-(10**9), rows=50, cols=50)
    page = open_page(f"{url}?name=pupil")
    expect(page.locator("#generation")).to_have_text("9,007,199,254,740,993")
    button(page, game.hello.name).click()
    until(lambda: view_of(game, "pupil").covers(view_of(game, game.hello.name)))


def test_a_name_holding_markup_stays_text(open_page, url):
    page = open_page()
    with connect_blocking(url, name=MARKUP) as other:
        other.watch()
        other.clear()
        expect(page.locator("#people .follow")).to_have_text(MARKUP)
        expect(page.locator("#events")).to_contain_text(f"{MARKUP} cleared the board")
    assert page.locator("aside img").count() == 0


def test_a_viewers_link_cannot_edit_and_its_token_stays_private(open_page, start_daemon):
    daemon = start_daemon("--viewer-token", "look", "--host-token", "rule")
    page = open_page(f"{daemon.url}/?token=look")
    assert "look" not in page.url
    headers = daemon.get("/?token=look").headers
    assert headers["Referrer-Policy"] == "no-referrer"
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    page.reload()
    expect(page.locator("#state")).to_have_text("stopped")
    names = page.get_by_role("button").all_inner_texts()
    assert sorted(names) == ["+", "Fit", "Match", "Quit", "Save", "Share", "\N{MINUS SIGN}"]
    page.mouse.click(*point(page, 5, 5))
    page.keyboard.press("i")
    expect(page.locator("#message")).to_have_text("You can watch this game, but not change it.")
    with connect_blocking(daemon.url, token="rule") as game:
        game.set([(0, 0)])
        expect(page.locator("#population")).to_have_text("1")
        assert len(game.history().entries) == 1
    expect(open_page(daemon.url, ready=False).get_by_role("status").first).to_contain_text(
        "needs a token"
    )


def test_it_survives_a_restart_and_a_hidden_tab_stops_watching(open_page, start_daemon):
    daemon = start_daemon()
    page = open_page(daemon.url)
    daemon.stop()
    expect(page.locator("#state")).to_have_text("reconnecting")
    with connect_blocking(start_daemon(port=daemon.port).url) as game:
        game.place("glider")
        expect(page.locator("#population")).to_have_text("5")
        for hidden in (True, False):
            set_hidden(page, hidden)
            until(lambda hidden=hidden: game.status().viewers == (not hidden))


def test_keys_work_straight_after_a_name_and_undo_straight_after_an_edit(open_page, game):
    game.place("glider", at=(0, 0))
    page = open_page()
    page.fill("#name", "Ann")
    page.press("#name", "Enter")
    expect(page.locator("#name")).not_to_be_focused()
    expect(page.locator("#name")).to_have_attribute("placeholder", "Your name (Ann)")
    game.set([(9, 9)])
    expect(page.locator("#population")).to_have_text("6")
    button = "document.querySelector(`[data-key=${key}]:not(#placing *)`)"  # not a match's own
    page.evaluate(f"for (const key of 'cu') {button}.click()")
    until(lambda: [entry.kind for entry in game.history(2).entries] == ["clear", "undo"])


def test_through_tls_behind_nginx(open_page, start_daemon, certificate, tmp_path):
    daemon = start_daemon("--allow-host", "localhost", "--player-token", "pupil")
    with nginx_before(daemon, tmp_path) as site:
        page = open_page(f"{site}/games/a?token=pupil", ignore_https_errors=True)
        page.mouse.click(*point(page, 5, 5))
        expect(page.locator("#population")).to_have_text("1")
        button(page, "Share").click()
        expect(page.locator("#link")).to_have_value(f"{site}/games/a?token=pupil")
