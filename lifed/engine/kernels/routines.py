"""A rule's gates as three routines in LLVM's language, one for each layout of cells.

A routine takes two addresses and two numbers, and never a vector, so that it is called alike on
every system. Each does what the kernel that calls it does by itself under B3/S23.
"""

from collections.abc import Sequence
from types import MappingProxyType

from llvmlite import ir

from lifed.engine.kernels.gates import AND, AND_NOT, INPUTS, OR, XOR, Gates
from lifed.engine.kernels.lanes import LANES
from lifed.engine.kernels.llvm_text import ADDRESS, WORD, Function, Value, number
from lifed.engine.kernels.vectors import VECTOR_WORDS

IN_ROWS, IN_STRIPS, IN_A_SQUARE = range(3)

ROUTINE_TYPE = ir.FunctionType(ir.VoidType(), [ADDRESS, ADDRESS, WORD, WORD])

_WORDS, _LANES = ir.VectorType(WORD, VECTOR_WORDS), ir.VectorType(ir.IntType(32), LANES)
_INSTRUCTIONS = MappingProxyType({AND: "and", OR: "or", XOR: "xor", AND_NOT: "and"})

Values = Sequence[Value]


def module_for(gates: Gates) -> tuple[str, list[str]]:
    """Its text, and the names of its routines in the order of their numbers."""
    routines = {}
    for write in (_in_rows, _in_strips, _in_a_square):
        routines[write.__name__] = code = Function(write.__name__, ROUTINE_TYPE.args)
        write(code, gates)
    return "\n".join(map(str, routines.values())), list(routines)


def _row_sum(code: Function, west: Value, middle: Value, east: Value) -> Values:
    odd, both = code.apply("xor", west, east), code.apply("and", west, east)
    return code.apply("xor", odd, middle), code.apply("or", both, code.apply("and", odd, middle))


def _next_cells(code: Function, gates: Gates, *rows: Values) -> Value:
    """Each row, from the north, is its three cells and their sum."""
    signals = [signal for row in rows for signal in row]
    signals.append(number(-1, signals[0].kind))
    for operation, first, second in gates[INPUTS:].tolist():
        other = code.apply("xor", signals[second], -1) if operation == AND_NOT else signals[second]
        signals.append(code.apply(_INSTRUCTIONS[operation], signals[first], other))
    return signals[-1]


def _in_rows(code: Function, gates: Gates) -> None:
    """Step a column of vectors that lie as in `evolve.py`."""
    source, target, rows, stride = code.arguments

    def row_at(address: Value) -> Values:
        before, middle, after = (code.read(code.moved(address, by), _WORDS) for by in (-1, 0, 1))
        west = code.apply("or", code.shifted(middle, 1), code.shifted(before, -63))
        east = code.apply("or", code.shifted(middle, -1), code.shifted(after, 63))
        return west, middle, east, *_row_sum(code, west, middle, east)

    above = code.moved(source, code.apply("mul", stride, -1))
    carried = [above, target, *row_at(above), *row_at(source)]
    with code.repeating(rows, carried):
        above, target, north, middle = carried[0], carried[1], carried[2:7], carried[7:]
        source = code.moved(above, stride)
        # Reading these again spares two registers.
        north[1], middle[1] = code.read(above, _WORDS), code.read(source, _WORDS)
        south = row_at(code.moved(source, stride))
        code.write(target, _next_cells(code, gates, north, middle, south))
        carried[:] = source, code.moved(target, stride), *middle, *south


def _in_strips(code: Function, gates: Gates) -> None:
    """Step a column of vectors that lie as in `bounded/strips.py`."""
    source, target, rows, column = code.arguments

    def cells_at(address: Value, apart: Value) -> Values:
        distances = code.apply("mul", apart, -1), number(0), apart
        return [code.read(code.moved(address, words), _WORDS) for words in distances]

    def rotated(address: Value, bits: int) -> Value:
        """The address of a copy of the cells, in which they have moved down so many strips."""
        copy = code.room_for(_WORDS, 3)
        for place, cells in enumerate(cells_at(address, column)):
            moved = code.apply("or", code.shifted(cells, bits), code.shifted(cells, bits - 64))
            code.write(code.moved(copy, place * VECTOR_WORDS), moved)
        return code.moved(copy, VECTOR_WORDS)

    in_a_copy, last = number(VECTOR_WORDS), code.moved(code.moved(source, column), -VECTOR_WORDS)
    above_first, below_last = rotated(last, 1), rotated(source, 63)
    north, middle = cells_at(above_first, in_a_copy), cells_at(source, column)
    sums = *_row_sum(code, *north), *_row_sum(code, *middle)
    carried = [above_first, in_a_copy, source, target, *sums]
    with code.repeating(rows, carried) as is_last:
        above, apart, source, target = carried[:4]
        below = code.moved(source, VECTOR_WORDS)
        south = cells_at(
            code.either(is_last, below_last, below), code.either(is_last, in_a_copy, column)
        )
        north_sum, middle_sum, south_sum = carried[4:6], carried[6:], _row_sum(code, *south)
        north, middle = cells_at(above, apart), cells_at(source, column)
        block = [*north, *north_sum], [*middle, *middle_sum], [*south, *south_sum]
        code.write(target, _next_cells(code, gates, *block))
        target = code.moved(target, VECTOR_WORDS)
        carried[:] = source, column, below, target, *middle_sum, *south_sum


def _in_a_square(code: Function, gates: Gates) -> None:
    """Step the four vectors of `square.py`, at least once."""
    source, target, generations, _ = code.arguments

    def row_of(cells: Value) -> Values:
        beside = code.shifted(cells, 1), cells, code.shifted(cells, -1)
        return *beside, *_row_sum(code, *beside)

    places = range(0, 2 * LANES, LANES // 2)
    vectors = [code.read(code.moved(source, place), _LANES) for place in places]
    with code.repeating(generations, vectors):
        before, after = code.rotated(vectors[3], -1), code.rotated(vectors[0], 1)
        rows = [row_of(cells) for cells in (before, *vectors, after)]
        vectors[:] = [_next_cells(code, gates, *rows[part : part + 3]) for part in range(4)]
    for place, vector in zip(places, vectors, strict=True):
        code.write(code.moved(target, place), vector)
