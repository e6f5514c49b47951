"""The `outcomes` command, and when the three questions are off."""

import pytest

from lifed import LifeError, Pattern
from tests import oracle

EATER = "2o$obo$2bo$2b2o!"
CLOSED_TASK = 'title = "T"\ntext = "T"\nlibrary = false\n[goal]\nkind = "oscillator"\nperiod = 2\n'
QUESTIONS = {"outcomes": {"pattern": "block", "at": [1, 1]}, "origin": {"at": [1, 1]}, "parent": {}}


def cells_in(game):
    return oracle.picture(game.view(top=0, left=0, rows=40, cols=40).grid)


def placing(collision):
    return {name: getattr(collision, name) for name in ("at", "rotate", "flip", "advance")}


@pytest.mark.parametrize("edge", ["unbounded", "dead", "wrap"])
@pytest.mark.parametrize("rule", ["Life", "LifeHistory"])
def test_the_line_for_one_place(game, edge, rule):
    game.new(edge=edge, rule=rule)
    game.set(sorted(oracle.moved(oracle.GLIDER, 3, 3)))
    game.step(4)
    eater = oracle.moved(oracle.picture("XX.. X.X. ..X. ..XX"), 11, 11)
    start = oracle.moved(oracle.GLIDER, 4, 4) | eater
    since = 4 + next(age for age in range(99) if oracle.step(start, age) == eater)
    found = game.outcomes(text=EATER, at=(11, 11), exactly=True)
    assert found.summary == f"eater 1 survives, the glider is gone, at generation {since}"
    [collision] = found.outcomes
    assert oracle.picture(collision.before) == oracle.at_origin(start)
    assert oracle.picture(collision.after) == oracle.at_origin(eater)
    [miss] = game.outcomes(text=EATER, at=(1, 16), exactly=True).outcomes
    assert edge == "wrap" or not (miss.reacts or miss.survives)
    assert game.status().population == 5


@pytest.mark.parametrize(("edge", "reach"), [("unbounded", 3), ("dead", 2), ("wrap", 0)])
def test_placing_an_outcome_gives_its_census(game, edge, reach):
    game.new(edge=edge)
    game.set(sorted(oracle.moved(oracle.GLIDER, 2, 2)))
    piece = {"pattern": "lwss", "rotate": 90, "flip": "vertical", "advance": 5}
    found = game.outcomes(**piece, at=(9, 9), reach=reach)
    assert found.completed
    assert sum(each.ways for each in found.outcomes) == found.tried
    for collision in found.outcomes[::3]:
        game.place(pattern="lwss", **placing(collision))
        census = game.census()
        assert census.since == collision.since
        assert {line.apgcode: line.count for line in census.objects} == {
            line.apgcode: line.count for line in collision.objects
        }
        game.undo()


def test_within_edges_a_try_reacts_only_if_the_two_end_otherwise_than_apart(game):
    def ash(cells):
        return oracle.step(cells, 300, rows=20, cols=20, edge="dead")

    glider, expected = oracle.moved(oracle.GLIDER, 2, 2), {}
    game.new(rows=20, cols=20)
    game.set(sorted(glider))
    for col in range(5, 14):
        piece = oracle.moved(oracle.GLIDER, 4, col)
        expected[col] = ash(glider | piece) != ash(glider) | ash(piece)
        [found] = game.outcomes(text="bo$2bo$3o!", at=(4, col), exactly=True).outcomes
        assert found.reacts == expected[col]
    assert set(expected.values()) == {True, False}


def test_what_only_the_edge_holds_together_is_said_in_words(game):
    table = oracle.picture("XXXX X..X")
    assert oracle.step(table, 1, 40, 80, "dead") == table != oracle.step(table)
    game.set(sorted(table - {(1, 0)}))
    [found] = game.outcomes(text="o!", at=(1, 0), exactly=True).outcomes
    assert found.summary == "it all settles into a shape held together by the edge"


def test_an_object_across_a_seam_is_counted_whole(game):
    game.new(rows=14, cols=21, edge="wrap", rule="B36/S125")
    game.set([(6, 4), (7, 3), (8, 3), (8, 5), (9, 4)])
    lwss = "bo2bo$o$o3bo$4o!"
    for collision in game.outcomes(text=lwss, at=(5, 9), reach=2).outcomes:
        [alone] = game.outcomes(text=lwss, exactly=True, **placing(collision)).outcomes
        assert collision.objects == alone.objects


def test_the_list_has_all_that_asking_for_an_object_finds(game):
    """A blinker can turn a glider, or be erased by it. Both leave just a glider."""
    game.new(edge="unbounded")
    game.set([(20, 40), (20, 41), (20, 42)])
    listed, narrowed = (
        game.outcomes(pattern="glider", at=(15, 35), makes=makes).outcomes
        for makes in (None, "glider")
    )
    assert narrowed[0].summary.startswith("the blinker and the glider become a glider")
    assert narrowed == [
        each for each in listed if any(kind.made and kind.name == "glider" for kind in each.objects)
    ]


def test_what_the_plane_would_not_give_says_so_and_comes_later(game):
    glider = oracle.moved(oracle.GLIDER, 10, 20)
    game.set(sorted(glider))
    found = game.outcomes(pattern="glider", at=(17, 27), reach=1).outcomes
    reactions = [each for each in found if each.reacts]
    by_edge = ["with help from the edge" in each.summary for each in reactions]
    assert by_edge == sorted(by_edge) and set(by_edge) == {True, False}
    for collision, needs_edge in zip(reactions, by_edge, strict=True):
        game.place(pattern="glider", replace=True, **placing(collision))
        on_plane = Pattern(glider | game.view().cells).census()
        assert (on_plane != {each.apgcode: each.count for each in collision.objects}) == needs_edge


def test_when_the_time_runs_out_it_gives_what_it_has(game):
    game.random(seed=1)
    found = game.outcomes(pattern="block", at=(9, 9), reach=16, seconds=0.001)
    assert not found.completed
    assert found.summary.endswith("before the time ran out")


def test_a_piece_off_the_board_is_refused(game):
    with pytest.raises(LifeError, match="off the board"):
        game.outcomes(pattern="block", at=(-1, 0), exactly=True)


def test_the_shell_prints_what_place_needs(shell):
    script = "new --edge unbounded\nplace glider --at 0 0\noutcomes xs7_178c --at 9 9 --survives"
    summary, first, *_ = shell("script", "-", stdin=script).stdout.splitlines()[2:]
    options, _, words = first.partition("  ")
    assert summary.endswith("from 648 tries")
    assert words.strip().startswith("eater 1 survives, the glider is gone")
    done = shell("script", "-", stdin=f"place xs7_178c {options}\nstep 100")
    assert done.stdout.splitlines()[-1] == "generation 100 population 7"


@pytest.mark.parametrize(
    ("start", "fields", "reason"),
    [
        ("match", {"kind": "turns"}, "match_under_way"),
        ("attempt", {"text": CLOSED_TASK}, "no_library"),
    ],
)
def test_the_questions_are_off_in_a_match_and_in_a_task_without_the_library(
    game, start, fields, reason
):
    getattr(game, start)(**fields)
    for name, asked in QUESTIONS.items():
        with pytest.raises(LifeError) as refusal:
            getattr(game, name)(**asked)
        assert refusal.value.reason == reason
