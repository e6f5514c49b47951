import gzip

import pytest
from PIL import Image

# Every cell in state 1 goes to 2, and every cell in state 2 goes to 1.
SWAP = """@RULE Swap
@TABLE
n_states:3
neighborhood:vonNeumann
symmetries:none
var a={0,1,2}
var b={0,1,2}
var c={0,1,2}
var d={0,1,2}
1,a,b,c,d,2
2,a,b,c,d,1
@COLORS
0 0 0 0
1 255 0 0
2 0 0 255
"""


def test_a_rule_file_is_sent_and_states_come_back_in_handy_forms(game, tmp_path):
    (tmp_path / "Swap.rule").write_text(SWAP)
    game.rule(tmp_path / "Swap.rule")
    game.set([(1, 2)], state=2)
    game.set([(1, 3)])
    game.step()
    frame = next(game.frames(top=1, left=1, rows=1, cols=3, states=True))
    assert frame.cell_states == {(1, 2): 1, (1, 3): 2}
    assert frame.states_to_numpy().tolist() == [[0, 1, 2]]
    with pytest.raises(ValueError, match="states=True"):
        game.view().states_to_numpy()


@pytest.mark.parametrize(("name", "pack"), [("two.rle", bytes), ("two.rle.gz", gzip.compress)])
def test_a_pattern_brings_the_rule_that_lies_beside_it(game, tmp_path, name, pack):
    (tmp_path / "Swap.rule").write_text(SWAP)
    (tmp_path / name).write_bytes(pack(b"x = 3, y = 1, rule = Swap\r\nABB!"))
    game.load(tmp_path / name)
    game.step()
    assert list(game.view(states=True).cell_states.values()) == [2, 1, 1]


def test_the_shell_sets_shows_and_records_states(shell, tmp_path):
    (tmp_path / "Swap.rule").write_text(SWAP)
    lines = [
        *("new --shape K3*,2", "rule Swap.rule", "set 0 1 --state 2", "set 0 2"),
        *("show --states", "status", "record board.png --cell-size 1"),
        *("rule /2/100", "set 1 0 --state 99", "show --states"),
    ]
    done = shell("script", "-", stdin="\n".join(lines))
    assert done.returncode == 0, done.stderr
    for text in (".21\n...\n", "edge klein\n", "state 2 #0000ff\n", ".. 02 01\n63 .. ..\n"):
        assert text in done.stdout
    with Image.open(tmp_path / "board.png") as image:
        assert image.convert("RGB").tobytes()[:9].hex() == "0000000000ffff0000"
