import io
import operator
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image

from lifed import LifeError, Pattern
from lifed.workbench import bodies
from tests.harness import ROOT
from tests.oracle import GLIDER, R_PENTOMINO, moved, picture, soup, step

OPERATORS = [operator.or_, operator.and_, operator.sub, operator.xor]


@pytest.fixture(params=["list", "tree"])
def form(request, monkeypatch):
    if request.param == "tree":
        monkeypatch.setattr(bodies, "_MOST_LISTED", 2)


def test_the_manual_has_every_public_name():
    page = (ROOT / "docs/exploring.md").read_text()
    listed = set(re.findall(r"`(?:Pattern)?\.(\w+)[`(]", page)) - {"mc"}
    assert {name for name in dir(Pattern) if not name.startswith("_")} == listed


def test_importing_the_package_or_the_client_loads_no_engine():
    code = "import sys, lifed, lifeclient; print({'numba', 'numpy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


@pytest.mark.parametrize(("rule", "born"), [("B3/S23", (3,)), ("B36/S23", (3, 6))])
def test_it_steps_as_the_oracle_does(form, rule, born):
    for seed, generations in enumerate((0, 1, 7, 8, 33)):
        cells = moved(soup(9, 9, seed), -5, 10**12)
        assert Pattern(cells, rule).after(generations).cells == step(cells, generations, born=born)


@pytest.mark.parametrize(("degrees", "way"), [(0, (1, 1)), (90, (1, -1)), (180, (-1, -1))])
def test_a_glider_outruns_the_scratch_board(degrees, way):
    glider = Pattern(GLIDER).rotated(degrees)
    assert glider.after(4000) == glider.moved(1000 * way[0], 1000 * way[1])


def test_its_populations_are_the_oracles():
    cells = soup(9, 9, 3)
    assert Pattern(cells).populations(20) == [len(step(cells, age)) for age in range(21)]


def test_light_outruns_the_scratch_board_sideways():
    moon = Pattern(picture("X. .X .X X."), "B2/S")
    assert moon.after(600) == moon.moved(0, 600)
    assert moon.flipped().after(600) == moon.flipped().moved(0, -600)


@pytest.mark.parametrize("rule", ["B3/S23", "WireWorld"])
def test_it_moves_turns_and_flips_as_numpy_does(form, rule):
    array = np.random.default_rng(1).integers(0, 2 if rule == "B3/S23" else 4, (19, 37))
    pattern = Pattern.from_numpy(array, rule).moved(-1001, 77)
    for changed, expected in (
        (pattern, array),
        (pattern.rotated(), np.rot90(array, -1)),
        (pattern.rotated(-90), np.rot90(array)),
        (pattern.flipped(), array[:, ::-1]),
        (pattern.flipped("vertical"), array[::-1]),
    ):
        assert np.array_equal(changed.to_numpy(), expected)
        assert (changed.bounds.top, changed.bounds.left) == (-1001, 77)


@pytest.mark.parametrize("combine", OPERATORS)
def test_it_combines_as_sets_do(form, combine):
    one, other = set(soup(20, 20, 1)), set(moved(soup(20, 90, 2), -7, 5))
    assert combine(Pattern(one), Pattern(other)).cells == combine(one, other)
    assert combine(Pattern(one), Pattern()) == Pattern(combine(one, set()))
    first, second = {(0, 0): 2, (0, 1): 3, (5, 5): 1}, {(0, 1): 1, (9, 9): 3, (8, 9): 2}
    states = {cell: (second | first)[cell] for cell in combine(first.keys(), second.keys())}
    assert combine(Pattern(first, "WireWorld"), Pattern(second, "WireWorld")).states == states
    with pytest.raises(LifeError, match="different rules: B3/S23 and B36/S23"):
        combine(Pattern(one), Pattern(other, "B36/S23"))


def test_it_is_a_value(form):
    pattern = Pattern.parse("#N mine\n" + Pattern(GLIDER).export())
    same = Pattern([*GLIDER, *GLIDER]).moved(-4, -4).after(16)
    assert len({pattern, same, pickle.loads(pickle.dumps(pattern))}) == 1
    assert pattern not in (pattern.moved(0, 1), Pattern(GLIDER, "B36/S23"), GLIDER)
    with pytest.raises(AttributeError):
        pattern.name = "yours"


def test_threads_share_a_pattern(form):
    pattern = Pattern(R_PENTOMINO)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(pattern.after, range(60))) == list(map(pattern.after, range(60)))


def test_finding_needs_empty_space_around():
    block = Pattern(picture("XX XX"))
    whole = (
        block.moved(-9, 2**40) | block | block.moved(0, 3) | Pattern(picture("XXX XXX")).moved(9, 0)
    )
    assert whole.find(block) == [(-9, 2**40), (0, 0), (0, 3)]
    assert whole.find(Pattern(GLIDER)) == Pattern().find(block) == []


@pytest.mark.parametrize("suffix", [".rle", ".mc.gz", ".cells", ".lif"])
def test_credits_survive_a_file(tmp_path, suffix):
    text = "#N Ant\n#O Me\n#C One\n#C Two\n" + Pattern(GLIDER).export()
    Pattern.parse(text).save(tmp_path / f"a{suffix}")
    read = Pattern.read(tmp_path / f"a{suffix}")
    assert read.cells == GLIDER
    assert (read.name, read.discoverer, read.comments) == ("Ant", "Me", ("One", "Two"))


def test_what_is_left_out_is_a_warning():
    with pytest.warns(UserWarning, match="grid is ignored"):
        Pattern.parse("x = 3, y = 1, rule = B3/S23:T9,9\n3o!")
    with pytest.warns(UserWarning, match="B36/S23"):
        Pattern(GLIDER, "B36/S23").export("coords")


def test_a_vast_pattern_is_never_listed():
    gun = Pattern.named("gosper-glider-gun")
    vast = gun.after(30 * 10**11)
    assert vast.population == 36 + 5 * 10**11
    assert (vast.after(30) - vast).population == 5
    assert vast & gun == gun
    assert vast.rotated().moved(3, 10**13).rotated(270).moved(-3, -(10**13)) == vast
    assert pickle.loads(pickle.dumps(vast)) == vast == Pattern.parse(vast.export("macrocell"))
    assert max(Image.open(io.BytesIO(vast._repr_png_())).size) <= 1024
    for listing in (lambda: vast.cells, vast.to_numpy):
        with pytest.raises(LifeError, match="limit"):
            listing()


def test_its_picture_shows_its_cells():
    pixels = np.array(Image.open(io.BytesIO(Pattern(GLIDER)._repr_png_())))
    assert Pattern.from_numpy(pixels[6::12, 6::12]).cells == moved(GLIDER, 1, 1)


def test_what_it_becomes():
    assert Pattern(GLIDER).identify().apgcode == "xq4_153"
    assert Pattern(picture("XXX .X.")).census() == {"xp2_7": 4}
    with pytest.raises(LifeError, match="still growing"):
        Pattern.named("gosper-glider-gun").census(limit=300)


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda: Pattern("3o!"), TypeError, "parse"),
        (lambda: Pattern([(0.5, 1)]), TypeError, "whole numbers"),
        (lambda: Pattern([(1, 2, 3), (4, 5, 6)]), TypeError, "pairs"),
        (lambda: Pattern([(10**30, 0)]), LifeError, "coordinate limit"),
        (lambda: Pattern([(2**63, -1)]), LifeError, "coordinate limit"),
        (lambda: Pattern(np.ones((3, 2), bool)), TypeError, "from_numpy"),
        (lambda: Pattern(Pattern(GLIDER)), TypeError, "another pattern's `cells`"),
        (lambda: Pattern(ROOT / "a.rle"), TypeError, "read"),
        (lambda: Pattern.parse(ROOT / "a.rle"), TypeError, "read takes its path"),
        (lambda: Pattern.named(ROOT / "a.rle"), TypeError, "read takes a path"),
        (lambda: Pattern(GLIDER, None), TypeError, "a rule is a name"),
        (lambda: Pattern(GLIDER, "absent.rule"), LifeError, "cannot read absent.rule"),
        (lambda: Pattern({(0, 0): 256}), LifeError, "no state 256"),
        (lambda: Pattern(rule="B03/S23/3"), LifeError, "B0"),
        (lambda: Pattern(GLIDER).moved(2**52, 0), LifeError, "coordinate limit"),
        (lambda: Pattern(GLIDER).after(-1), LifeError, "from 0"),
        (lambda: Pattern(GLIDER).rotated(45), LifeError, "multiple of 90"),
        (lambda: Pattern.from_numpy([1, 0]), LifeError, "2 dimensions"),
    ],
)
def test_bad_input_is_named(call, error, words):
    with pytest.raises(error, match=words):
        call()


def test_a_client_places_and_loads_it(game):
    pattern = Pattern(GLIDER, "B36/S23").moved(-50, 7)
    game.new(edge="unbounded")
    game.place(pattern, at=(1, 2))
    assert Pattern.parse(game.export("rle").text) == pattern.moved(51, -5)
    game.load(pattern)
    assert Pattern.parse(game.export("rle").text) == pattern
    game.load(data=Pattern.named("gosper-glider-gun").after(30 * 10**9))
    assert game.status().population == 36 + 5 * 10**9


def test_a_rule_is_found_in_a_folder_and_a_refusal_says_so(tmp_path):
    text, rules = "x = 1, y = 1, rule = Ageing\nA!", tmp_path / "rules"
    rules.mkdir()
    table = "n_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"
    (rules / "Ageing.rule").write_text(f"@RULE Ageing\n@TABLE\n{table}")
    (tmp_path / "cell.rle").write_text(text)
    assert Pattern.read(tmp_path / "cell.rle", rules=rules).after(1).states == {(0, 0): 2}
    assert Pattern.parse(text, rules=str(rules)).rule == "Ageing"
    with pytest.raises(LifeError, match=r"'Ageing' is not a rule .* Give a folder .* `rules`$"):
        Pattern.parse(text)
    with pytest.raises(LifeError, match=r"Give the path of its \.rule file as `rule`$"):
        Pattern([(0, 0)], "Ageing")
    with pytest.raises(LifeError, match="missing is not a folder"):
        Pattern.parse(text, rules=tmp_path / "missing")


def test_the_manuals_examples_run(game):
    game.new(edge="unbounded")
    page, names = (ROOT / "docs/exploring.md").read_text(), {"game": game}
    exec("".join(re.findall("```python\n(.*?)```", page, re.DOTALL)), names)
    assert game.status().population == names["crash"].population
