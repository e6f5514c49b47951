"""What a player sees of a match in the page, and does to it."""

import io
import json
import re

from PIL import Image
from playwright.sync_api import expect

from lifeclient import connect_blocking
from tests.end_to_end.page.looking import button, canvas, dialog, go_to, shows

ROWS, COLS = 18, 24


def choose(page, name):
    go_to(page, "Play")
    page.get_by_text("More options").click()
    page.get_by_role("button", name=name).click()


def game_of(page, daemon):
    """A host's connection to the game that was made for the page's match."""
    expect(page).to_have_url(re.compile("/matches/"))
    return connect_blocking(f"{daemon.url}/games/{page.evaluate('history.state.game')}")


def _press(page, spot):
    has_touch = page.evaluate("navigator.maxTouchPoints")
    (page.touchscreen.tap if has_touch else page.mouse.click)(*spot)


def press_board(page, across=0.5, down=0.5):
    """At a share of the canvas's width and height."""
    box = canvas(page).bounding_box()
    _press(page, (box["x"] + across * box["width"], box["y"] + down * box["height"]))


def spot(page, row, col):
    return spot_in(canvas(page).bounding_box(), row, col)


def spot_in(box, row, col):
    """The middle of a cell, while all of a match's usual board is in sight."""
    size = int(min(0.96 * box["width"] / COLS, 0.96 * box["height"] / ROWS, 28))
    return (
        box["x"] + box["width"] / 2 + (col + 0.5 - COLS / 2) * size,
        box["y"] + box["height"] / 2 + (row + 0.5 - ROWS / 2) * size,
    )


def tap(page, *cells):
    for cell in cells:
        _press(page, spot(page, *cell))


def looks(page, cells):
    """Those of some squares whose middle has a team's colour, and those with a dark top edge."""
    image = Image.open(io.BytesIO(page.screenshot())).convert("RGB")
    (left, top), (right, _) = spot(page, 0, 0), spot(page, 0, 1)
    coloured, outlined = set(), set()
    for row, col in cells:
        across, down = left + col * (right - left), top + row * (right - left)
        middle = image.getpixel((across, down))
        if max(middle) - min(middle) > 60:
            coloured.add((row, col))
        rims = [down + side * ((right - left) / 2) for side in (-1, 1)]
        edges = [[image.getpixel((across, rim + off)) for off in (-1, 0, 1)] for rim in rims]
        if all(min(map(max, edge)) < 90 for edge in edges):
            outlined.add((row, col))
    return coloured, outlined


def take_stamp(page, name):
    button(page, "Stamp").click()
    dialog(page, "Stamps").get_by_role("button", name=name).click()
    expect(button(page, "Rotate")).to_be_visible()


def stamp(page, name, across=0.5, down=0.5):
    take_stamp(page, name)
    press_board(page, across, down)


def cells_left(page, count):
    shows(page, cells_left=count)


def hint(page, text):
    expect(page.locator(".hint")).to_contain_text(text)


def points(page, label):
    """Each team's figure in a row of the table."""
    return page.get_by_role("table", name="Points").locator("tr", has_text=label).locator("td")


class Wiretap:
    """Stands between a page and the daemon, to hold a command back or to cut the link."""

    def __init__(self):
        self._sent, self._held, self._holding, self._is_cut = [], [], None, False

    def attach(self, page):
        page.route_web_socket("**/games/*", self._connect)

    def _connect(self, socket):
        if self._is_cut:
            socket.on_message(lambda text: None)
            self._stalled = socket
            return
        self._socket, self._server = socket, socket.connect_to_server()
        socket.on_message(self._pass_on)

    def _pass_on(self, text):
        self._sent.append(json.loads(text)["cmd"])
        if self._sent[-1] == self._holding:
            self._held.append(text)
        else:
            self._server.send(text)

    def count(self, command):
        return self._sent.count(command)

    def hold(self, command):
        self._holding = command

    def release(self):
        held, self._held, self._holding = self._held, [], None
        for text in held:
            self._server.send(text)

    def cut(self):
        self._is_cut, self._stalled, self._held, self._holding = True, None, [], None
        self._socket.close(code=4000)

    def restore(self):
        self._is_cut = False
        if self._stalled:
            self._stalled.close(code=4000)
