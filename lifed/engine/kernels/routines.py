"""A rule's gates as three routines in LLVM's language, one for each layout of cells.

A routine takes two addresses and two numbers, and never a vector, so that it is called alike on
every system. Each does what the kernel that calls it does by itself under B3/S23.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir

from lifed.engine.kernels.gates import AND, AND_NOT, INPUTS, OR, XOR, Gates
from lifed.engine.kernels.lanes import LANES
from lifed.engine.kernels.vectors import VECTOR_WORDS, chosen_lanes

IN_ROWS, IN_STRIPS, IN_A_SQUARE = range(3)

_WORD = ir.IntType(64)
_WORDS, _LANES = ir.VectorType(_WORD, VECTOR_WORDS), ir.VectorType(ir.IntType(32), LANES)
ROUTINE_TYPE = ir.FunctionType(ir.VoidType(), [_WORD.as_pointer()] * 2 + [_WORD] * 2)

Value = Any  # of LLVM's
Values = Sequence[Value]


def module_for(gates: Gates) -> tuple[str, list[str]]:
    """Its text, and the names of its routines in the order of their numbers."""
    module = ir.Module()
    for write in (_in_rows, _in_strips, _in_a_square):
        function = ir.Function(module, ROUTINE_TYPE, write.__name__)
        function.attributes.add("nounwind")
        writer = _Writer(function, gates)
        write(writer, *function.args)
        writer.ret_void()
    return str(module), [function.name for function in module.functions]


class _Writer(ir.IRBuilder):  # type: ignore[misc]
    """Writes one routine. Addresses and distances count in words."""

    def __init__(self, function: Any, gates: Gates) -> None:
        super().__init__(function.append_basic_block())
        self._gates = gates[INPUTS:].tolist()

    def moved(self, address: Value, words: Value | int) -> Value:
        return self.gep(address, [_WORD(words) if isinstance(words, int) else words])

    def read(self, address: Value, kind: Any = _WORDS) -> Value:
        return self.load(self.bitcast(address, kind.as_pointer()), align=8, typ=kind)

    def write(self, address: Value, vector: Value) -> None:
        self.store(vector, self.bitcast(address, vector.type.as_pointer()), align=8)

    def shifted(self, vector: Value, bits: int) -> Value:
        """Towards the high bits, or by a negative number towards the low ones."""
        distance = vector.type([abs(bits)] * vector.type.count)
        return self.shl(vector, distance) if bits > 0 else self.lshr(vector, distance)

    def row_sum(self, west: Value, middle: Value, east: Value) -> Values:
        odd = self.xor(west, east)
        return self.xor(odd, middle), self.or_(self.and_(west, east), self.and_(odd, middle))

    def next_cells(self, north: Values, middle: Values, south: Values) -> Value:
        """Each row is its three cells and their sum."""
        operations: dict[int, Callable[[Value, Value], Value]] = {
            AND: self.and_,
            OR: self.or_,
            XOR: self.xor,
            AND_NOT: lambda first, second: self.and_(first, self.not_(second)),
        }
        kind = middle[0].type
        signals = [*north, *middle, *south, kind([-1] * kind.count)]
        for operation, first, second in self._gates:
            signals.append(operations[operation](signals[first], signals[second]))
        return signals[-1]

    @contextmanager
    def repeating(self, times: Value, carried: list[Value]) -> Iterator[Value]:
        """A loop that runs at least once, and yields whether this is its last time.

        `carried` holds values from before the loop. Within it, they are those that the last time
        round left there.
        """
        before, body = self.block, self.append_basic_block()
        self.branch(body)
        self.position_at_end(body)
        firsts = [times, *carried]
        left, *carried[:] = joins = [self.phi(first.type) for first in firsts]
        is_last = self.icmp_signed("<=", left, _WORD(1))
        yield is_last
        laters = [self.sub(left, _WORD(1)), *carried]
        for join, first, later in zip(joins, firsts, laters, strict=True):
            join.add_incoming(first, before)
            join.add_incoming(later, self.block)
        after = self.append_basic_block()
        self.cbranch(is_last, after, body)
        self.position_at_end(after)


def _in_rows(code: _Writer, source: Value, target: Value, rows: Value, stride: Value) -> None:
    """Step a column of vectors that lie as in `evolve.py`."""

    def row_at(address: Value) -> Values:
        before, middle, after = (code.read(code.moved(address, words)) for words in (-1, 0, 1))
        west = code.or_(code.shifted(middle, 1), code.shifted(before, -63))
        east = code.or_(code.shifted(middle, -1), code.shifted(after, 63))
        return west, middle, east, *code.row_sum(west, middle, east)

    above = code.moved(source, code.neg(stride))
    carried = [above, target, *row_at(above), *row_at(source)]
    with code.repeating(rows, carried):
        above, target, north, middle = carried[0], carried[1], carried[2:7], carried[7:]
        source = code.moved(above, stride)
        north[1], middle[1] = code.read(above), code.read(source)  # which spares two registers
        south = row_at(code.moved(source, stride))
        code.write(target, code.next_cells(north, middle, south))
        carried[:] = source, code.moved(target, stride), *middle, *south


def _in_strips(code: _Writer, source: Value, target: Value, rows: Value, column: Value) -> None:
    """Step a column of vectors that lie as in `bounded/strips.py`."""

    def cells_at(address: Value, apart: Value) -> Values:
        return [code.read(code.moved(address, words)) for words in (code.neg(apart), 0, apart)]

    def rotated(address: Value, bits: int) -> Value:
        """The address of a copy of the cells, in which they have moved down so many strips."""
        copy = code.bitcast(code.alloca(_WORDS, 3), _WORD.as_pointer())
        for place, cells in enumerate(cells_at(address, column)):
            moved = code.or_(code.shifted(cells, bits), code.shifted(cells, bits - 64))
            code.write(code.moved(copy, place * VECTOR_WORDS), moved)
        return code.moved(copy, VECTOR_WORDS)

    in_a_copy, last = _WORD(VECTOR_WORDS), code.moved(code.moved(source, column), -VECTOR_WORDS)
    above_first, below_last = rotated(last, 1), rotated(source, 63)
    north, middle = cells_at(above_first, in_a_copy), cells_at(source, column)
    sums = *code.row_sum(*north), *code.row_sum(*middle)
    carried = [above_first, in_a_copy, source, target, *sums]
    with code.repeating(rows, carried) as is_last:
        above, apart, source, target = carried[:4]
        below = code.moved(source, VECTOR_WORDS)
        south = cells_at(
            code.select(is_last, below_last, below), code.select(is_last, in_a_copy, column)
        )
        north_sum, middle_sum, south_sum = carried[4:6], carried[6:], code.row_sum(*south)
        north, middle = cells_at(above, apart), cells_at(source, column)
        block = [*north, *north_sum], [*middle, *middle_sum], [*south, *south_sum]
        code.write(target, code.next_cells(*block))
        target = code.moved(target, VECTOR_WORDS)
        carried[:] = source, column, below, target, *middle_sum, *south_sum


def _in_a_square(code: _Writer, source: Value, target: Value, generations: Value, _: Value) -> None:
    """Step the four vectors of `square.py`, at least once."""

    def row_of(cells: Value) -> Values:
        beside = code.shifted(cells, 1), cells, code.shifted(cells, -1)
        return *beside, *code.row_sum(*beside)

    def rotated(cells: Value, step: int) -> Value:
        return chosen_lanes(code, cells, cells, [(lane + step) % LANES for lane in range(LANES)])

    places = range(0, 2 * LANES, LANES // 2)
    vectors = [code.read(code.moved(source, place), _LANES) for place in places]
    with code.repeating(generations, vectors):
        before, after = rotated(vectors[3], -1), rotated(vectors[0], 1)
        rows = [row_of(cells) for cells in (before, *vectors, after)]
        vectors[:] = [code.next_cells(*rows[part : part + 3]) for part in range(4)]
    for place, vector in zip(places, vectors, strict=True):
        code.write(code.moved(target, place), vector)
