import sys

import pytest

from lifeclient.shell.commands import split
from lifed.console.arguments import UsageError


@pytest.mark.parametrize("platform", ["linux", "win32"])
@pytest.mark.parametrize(
    ("line", "words"),
    [
        (r"save out\board.rle", ["save", r"out\board.rle"]),
        (r"load ..\..\_old\1.rle  # Ada's", ["load", r"..\..\_old\1.rle"]),
        (r'save "C:\My games\new.rle"', ["save", r"C:\My games\new.rle"]),
        (r"save 'My games\new.rle' ''", ["save", r"My games\new.rle", ""]),
    ],
)
def test_a_path_keeps_its_backslashes(platform, line, words):
    assert split(line, platform) == words


def test_a_backslash_escapes_nothing_on_windows():
    words = split(r'load \\server\c$\(old)\a.rle "D:\My games\" out\ x', "win32")
    assert words == ["load", r"\\server\c$\(old)\a.rle", "D:\\My games\\", "out\\", "x"]


def test_a_backslash_escapes_marks_elsewhere():
    words = split(r"""my\ board Ada\'s\ b\a "say \"hi\"" a\\b bo\$o\! \#1""", "linux")
    assert words == ["my board", r"Ada's b\a", 'say "hi"', r"a\b", "bo$o!", "#1"]


@pytest.mark.parametrize("platform", ["linux", "win32"])
def test_an_open_quote_is_refused(platform):
    with pytest.raises(UsageError, match="no closing quotation"):
        split('save "my board', platform)


def test_a_script_saves_under_the_name_that_it_gives(shell, tmp_path):
    (tmp_path / "out").mkdir()
    assert shell("script", "-", stdin="save out\\board.rle\n").returncode == 0
    name = "out/board.rle" if sys.platform == "win32" else "out\\board.rle"
    assert list(tmp_path.rglob("*.rle")) == [tmp_path / name]
