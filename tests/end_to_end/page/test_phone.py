"""The page at 390 × 720, by touch."""

import re

from playwright.sync_api import expect

from tests.end_to_end.page.conftest import PHONE
from tests.end_to_end.page.looking import board, button, says, shows, view_of
from tests.harness import until


def touch(page, kind, *places):
    points = [{"x": across, "y": down} for across, down in places]
    page.touches = getattr(page, "touches", None) or page.context.new_cdp_session(page)
    page.touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


def test_the_board_fills_the_screen_can_be_drawn_on_and_stays_in_sight(phone, game):
    box = phone.locator("#board").bounding_box()
    assert box["width"] == 390 and box["height"] > 480
    assert view_of(game, "phone").cols <= 390 / 12 + 2
    phone.touchscreen.tap(195, 300)
    shows(phone, population=1)
    for tab in ("Board", "Time", "People", "More"):
        button(phone, tab).tap()
        expect(phone.locator("#board")).to_be_in_viewport(ratio=1)
        assert phone.locator("#board").bounding_box()["height"] > 240
    assert phone.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == [390, 720]
    hint = "getComputedStyle(document.querySelector('[data-key=p]'), '::after').content"
    assert phone.evaluate(hint) == "none"


def test_a_tap_on_small_cells_zooms_in_instead_of_drawing(phone, game):
    button(phone, "Fit").tap()
    until(lambda: view_of(game, "phone").cols == 80)
    phone.touchscreen.tap(195, 300)
    says(phone, "now you can draw")
    phone.touchscreen.tap(195, 300)
    until(lambda: board(game))
    assert len(game.history().entries) == 1


def test_rewind_stays_under_a_finger_while_the_game_runs(phone, game):
    game.step(1000)
    game.play()
    button(phone, "Time").tap()
    expect(phone.locator("#rewind")).to_have_attribute("max", "1000")
    box = phone.locator("#rewind").bounding_box()
    down = box["y"] + box["height"] / 2
    touch(phone, "touchStart", (box["x"] + box["width"] - 8, down))
    for share in (0.8, 0.5):
        touch(phone, "touchMove", (box["x"] + share * box["width"], down))
    expect(phone.locator("#rewind-text")).to_have_text(re.compile(r"generation [45]\d\d$"))
    held = phone.locator("#rewind-text").inner_text()
    later = game.status().generation + 3
    until(lambda: int(phone.locator("#generation").inner_text().replace(",", "")) > later)
    assert phone.locator("#rewind-text").inner_text() == held
    touch(phone, "touchEnd")
    shows(phone, generation=held.split()[1])


def test_errors_of_custom_and_load_are_in_sight(phone):
    button(phone, "Board").tap()
    phone.locator("#file").set_input_files({"name": "a.txt", "mimeType": "", "buffer": b"1 x"})
    says(phone, "a.txt: line 1")
    button(phone, "Custom").tap()
    phone.locator("#pair").fill("99 1")
    button(phone, "Add").tap()
    says(phone, "off the board")


def test_a_dialog_taller_than_the_screen_keeps_its_message_in_sight(phone_on_its_side):
    phone = phone_on_its_side
    phone.keyboard.press("#")
    phone.locator("#rule").fill("B9")
    phone.keyboard.press("Enter")
    says(phone, "cannot have 9 neighbours")


def test_large_counts_stay_whole_and_apart_in_the_header(phone, game):
    game.step(10**15)
    game.lock()
    shows(phone, generation=f"{10**15:,}", state="stopped, locked")
    for text in phone.locator("header :is(dt, dd):visible").all():
        assert text.bounding_box()["height"] < 20
        assert text.evaluate("(text) => text.scrollWidth <= text.clientWidth")
    expect(button(phone, "Share")).to_be_in_viewport(ratio=1)


def test_a_viewer_sees_the_rule_edge_and_size(open_page, guarded):
    phone = open_page(f"{guarded.url}/?token=viewer", **PHONE)
    button(phone, "More").tap()
    expect(phone.get_by_text("Board: 40 × 80, dead, B3/S23")).to_be_in_viewport()
