"""A command's shell arguments, derived from its declaration."""

import argparse
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from lifed.base.text import quoted
from lifed.console.arguments import Parser, UsageError, whole_number
from lifed.protocol.commands import Command, Invite, Move, Rule, Say, Start, WithFile, WithTask
from lifed.protocol.validation import problem_in

CommandT = TypeVar("CommandT", bound=Command[Any])

_FROM_A_FILE = ("text", "data", "pattern", "rule", "rule_files")  # the shell takes a file's name


def add_fields(parser: Parser, kind: type[Command[Any]], positional: tuple[str, ...]) -> None:
    declared = inspect.type_info(kind)
    assert isinstance(declared, inspect.StructType)
    for field in declared.fields:
        if _is_left_out(field.name, kind):
            continue
        details = _details(list(_alternatives(field.type)))
        details["default"] = argparse.SUPPRESS
        if isinstance(field.type, inspect.Metadata):
            details["help"] = (field.type.extra_json_schema or {}).get("description")
        if field.name not in positional and not field.required:
            parser.add_argument(f"--{field.name.replace('_', '-')}", **details)
            continue
        if not field.required:
            details |= {"nargs": "*" if details.get("nargs") == "+" else "?", "default": None}
        if kind is Move:  # a move of no cells takes back the last
            details |= {"nargs": "*", "default": None}
        if kind is Start:
            details |= {"nargs": "?", "default": "turns"}
        if kind is Say:
            details |= {"nargs": "+", "action": _Sentence}
        if isinstance(details.get("metavar"), tuple):
            details |= {"metavar": "N", "help": "the row and the column"}
        parser.add_argument(field.name, **details)


def _is_left_out(field: str, kind: type[Command[Any]]) -> bool:
    if field == "format" and issubclass(kind, Invite | Rule | WithTask):
        return True  # it names a pattern's format
    return field in _FROM_A_FILE and issubclass(kind, WithFile)


def command_from(kind: type[CommandT], values: dict[str, Any]) -> CommandT:
    fields = {name: value for name, value in values.items() if value is not None}
    try:
        command: CommandT = msgspec.convert(fields, kind)
    except msgspec.ValidationError as error:
        raise UsageError(problem_in(error)) from None
    return command


def pairs_in(words: list[str]) -> list[tuple[int, int]]:
    """Row and column numbers, however they are punctuated."""
    text = " ".join(words).translate(str.maketrans(",;()[]", "      "))
    try:
        numbers = [whole_number()(word) for word in text.split()]
    except argparse.ArgumentTypeError as error:
        raise UsageError(str(error)) from None
    if len(numbers) % 2:
        raise UsageError(f"row {numbers[-1]} has no column")
    return list(zip(numbers[::2], numbers[1::2], strict=True))


class _Pairs(argparse.Action):
    """Stores a list of words as row and column pairs."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        setattr(namespace, self.dest, pairs_in(values))


class _Sentence(argparse.Action):
    """Stores a list of words as one line, which therefore needs no quotes."""

    def __call__(self, parser: Any, namespace: Any, values: Any, option: Any = None) -> None:
        setattr(namespace, self.dest, " ".join(values))


def _alternatives(declared: inspect.Type) -> Iterator[inspect.Type]:
    if isinstance(declared, inspect.Metadata):
        yield from _alternatives(declared.type)
    elif isinstance(declared, inspect.UnionType):
        for member in declared.types:
            yield from _alternatives(member)
    elif not isinstance(declared, inspect.NoneType):
        yield declared


def _details(alternatives: list[inspect.Type]) -> dict[str, Any]:
    match alternatives:
        case [inspect.BoolType()]:
            return {"action": argparse.BooleanOptionalAction}
        case [inspect.IntType()]:
            return {"type": whole_number()}
        case [inspect.LiteralType(values=values)]:
            return {"choices": values, "type": _number_or_word}
        case [inspect.TupleType(item_types=(_, _, _, _))]:
            return {"nargs": 4, "type": whole_number(), "metavar": ("TOP", "LEFT", "ROWS", "COLS")}
        case [inspect.TupleType()]:
            return {"nargs": 2, "type": whole_number(), "metavar": ("ROW", "COL")}
        case [inspect.CollectionType(item_type=inspect.StrType())]:
            return {"nargs": "+", "metavar": "NAME"}
        case [inspect.CollectionType(item_type=inspect.IntType())]:
            return {"nargs": "+", "type": whole_number(), "metavar": "N"}
        case [inspect.CollectionType()]:
            return {"nargs": "+", "action": _Pairs, "metavar": "ROW COL"}
        case [inspect.StrType()]:
            return {}
        case [inspect.IntType(), inspect.StrType()]:
            return {"type": _number_or_word}
    return {"type": _number_or_max}


def _number_or_word(text: str) -> int | str:
    return int(text) if text.isdecimal() else text


def _number_or_max(text: str) -> float | str:
    try:
        return text if text == "max" else float(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{quoted(text)} is not a number") from None
