import re

import segno

from lifeclient.shell.sheet import sheet_of
from lifed.protocol.messages import Invitation, Role
from tests.oracle import picture


def invitation(name, url, grid):
    return Invitation(name, "token", "board", url, Role.PLAYER, "identity", False, grid)


def test_the_drawn_code_is_the_one_given():
    url = "http://192.168.1.20:3323/?token=abcdefghijklmnop"
    grid = ["".join(".X"[dark] for dark in row) for row in segno.make_qr(url).matrix]
    runs = re.findall(r"M(\d+) (\d+)h(\d+)", sheet_of([invitation("Ann", url, grid)]))
    drawn = {
        (int(row), int(left) + col) for left, row, length in runs for col in range(int(length))
    }
    assert drawn == picture(grid)


def test_a_name_or_a_link_is_only_ever_text():
    page = sheet_of([invitation("<img src=x>", "http://host/?a=1&b=<b>", ["X"])])
    assert "<img" not in page and "<b>" not in page
    assert "&lt;img src=x&gt;" in page and "a=1&amp;b=" in page
