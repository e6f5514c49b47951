import itertools
import random

import pytest

from lifed.engine.rules.files import read_rule
from tests.engine.rules.stepping import golly_rules, in_golly, random_grid, stepped

NEIGHBOURHOODS = {
    "Moore": (8, "rotate4 rotate8 reflect_horizontal rotate4reflect rotate8reflect"),
    "vonNeumann": (4, "rotate4 reflect_horizontal rotate4reflect"),
    "hexagonal": (6, "rotate2 rotate3 rotate6 rotate6reflect"),
    "oneDimensional": (2, "reflect"),
}
USED = 4  # A table names only so many states, so that a soup matches its transitions often.
KINDS = [
    (neighbourhood, symmetry)
    for neighbourhood, (_, symmetries) in NEIGHBOURHOODS.items()
    for symmetry in ("none", "permute", *symmetries.split())
]


def heading(states, neighbourhood, symmetry):
    settings = [f"n_states:{states}", f"neighborhood:{neighbourhood}", f"symmetries:{symmetry}"]
    return ["@RULE Trial", "@TABLE", *settings]


def random_table(states, neighbourhood, symmetry):
    """Transitions that overlap, with free and bound variables, and some without commas."""
    chance = random.Random(f"{states} {neighbourhood} {symmetry}")
    neighbours = NEIGHBOURHOODS[neighbourhood][0]
    lines = heading(states, neighbourhood, symmetry)
    lines.append("0," * (neighbours + 1) + "0")
    for _ in range(3):  # Golly takes lines without commas only before the first variable.
        digits = [str(chance.randrange(3)) for _ in range(neighbours + 2)]
        lines.append(("" if states <= 10 else ",").join(digits))
    names = ["z", "B", "a1", "m"]
    for name in names:
        values = chance.sample(range(USED), chance.randint(2, 3))
        lines.append(f"var {name} = {{{', '.join(map(str, values))}}}")
    lines += [f"var wide{place}={{z,m,B}}  # a comment" for place in range(4)]
    # Golly writes out every order of a permute table, so those have few different inputs.
    spare = 3 if (neighbours, symmetry) == (8, "permute") else 0
    for _ in range(14):
        inputs = [f"wide{place}" for place in range(min(neighbours // 2, 4 - spare))]
        inputs += chance.choices(names, k=2) + ["0"] * spare
        inputs += [str(chance.randrange(USED)) for _ in range(neighbours + 2 - len(inputs))]
        inputs = chance.sample(inputs, neighbours + 1)
        output = chance.choice([word for word in inputs if word in names] + ["0", "1", "2"])
        lines.append(",".join([*inputs, output]))
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(("neighbourhood", "symmetry"), KINDS)
@pytest.mark.parametrize("states", [USED, 90])
def test_generated_tables_go_as_in_golly(tmp_path, states, neighbourhood, symmetry):
    text = random_table(states, neighbourhood, symmetry)
    (tmp_path / "Trial.rule").write_text(text)
    grid = random_grid(USED, seed=states, side=70, empty=0.3)
    _, expected = in_golly(tmp_path, "RuleLoader", "Trial", grid)
    assert stepped(read_rule(text).tree, grid) == expected
    assert expected != grid.tolist()


def test_every_rule_that_comes_with_golly_goes_as_it_does_there(tmp_path):
    paths = sorted(golly_rules().glob("*.rule"))
    compared = 0
    for path in paths:
        text = path.read_text(errors="replace")
        if "@TABLE" not in text and "@TREE" not in text:
            continue
        rule = read_rule(text)
        if rule.states <= 25 and not rule.fills_space:
            grid = random_grid(rule.states, seed=7, side=40)
            expected = in_golly(tmp_path, "RuleLoader", path.stem, grid, 2, golly_rules())
            assert (rule.name, stepped(rule.tree, grid, 2)) == expected
            compared += 1
    assert compared > len(paths) / 2


def test_a_permute_table_may_list_every_tally():
    def outcome(state, around):
        return (state + sum(each * each for each in around)) % 6

    lines = heading(6, "Moore", "permute")
    for around in itertools.combinations_with_replacement(range(6), 8):
        lines += ["".join(map(str, [state, *around, outcome(state, around)])) for state in range(6)]
    tree = read_rule("\n".join(lines)).tree
    chance = random.Random(8)
    for _ in range(200):
        state, *around = chance.choices(range(6), k=9)
        assert tree.next_state(state, around) == outcome(state, around)


def test_a_permute_table_may_have_every_state_and_free_variables():
    lines = heading(256, "Moore", "permute")
    lines += [f"var {name}={{{','.join(map(str, range(256)))}}}" for name in "abcdef"]
    tree = read_rule("\n".join([*lines, "0,255,7,a,b,c,d,e,f,200"])).tree
    assert tree.next_state(0, [1, 7, 3, 4, 5, 255, 255, 9]) == 200
    assert tree.next_state(0, [1, 8, 3, 4, 5, 255, 255, 9]) == 0
