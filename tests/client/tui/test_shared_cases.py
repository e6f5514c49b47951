"""The cases that the page's tests run too."""

import json

import pytest

from lifeclient.tui.model.drawing import line_between
from lifeclient.tui.model.undo import UndoTargets
from tests.harness import ROOT


def cases(name):
    table = json.loads((ROOT / f"tests/cases/{name}.json").read_text())
    return pytest.mark.parametrize("case", table, ids=lambda case: case["name"])


@cases("lines")
def test_lines(case):
    assert list(map(list, line_between(case["start"], case["end"]))) == case["cells"]


@cases("undo")
def test_undo(case):
    targets = UndoTargets()
    for step in case["steps"]:
        if "learn" in step:
            targets.learn(**step["learn"])
        elif "overtaken" in step:
            targets.learn_overtaken(**step["overtaken"], now=step["at"])
        elif "told" in step:
            targets.catch_up()
        elif "underWay" in step:
            targets.changes_under_way = step["underWay"]
        else:
            assert targets.meant(step["press"], step["at"]) == step["means"]
