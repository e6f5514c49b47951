"""Write the manual's tables of commands and keys from their declarations.

Usage: python tools/manual_tables.py. A test fails while a page is out of date.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import msgspec.inspect as shapes

from lifeclient.tui.actions import help as help_screen
from lifeclient.tui.actions.matches import keys as match_keys
from lifed.base.geometry import Region
from lifed.protocol import commands, messages

DOCS = Path(__file__).parent.parent / "docs"
_SHARED = {
    "a region": commands.InRegion,
    "terms": commands.WithTerms,
    "a file": commands.WithFile,
}
_DESCRIBED_APART = Region, messages.Status, messages.Seated, messages.MatchStatus


def _choices_in(shape: shapes.Type) -> list[object]:
    inner = getattr(shape, "types", [shape.type] if isinstance(shape, shapes.Metadata) else [])
    return [*getattr(shape, "values", ()), *(each for part in inner for each in _choices_in(part))]


def _field(field: shapes.Field) -> str:
    notes = getattr(field.type, "extra_json_schema", None) or {}
    help_text = notes.get("description", "").removesuffix("; in Python, or a Path")
    name, choices = field.name + "?" * (not field.required), _choices_in(field.type)
    listed = f" `{' '.join(map(str, choices))}`" if len(choices) > 1 else ""
    return f"`{name}` {help_text}".strip() + (listed and f":{listed}")


def _fields_of(kind: Any) -> str:
    shared = {name: base for name, base in _SHARED.items() if issubclass(kind, base)}
    left_out = {field for base in shared.values() for field in base.__struct_fields__}
    fields = shapes.type_info(kind).fields
    own = [_field(each) for each in fields if each.name not in {*left_out, "rule_files"}]
    return "<br>".join([*shared, *own])


def _parts_of(shape: shapes.Type, described: set[type]) -> Iterator[str]:
    """The fields of the struct within a type. One that was spelt out before is left at its name."""
    if isinstance(shape, shapes.StructType) and shape.cls not in described:
        is_result = issubclass(shape.cls, messages.Result)
        described |= set() if is_result else {shape.cls}
        for field in shape.fields[len(messages.Result.__struct_fields__) * is_result :]:
            inner = " ".join(_parts_of(field.type, described))
            yield f"{field.name}({inner})" if inner else field.name
    for inner in (*getattr(shape, "types", ()), getattr(shape, "item_type", None)):
        if inner:
            yield from _parts_of(inner, described)


def commands_table() -> Iterator[str]:
    yield "| `cmd` | Needs | Does | Fields | Gives |\n|---|---|---|---|---|"
    for name, kind in commands.COMMANDS.items():
        result = commands.result_of(kind)
        gives = " ".join(_parts_of(shapes.type_info(result), set(_DESCRIBED_APART)))
        apart = {messages.Status: "[status](#status)", messages.Seated: "a [seat](#matches)"}
        needs = "daemon's host" if kind.is_daemon_wide else kind.needs
        cells = (
            f"`{name}`",
            needs,
            kind.__doc__,
            _fields_of(kind),
            apart.get(result) or (gives and f"`{gives}`"),
        )
        yield f"|{'|'.join(cells)}|"


def keys_table() -> Iterator[str]:
    in_a_match = [(f"A match: {title.lower()}", each) for title, each in match_keys.SECTIONS]
    yield "| For | Key | Does |\n|---|---|---|"
    for title, actions in (*help_screen.SECTIONS, *help_screen.SECTIONS_FOR_A_PIECE, *in_a_match):
        for text, alike in groupby(actions, lambda action: action.help):
            names = [name for action in alike for name in help_screen.key_names(action)]
            keys = " ".join("`` ` ``" if name == "`" else f"`{name}`" for name in names)
            yield f"|{title and f'**{title}**'}|{keys.replace('|', chr(92) + '|')}|{text}|"
            title = ""


TABLES = {"protocol.md": commands_table, "keys.md": keys_table}


def current(name: str) -> str:
    """A page, with its table as the declarations give it now."""
    table = "\n".join(TABLES[name]())
    page = (DOCS / name).read_text("utf-8")
    return re.sub(
        r"(<!-- written by .*? -->\n).*?(<!-- end -->)",
        lambda found: f"{found[1]}\n{table}\n\n{found[2]}",
        page,
        flags=re.DOTALL,
    )


if __name__ == "__main__":
    for page_name in TABLES:
        (DOCS / page_name).write_text(current(page_name), "utf-8")
