"""The web page, in Chromium."""

import io
import re

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from lifeclient import connect_blocking
from tests.harness import PATIENCE, required, until
from tests.oracle import GLIDER, U_SHAPE, at_origin, moved, picture

MARKUP = "<img src=x onerror=alert(1)>"
CELL = 12  # pixels, for the default board in a window of the default size
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="module")
def browser():
    path = required("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def open_page(browser, url):
    contexts, problems = [], []

    def visit(address=url, ready=True, **options):
        contexts.append(
            browser.new_context(**{"viewport": {"width": 1300, "height": 720}} | options)
        )
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "console", lambda line: "Content Security" in line.text and problems.append(line.text)
        )
        page.goto(address.replace("ws", "http", 1))
        if ready:
            expect(page.locator("#viewers")).to_contain_text(re.compile("[1-9] watching"))
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not problems


def point(page, row, col):
    """The middle of a cell of the default board."""
    box = page.locator("#board").bounding_box()
    return (
        box["x"] + box["width"] / 2 + (col - 39.5) * CELL,
        box["y"] + box["height"] / 2 + (row - 19.5) * CELL,
    )


def is_dark(page, row, col):
    return (
        Image.open(io.BytesIO(page.screenshot())).convert("L").getpixel(point(page, row, col)) < 110
    )


def board(game):
    return picture(game.view().grid)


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
    expect(page.locator("#patterns button")).to_have_count(1)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Rotate")).to_be_visible()
    for key in ["r", "f", "Enter"]:
        page.keyboard.press(key)
    until(lambda: at_origin(board(game)) == picture("..X X.X .XX"))


def test_files_are_dropped_pasted_and_downloaded(open_page, game):
    page = open_page()
    page.evaluate(
        """() => {
            const dataTransfer = new DataTransfer();
            dataTransfer.items.add(new File(["bo$2bo$3o!"], "glider.rle"));
            dispatchEvent(new DragEvent("drop", { dataTransfer }));
        }"""
    )
    until(lambda: board(game) == moved(GLIDER, 18, 38))
    page.evaluate(
        """() => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "x = 1, y = 1\\no!");
            document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
        }"""
    )
    expect(page.get_by_role("button", name="Rotate")).to_be_visible()
    page.mouse.click(*point(page, 2, 3))
    expect(page.locator("#population")).to_have_text("6")
    page.keyboard.press("a")
    with page.expect_download() as download:
        page.get_by_role("button", name="Rows and columns").click()
    assert download.value.path().read_text().startswith("2 3\n18 39\n")


def view_of(game, name):
    return next(person.view for person in game.who().people if person.name == name)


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
    page.get_by_role("button", name=game.hello.name).click()
    until(lambda: view_of(game, "pupil").covers(view_of(game, game.hello.name)))


def test_a_name_holding_markup_stays_text(open_page, url):
    page = open_page()
    with connect_blocking(url, name=MARKUP) as other:
        other.watch()
        other.clear()
        expect(page.locator("#people")).to_have_text(MARKUP)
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
    assert sorted(names) == ["+", "Fit", "Quit", "Save", "\N{MINUS SIGN}"]
    page.mouse.click(*point(page, 5, 5))
    page.keyboard.press("i")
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
        for hidden in (True, False):  # a headless tab is never really hidden
            page.evaluate(
                """(value) => {
                    Object.defineProperty(document, "hidden", { value, configurable: true });
                    document.dispatchEvent(new Event("visibilitychange"));
                }""",
                hidden,
            )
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
    page.evaluate("for (const key of 'cu') document.querySelector(`[data-key=${key}]`).click()")
    until(lambda: [entry.kind for entry in game.history(2).entries] == ["clear", "undo"])
