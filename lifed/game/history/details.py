"""What an entry meant, where no patch says so, as JSON. This is part of the store's format.

Its snapshot, or a patch of its outcome, is enough to go back to such an entry. A revert needs
more: it makes the same edit again, on a board that has turned out differently.
"""

from typing import Annotated, Literal, Self

import msgspec
from msgspec import Meta, Struct
from numpy.random import PCG64, Generator

from lifed.base.geometry import Cell, Region
from lifed.engine.board import Board
from lifed.engine.rules.rule import Rule
from lifed.game.history.snapshots import BadRecord, unpack_rule, with_soup

_Hex = Annotated[str, Meta(pattern="^[0-9a-f]{1,32}$")]


class Soup(Struct, frozen=True, tag="soup"):
    """A region overwritten at random, with the state of the PCG64 generator that chose how."""

    region: Region
    density: float
    state: _Hex
    increment: _Hex

    @classmethod
    def drawn_from(cls, random: Generator, region: Region, density: float) -> Self:
        """The soup that the generator would make next."""
        numbers = random.bit_generator.state["state"]
        return cls(region, density, f"{numbers['state']:x}", f"{numbers['inc']:x}")

    def applied_to(self, board: Board) -> Board:
        bits = PCG64()
        bits.state = {
            "bit_generator": "PCG64",
            "state": {"state": int(self.state, 16), "inc": int(self.increment, 16)},
            "has_uint32": 0,
            "uinteger": 0,
        }
        return with_soup(board, self.region, self.density, Generator(bits))


class RuleChange(Struct, frozen=True, tag="rule", omit_defaults=True):
    """The same cells, under another rule."""

    rule: str
    source: str | None = None  # the rule's file

    def unpacked(self) -> Rule:
        return unpack_rule(self.rule, self.source)


class Transformation(Struct, frozen=True, tag="transform", omit_defaults=True):
    """Whatever a region holds, advanced alone, flipped, rotated, moved and pasted."""

    region: Region
    advance: Annotated[int, Meta(ge=0)]
    flip: Literal["horizontal", "vertical"] | None
    rotate: Literal[0, 90, 180, 270]
    move: Cell
    mode: Literal["or", "xor", "copy"]
    carrying: int | None = None  # the entry whose cells it took, in place of all the region's
    to: Region | None = None  # the region that they then had
    carried: int = 0  # how many of its patch's cells they are, from the first
    covered: tuple[tuple[int, int, int], ...] | None = ()  # rows, columns, states; None if too many


class Reversal(Struct, frozen=True, tag="revert"):
    """The entries that a revert takes back."""

    entries: tuple[int, ...]


Detail = Soup | RuleChange | Transformation | Reversal


def pack_detail(detail: Detail) -> str:
    return msgspec.json.encode(detail).decode()


def unpack_detail(packed: str) -> Detail:
    try:
        detail: Detail = msgspec.json.decode(packed, type=Detail)
    except msgspec.DecodeError as error:
        raise BadRecord(f"an entry's detail makes no sense: {error}") from error
    return detail
