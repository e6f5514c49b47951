"""Commands with about the largest input that each allows."""

import base64
import gzip
from collections.abc import Callable
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from tests.harness import Wire, until

Request = dict[str, Any]


class Case(NamedTuple):
    name: str
    prepare: Callable[[Wire], Request]  # sets a game up, and gives the request


def do(client: Wire, command: str, **fields: object) -> dict[str, Any]:
    answer = client.ask(command, **fields)
    assert "code" not in answer, answer
    return answer


def blocks(client: Wire, side: int = 1000) -> None:
    do(client, "new", rows=4000, cols=4000)
    do(client, "place", text=(("2o2b" * side + "$") * 2 + "2$") * side + "!", at=(0, 0))


def soup(side: int, **board: object) -> Callable[[Wire], None]:
    def make(client: Wire) -> None:
        do(client, "new", **(board or {"rows": side, "cols": side}))
        do(client, "step")
        do(client, "random", top=0, left=0, rows=side, cols=side, seed=1)

    return make


def empty(**board: object) -> Callable[[Wire], object]:
    return lambda client: do(client, "new", **board)


def on(
    setup: Callable[[Wire], object], command: str, **fields: object
) -> Callable[[Wire], Request]:
    """A field that is a function is worked out when it is needed."""

    def prepare(client: Wire) -> Request:
        setup(client)
        given = {name: value() if callable(value) else value for name, value in fields.items()}
        return {"cmd": command, **given}

    return prepare


def of_match(command: str, terms: dict[str, int], **fields: object) -> Callable[[Wire], Request]:
    def prepare(client: Wire) -> Request:
        do(client, "match", kind="turns", computer=2, **terms)
        do(client, "speed", rate="max")
        until(lambda: do(client, "status")["match"]["outcome"])
        return {"cmd": command, "match": do(client, "status")["match"]["id"], **fields}

    return prepare


def zipped(text: str) -> str:
    return base64.b64encode(gzip.compress(text.encode(), 1)).decode()


def soup_rle() -> str:
    rows = np.random.default_rng(1).choice(np.frombuffer(b"bo", np.uint8), (4000, 4001))
    rows[:, -1] = ord("$")
    return f"x = 4000, y = 4000\n{rows.tobytes().decode()}!"


def long_list() -> str:
    return zipped("".join(f"{number // 2000} {number % 2000}\n" for number in range(3_000_000)))


def large_picture() -> str:
    return zipped(("X." * 2500 + "\n") * 5000)


def ash(client: Wire) -> None:
    soup(2000)(client)
    do(client, "step", generations=2000)


def block_in_ash(client: Wire) -> Request:
    ash(client)
    grid = do(client, "view", top=900, left=900, rows=200, cols=200)["grid"]
    block = ("......", "......", "..XX..", "..XX..", "......", "......")
    for row, col in product(range(194), repeat=2):
        if tuple(line[col : col + 6] for line in grid[row : row + 6]) == block:
            return {"cmd": "origin", "at": (902 + row, 902 + col)}
    raise AssertionError("there is no block")


def soup_child(client: Wire) -> None:
    soup(40, rows=100, cols=100)(client)
    do(client, "step")


def edited_twice(client: Wire) -> None:
    soup(5000)(client)
    do(client, "set", cells=[(0, 0)])
    do(client, "transform", rotate=90)


_LARGE, _PLANE = {"rows": 5000, "cols": 5000}, {"edge": "unbounded"}
_WIDEST = {"rows": 64, "cols": 64, "generations": 100, "budget": 50}

CASES = (
    Case("`census` of a million blocks", on(blocks, "census")),
    Case("`identify` of a million blocks", on(blocks, "identify")),
    Case("`identify` of a 5000² soup", on(soup(5000), "identify", limit=10**6)),
    Case("`populations` of a 5000² soup", on(soup(5000), "populations", generations=10**5)),
    Case(
        "`outcomes` in 9,600 cells",
        on(partial(blocks, side=49), "outcomes", pattern="glider", at=(198, 198), reach=16),
    ),
    Case("`origin` in a 2000² soup", block_in_ash),
    Case("`parent` of a 40² soup's child", on(soup_child, "parent")),
    Case("`transform` of a 5000² soup", on(soup(5000), "transform", rotate=90)),
    Case("`transform` of 4000² on the plane", on(soup(4000, **_PLANE), "transform", rotate=90)),
    Case("`revert` before a 5000² `transform`", on(edited_twice, "revert", entry=3)),
    Case("`random` on 32,768²", on(empty(rows=2**15, cols=2**15), "random")),
    Case("`random` of 4096² on the plane", on(empty(**_PLANE), "random", rows=4096, cols=4096)),
    Case("`step` of a 16,384² soup", on(soup(2**14), "step", generations=10**6)),
    Case("`export` of a 5000² soup as `coords`", on(soup(5000), "export", format="coords")),
    Case("the same as `rle`", on(soup(5000), "export", format="rle")),
    Case("the same as `macrocell`", on(soup(5000), "export", format="macrocell")),
    Case("`export` of 4000² on the plane", on(soup(4000, **_PLANE), "export", format="rle")),
    Case("`load` of a 16 MB RLE on the plane", on(empty(**_PLANE), "load", text=soup_rle)),
    Case("`place` of that on a board", on(empty(**_LARGE), "place", text=soup_rle)),
    Case("`load` of 3 million pairs", on(empty(**_LARGE), "load", data=long_list)),
    Case("`load` of a 5000² picture", on(empty(**_LARGE), "load", data=large_picture)),
    Case("`review` of 64² squares", of_match("review", _WIDEST)),
    Case("`gif` of 1,000 frames", of_match("gif", _WIDEST, frames=1000)),
    Case(
        "`invite` with 950 QR codes",
        on(empty(), "invite", names=[f"Student {number}" for number in range(950)], qr=True),
    ),
)
