"""Writing a function in LLVM's language, as plain text.

llvmlite's builder leaves thousands of objects in cycles, and collecting those holds the GIL for a
tenth of a second. Only its types are used here, since it knows how its LLVM spells them.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from llvmlite import ir

WORD = ir.IntType(64)
ADDRESS = WORD.as_pointer()


class Value(NamedTuple):
    kind: Any  # one of llvmlite's types
    name: str

    def __str__(self) -> str:
        return f"{self.kind} {self.name}"


def number(value: int, kind: Any = WORD) -> Value:
    """A vector has it in every lane."""
    if isinstance(kind, ir.VectorType):
        return Value(kind, f"<{', '.join([f'{kind.element} {value}'] * kind.count)}>")
    return Value(kind, str(value))


class Function:
    """One that returns nothing. Distances between addresses count in words."""

    def __init__(self, name: str, kinds: Sequence[Any]) -> None:
        self.arguments = [Value(kind, f"%argument{place}") for place, kind in enumerate(kinds)]
        self._lines = [f"define void @{name}({', '.join(map(str, self.arguments))}) nounwind {{"]
        self._lines.append("start:")

    def __str__(self) -> str:
        return "\n".join([*self._lines, "ret void", "}"])

    def _value(self, kind: Any, instruction: str) -> Value:
        value = Value(kind, f"%value{len(self._lines)}")
        self._lines.append(f"{value.name} = {instruction}")
        return value

    def _cast(self, address: Value, kind: Any) -> Value:
        return self._value(kind.as_pointer(), f"bitcast {address} to {kind.as_pointer()}")

    def apply(self, operation: str, first: Value, second: Value | int) -> Value:
        other = number(second, first.kind) if isinstance(second, int) else second
        return self._value(first.kind, f"{operation} {first}, {other.name}")

    def shifted(self, value: Value, bits: int) -> Value:
        """Towards the high bits, or by a negative number towards the low ones."""
        return self.apply("shl" if bits > 0 else "lshr", value, abs(bits))

    def rotated(self, vector: Value, step: int) -> Value:
        """Each lane takes what was so many lanes after it."""
        count = vector.kind.count
        lanes = ", ".join(f"i32 {(lane + step) % count}" for lane in range(count))
        shuffle = f"shufflevector {vector}, {vector}, <{count} x i32> <{lanes}>"
        return self._value(vector.kind, shuffle)

    def either(self, condition: Value, if_true: Value, if_false: Value) -> Value:
        return self._value(if_true.kind, f"select {condition}, {if_true}, {if_false}")

    def room_for(self, kind: Any, count: int) -> Value:
        return self._cast(self._value(kind.as_pointer(), f"alloca {kind}, i32 {count}"), WORD)

    def moved(self, address: Value, words: Value | int) -> Value:
        distance = number(words) if isinstance(words, int) else words
        return self._value(ADDRESS, f"getelementptr {WORD}, {address}, {distance}")

    def read(self, address: Value, kind: Any) -> Value:
        return self._value(kind, f"load {kind}, {self._cast(address, kind)}, align 8")

    def write(self, address: Value, value: Value) -> None:
        self._lines.append(f"store {value}, {self._cast(address, value.kind)}, align 8")

    @contextmanager
    def repeating(self, times: Value, carried: list[Value]) -> Iterator[Value]:
        """The function's one loop, which runs at least once. It yields whether this time is last.

        `carried` holds values from before the loop. Within it, they are those that the time before
        left there.
        """
        self._lines += ["br label %loop", "loop:"]
        top, firsts = len(self._lines), [times, *carried]
        left, *carried[:] = [self._value(first.kind, "phi") for first in firsts]
        is_last = self._value(ir.IntType(1), f"icmp sle {left}, 1")
        yield is_last
        laters = [self.apply("sub", left, 1), *carried]
        for line, (first, later) in enumerate(zip(firsts, laters, strict=True), top):
            self._lines[line] += f" {first.kind} [{first.name}, %start], [{later.name}, %loop]"
        self._lines += [f"br {is_last}, label %end, label %loop", "end:"]
