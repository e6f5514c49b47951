import gzip

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifed.base.errors import LifeError
from lifed.engine.cells import as_cells
from lifed.engine.rules.parsing import parse_rule
from lifed.formats.reading import read_pattern
from lifed.formats.writing import write_board
from lifed.game.defaults import Defaults
from lifed.game.loading import board_for, filled
from tests import oracle
from tests.golly import bgolly, read_rle
from tests.oracle import GLIDER, at_origin, cells_of, moved, picture, soup

GLIDERS = {
    "rle": "#N Glider\n#C café!\nx = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\nfree text: 5o!",
    "rle in capitals": "X = 3, Y = 3\nBO$2BO$3O!",
    "rle under prose": "This one!\n x=3,y=3,rule=23/3,skip=1\nbo $ 2\nbo$\n\n#C so\n3o!",
    "bare rle": "bo$2bo$\n3o!",
    "history": "x = 3, y = 3, rule = LifeHistory\nBA$D.C$AEA!",
    "cells": "!Name: Glider\n.O\n..O\nOOO",
    "stars": ". * .\n\n. . *\n\n* * *\n",
    "hashes": ".#.\n..#\n###\n",
    "titled": "A small glider\n.x.\n..x\nxxx\n",
    "spreadsheet": ",X,\n,,X\nX,X,X\n",
    "rulers": "# -----\n# glider\n# -----\n.#.\n..#\n###\n",
    "banner": "#######\n.X.\n..X\nXXX\n",
    "bits": "0,1,0\n0,0,1\n1,1,1\n",
    "life105": "#Life 1.05\n#D two blocks\n#N\n#P 0 0\n.*\n\n..*\n#P 0 2\n***\n",
    "life106": "#Life 1.06\n1 0\n 2 1\n0 2\n1 2\n2 2\n",
    "macrocell": "[M2] (any)\n#R B3/S23\n.*$..*$***$\n4 0 0 0 1\n",
    "macrocell of states": "[M2]\n1 0 1 0 0\n1 0 0 1 0\n1 1 1 0 0\n1 1 0 0 0\n2 1 2 3 4\n",
}


def listed(content):
    return set(map(tuple, read_pattern(content).cells.tolist()))


def load(content, **defaults):
    pattern, defaults = read_pattern(content), Defaults(**defaults)
    return filled(board_for(pattern, defaults.board(), defaults), pattern, defaults)


@pytest.mark.parametrize("name", GLIDERS)
def test_each_format_is_told_by_its_content(name):
    text = GLIDERS[name]
    for content in (
        text,
        text.replace("\n", "\r").encode("cp1252"),
        gzip.compress(text.replace("\n", "\r\n").encode("utf-16")),
    ):
        assert at_origin(listed(content)) == GLIDER


@pytest.mark.parametrize(("text", "row"), [("o!", "X"), ("obo!\n", "X.X"), ("#N A\nbooo!", ".XXX")])
def test_one_row_of_rle_needs_neither_a_header_nor_a_number(text, row):
    assert listed(text) == picture(row)


@pytest.mark.parametrize(
    ("saved", "given", "name"),
    [
        ("utf-8", None, "Ольга"),
        ("cp1251", "windows-1251", "Ольга"),
        ("utf-16-be", "UTF-16BE", "Ольга"),
        ("utf-8-sig", "windows-1251", "Ольга"),
        ("cp1251", None, "\ufffd" * 5),
    ],
)
def test_a_comments_encoding_is_never_guessed_and_never_stops_the_cells(saved, given, name):
    pattern = read_pattern("#N Ольга\nx = 3, y = 1\n3o!".encode(saved), encoding=given)
    assert (pattern.name, len(pattern.cells)) == (name, 3)


@pytest.mark.parametrize(
    ("text", "cells"),
    [
        ("xq4_153", picture("XXX ..X .X.")),
        ("xs3_1y01z0w1", {(0, 0), (0, 5), (5, 3)}),
        ("#CXRLE Pos=-7,20\nx = 1, y = 1\n$bo!", {(21, -6)}),
        ("x = 0, y = 0\n1\n2bo2$xy!", {(0, 12), (2, 0), (2, 1)}),
        ("!\nO\n\nO", {(0, 0), (2, 0)}),
        ("#Life 1.05\n#P -4 9\n.\n*", {(10, -4)}),
        ("#Life 1.06\n-4 9", {(9, -4)}),
        ("[M2]\n*$\n4 1 0 0 1", {(-7, -8), (1, 0)}),
    ],
)
def test_positions_on_the_plane_are_gollys(text, cells):
    assert cells_of(load(text, edge="unbounded")) == cells


def test_positions_on_a_bounded_board():
    assert cells_of(load("#CXRLE Pos=500,500\nx = 3, y = 3\nbo$2bo$3o!")) == moved(GLIDER, 18, 38)
    assert cells_of(load("1 2")) == {(1, 2)}
    torus = load("x = 3, y = 1, rule = B3/S23:T10,7\n3o!", edge="unbounded")
    assert (torus.edge, torus.extent.rows, torus.extent.cols) == ("wrap", 7, 10)
    assert cells_of(torus) == {(3, 4), (3, 5), (3, 6)}


@pytest.mark.parametrize(
    ("name", "rule"),
    [("bare rle", "B3/S23"), ("life105", "B3/S23"), ("life106", "B2/S"), ("cells", "B2/S")],
)
def test_a_file_without_a_rule(name, rule):
    assert load(GLIDERS[name], rule=parse_rule("B2/S")).rule.name == rule


def test_a_huge_macrocell_is_never_expanded():
    levels = "".join(f"{level} {f'{level - 3} ' * 4}\n" for level in range(4, 51))
    text = f"[M2]\n**$**$\n{levels}"
    board = load(text, edge="unbounded")
    assert board.after(1000).population == 4**48
    assert load(write_board(board, 0, "macrocell")[0], edge="unbounded").bounds == board.bounds
    with pytest.raises(LifeError, match="needs 1,125,899,906,842,618 rows"):
        load(text)
    with pytest.raises(LifeError, match="limit of 16,777,216 listed cells"):
        write_board(board, 0, "rle")


@pytest.mark.parametrize(
    ("content", "code", "cause"),
    [
        ("x = 1, y = 1\n999999999999o!", "too_big", "listed cells"),
        ("x = 1, y = 1\n" + "9" * 5000 + "bo!", "too_big", "coordinate limit"),
        (gzip.compress(bytes(2**26), 1, mtime=0), "too_big", "32 MiB"),
        (gzip.compress(b"1 2\n" * 99, mtime=0)[:-9], "bad_pattern", "gzip"),
        ("x = 3, y = 1\no\noz2o!", "bad_pattern", "line 3: 'z'"),
        ("x = 3, y = 1, rule = B3/S23\nABC!", "bad_pattern", "line 2: 'B'"),
        ("x = 9, y = 1, rule = B3/S23:T8,8\n9o!", "out_of_bounds", "needs 1 row by 9 columns"),
        ("[M2]\n*$\n5 1 0 0 0", "bad_pattern", "line 3: node 1"),
        ("yl144_1_16_afb5f3db909e60548f086e22ee3353ac", "bad_pattern", "holds a picture"),
        ("book!", "bad_pattern", "line 1"),
        ("#!/bin/sh\n", "bad_pattern", "no cells"),
        ("! hello\n", "bad_pattern", "no rows"),
        ("To do\n.....\n-----\n", "bad_pattern", "line 1"),
        ("xs4_3", "bad_pattern", "draws 2 cells"),
        ("X X\n X\n", "bad_pattern", "line 1: a space"),
        ("Dear Bob,\nsee you soon.\nxxx\n", "bad_pattern", "line 1"),
        ("Notes\n-----\nBuy 2 eggs.\n", "bad_pattern", "line"),
        (b"\xff\xd8\xff\xe0\0\x10JFIF\0\x01", "bad_pattern", "not a text file"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_refusals(content, code, cause):
    with pytest.raises(LifeError, match=cause) as refusal:
        load(content)
    assert refusal.value.code == code


@given(
    st.sets(st.tuples(st.integers(0, 39), st.integers(0, 79)), max_size=60),
    st.sampled_from(["coords", "rle", "cells", "life106", "macrocell", "lab"]),
    st.sampled_from(["dead", "wrap", "unbounded"]),
)
@settings(max_examples=300)
def test_round_trips(cells, format_name, edge):
    if edge == "unbounded":
        cells = moved(cells, -20, -1000)
    board = Defaults(edge=edge).board().with_cells(as_cells(sorted(cells)))
    again = cells_of(load(write_board(board, 0, format_name)[0], edge=edge))
    assert at_origin(again) == at_origin(cells)
    if format_name in ("coords", "rle", "macrocell"):
        assert again == cells


@given(
    st.sampled_from([*GLIDERS.values(), "3\n...\n.X.\n", "row,col\n1,2\n3,4", "xq4_153"]),
    st.lists(
        st.tuples(
            st.integers(0, 80),
            st.integers(0, 3),
            st.binary(max_size=2) | st.sampled_from([bytes([char]) for char in b"#!$\n 09.*xo=-"]),
        ),
        max_size=4,
    ),
)
@settings(max_examples=1500)
def test_a_mutated_file_is_a_pattern_or_a_refusal(text, mutations):
    data = text.encode()
    for place, dropped, inserted in mutations:
        place %= len(data) + 1
        data = data[:place] + inserted + data[place + dropped :]
    try:
        assert read_pattern(data).cells.shape[1] == 2
    except LifeError as error:
        # A mutated rule may be one of another family.
        assert error.code == "bad_pattern" or (error.code == "unsupported" and "rule" in str(error))


@pytest.mark.parametrize(("format_name", "suffix"), [("rle", ".rle"), ("macrocell", ".mc")])
@pytest.mark.parametrize(
    ("edge", "grid"), [("unbounded", ""), ("wrap", ":T37,21"), ("dead", ":P37,21")]
)
def test_golly_opens_what_we_write(tmp_path, format_name, suffix, edge, grid):
    cells = {(row, col) for row, col in soup(21, 37, seed=8) if row > 2 and col < 30}
    board = (
        Defaults(21, 37, edge, parse_rule("HighLife")).board().with_cells(as_cells(sorted(cells)))
    )
    text, warnings = write_board(board, 0, format_name)
    rule, later = read_rle(bgolly(tmp_path, text, 20, suffix))
    assert (rule, warnings) == (f"B36/S23{grid}", ())
    assert at_origin(later) == at_origin(oracle.step(cells, 20, 21, 37, edge, born=(3, 6)))
    assert max(map(len, text.splitlines())) <= 72
