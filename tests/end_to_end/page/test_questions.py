"""The three questions: what if, where from, and what came before."""

import json

from playwright.sync_api import expect

from tests.end_to_end.page.looking import (
    banner,
    board,
    button,
    canvas,
    dialog,
    drag,
    open_more,
    paste,
    point,
    press,
    says,
    says_nothing,
    shows,
)
from tests.harness import until

GLIDER = "x = 3, y = 3\nbo$2bo$3o!"
BLOCK = {(20, 40), (20, 41), (21, 40), (21, 41)}
TETROMINO = [(20, 39), (20, 40), (20, 41), (21, 41)]  # it becomes a beehive


def line(page):
    return page.get_by_text("If it lands here:")


def hold_glider(page):
    paste(page, GLIDER)
    expect(button(page, "Mode: or")).to_be_visible()


def reads(element, summary):
    expect(element).to_contain_text(f"{summary}.", ignore_case=True)


def what_if(game, at, **fields):
    return game.outcomes(text=GLIDER, at=at, exactly=True, **fields).outcomes[0].summary


def test_the_line_follows_the_piece_and_the_board_and_is_silent_while_it_runs(page, game):
    room = canvas(page).bounding_box()
    hold_glider(page)
    page.mouse.move(*point(page, 16, 36))
    expect(line(page)).to_have_count(0)
    game.set(sorted(BLOCK))
    reads(line(page), what_if(game, (15, 35)))
    press(page, "ArrowRight", ",")
    reads(line(page), what_if(game, (15, 36), advance=1))
    press(page, "r")
    reads(line(page), what_if(game, (15, 36), advance=1, rotate=90))
    game.set([(5, 5), (5, 6), (5, 7)])
    reads(line(page), what_if(game, (15, 36), advance=1, rotate=90))
    assert canvas(page).bounding_box() == room
    game.play()
    expect(line(page)).to_have_count(0)
    says_nothing(page)


def test_a_slow_line_is_never_shown_stale_and_is_cancelled_before_the_piece_lands(open_page, game):
    sent, is_slow = [], []

    def relay(socket):
        daemon = socket.connect_to_server()

        def forward(text):
            sent.append(json.loads(text))
            if not (is_slow and sent[-1]["cmd"] == "outcomes"):
                daemon.send(text)

        socket.on_message(forward)

    game.set(sorted(BLOCK))
    page = open_page(prepare=lambda page: page.route_web_socket("**/games/**", relay))
    hold_glider(page)
    page.mouse.move(*point(page, 16, 36))
    reads(line(page), what_if(game, (15, 35)))
    is_slow.append(True)
    press(page, "r")
    until(lambda: line(page).inner_text().endswith("…") and sent[-1].get("rotate") == 90)
    asked = sent[-1]
    press(page, "Enter")
    shows(page, population=9)
    after = [each for each in sent[sent.index(asked) + 1 :] if each["cmd"] != "ack"]
    assert [each["cmd"] for each in after[:2]] == ["cancel", "place"]
    assert after[0]["request"] == asked["id"]


def test_a_chosen_outcome_keeps_its_place_until_it_lands(page, game):
    game.set(sorted(BLOCK))
    outcomes = game.outcomes(text=GLIDER, at=(15, 35)).outcomes
    hold_glider(page)
    page.mouse.move(*point(page, 16, 36))
    press(page, "w")
    cards = dialog(page, "Outcomes").get_by_role("listitem")
    expect(cards).to_have_count(len(outcomes))
    page.get_by_label("The piece survives").check()
    expect(cards).to_have_count(sum(each.survives for each in outcomes))
    page.get_by_label("The piece survives").uncheck()
    page.get_by_label("Makes").select_option("xs6_696")
    hives = [
        each
        for each in outcomes
        if any(found.made and found.apgcode == "xs6_696" for found in each.objects)
    ]
    expect(cards).to_have_count(len(hives))
    cards.last.click()
    page.mouse.move(*point(page, 30, 10), steps=3)
    reads(line(page), hives[-1].summary.replace(", with help from the edge", ""))
    assert board(game) == BLOCK
    page.mouse.click(*point(page, 30, 10))
    shows(page, population=9)
    landed = board(game)
    game.undo()
    way = {name: getattr(hives[-1], name) for name in ("at", "rotate", "flip", "advance")}
    game.place(text=GLIDER, **way)
    assert board(game) == landed


def test_the_button_asks_where_and_a_drag_frees_the_chosen_place(page, game):
    game.set(sorted(BLOCK))
    hold_glider(page)
    button(page, "What if").click()
    page.mouse.click(*point(page, 16, 36))
    dialog(page, "Outcomes").get_by_role("listitem").first.click()
    expect(banner(page)).to_contain_text("where it is")
    drag(page, point(page, 16, 36), point(page, 5, 5))
    shows(page, population=9)
    assert all(row < 9 and col < 9 for row, col in board(game) - BLOCK)


def test_an_unsupported_rule_has_no_line_and_the_list_says_why(page, game):
    game.rule("B2/S/C3")
    game.set(sorted(BLOCK))
    hold_glider(page)
    press(page, "w")
    says(page, "rule")
    expect(line(page)).to_have_count(0)


def test_an_origin_is_picked_followed_back_and_copied(open_page, game):
    page = open_page(permissions=["clipboard-read", "clipboard-write"])
    game.set(TETROMINO)
    game.step(10)
    shows(page, generation=10)
    hive = board(game)
    found = game.origin(min(hive))
    open_more(page)
    button(page, "Origin").click()
    page.mouse.click(*point(page, min(hive)[0] - 1, min(hive)[1]))  # a near miss
    summary = dialog(page, "Origin").locator("p").first
    reads(summary, found.summary)
    while not found.earliest:
        button(page, "Further back").click()
        found = game.origin(min(hive), before=found.when)
        reads(summary, found.summary)
    expect(button(page, "Further back")).to_be_disabled()
    button(page, "Copy RLE").click()
    says(page, "Copied")
    assert page.evaluate("navigator.clipboard.readText()") == found.text
    assert board(game) == hive


def test_parents_are_taken_one_after_another_and_run_into_the_pattern(page, game):
    game.set(TETROMINO)
    shows(page, population=4)
    for _ in range(2):
        before = board(game)
        press(page, "`")
        expect(button(page, "Put it on the board")).to_be_focused()
        assert board(game) == before
        press(page, "Enter")
        until(lambda before=before: board(game) != before)
        expect(page.get_by_role("group", name="The selection", exact=True)).to_be_visible()
    game.step(2)
    assert board(game) == set(TETROMINO)


def test_a_parent_is_not_put_over_what_someone_has_drawn_since(page, game):
    game.set(TETROMINO)
    shows(page, population=4)
    press(page, "`")
    expect(button(page, "Put it on the board")).to_be_focused()
    game.set([(21, 39)])
    press(page, "Enter")
    says(page, "changed since that answer")
    assert board(game) == {*TETROMINO, (21, 39)}


def test_no_parent_offers_a_wider_margin(page, game):
    game.rule("B/S")
    game.set(TETROMINO)
    shows(page, population=4)
    press(page, "`")
    button(page, "Try a margin of 2").click()
    expect(button(page, "Try a margin of 3")).to_be_visible()
    press(page, "w")
    expect(button(page, "Try a margin of 4")).to_be_visible()
    expect(button(page, "Put it on the board")).to_have_count(0)
