"""The pattern library, and the pickers for rule, edge and size."""

import re
from functools import partial

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.editing import pick_up
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.session import Session
from lifed.base.geometry import Edge
from lifed.base.limits import MAX_COL, MAX_ROW, NAMED_RULES
from lifed.console.arguments import UsageError
from lifed.protocol import commands

_EDGES: tuple[tuple[Edge, str], ...] = (
    ("dead", "everything outside the board is dead"),
    ("wrap", "a torus: what leaves one side comes in at the other"),
    ("infertile", "nothing lives on the rim"),
    ("unbounded", "the infinite plane"),
)
_SIZES = ((MAX_ROW, MAX_COL), (25, 25), (30, 60), (90, 200), (256, 256), (1024, 1024), (4096, 4096))


def library(session: Session) -> None:
    def take(key: str) -> None:
        pick_up(session, commands.Place(key))

    async def fill() -> None:
        picker.choices = [
            Choice(f"{each.name:24} {each.kind or each.key}", partial(take, each.key), listing=each)
            for each in (await session.request(commands.Patterns())).patterns
        ]

    picker = session.model.dialog = Picker("Library: Enter picks a pattern up")
    session.start(fill())


def _pick_rule(session: Session) -> None:
    def change(rule: str) -> None:
        session.send(commands.Rule(rule))

    choices = [Choice(f"{rule:16}{name}", partial(change, rule)) for name, rule in NAMED_RULES]
    session.model.dialog = Picker(
        "Rule: pick one, or type one such as B36/S23", choices, change, completes_words=True
    )


def _reshape(session: Session, rows: int | None, cols: int | None, edge: Edge) -> None:
    if edge == "unbounded":
        rows = cols = None
    rule = session.model.status.rule
    session.send(commands.New(rows=rows, cols=cols, edge=edge, rule=rule, keep=True))


def _pick_edge(session: Session) -> None:
    status = session.model.status
    choices = [
        Choice(f"{edge:11}{meaning}", partial(_reshape, session, status.rows, status.cols, edge))
        for edge, meaning in _EDGES
    ]
    session.model.dialog = Picker("Edge: the live cells come along", choices)


def _pick_size(session: Session) -> None:
    def resize(text: str) -> None:
        if not (size := re.fullmatch(r"([1-9][0-9]{0,9})\D+([1-9][0-9]{0,9})", text)):
            raise UsageError("give rows and columns, such as 100x200")
        edge = next(
            (edge for edge, _ in _EDGES[:-1] if edge == session.model.status.edge), _EDGES[0][0]
        )
        _reshape(session, int(size[1]), int(size[2]), edge)

    choices = [
        Choice(text, partial(resize, text)) for text in (f"{rows}x{cols}" for rows, cols in _SIZES)
    ]
    session.model.dialog = Picker("Size: pick one, or type ROWSxCOLUMNS", choices, resize)


def board_settings(session: Session) -> None:
    status = session.model.status
    size = f"{status.rows}x{status.cols}" if status.rows else "unbounded"
    choices = [
        Choice(f"Rule  {status.rule}", partial(_pick_rule, session)),
        Choice(f"Edge  {status.edge}", partial(_pick_edge, session)),
        Choice(f"Size  {size}", partial(_pick_size, session)),
    ]
    session.model.dialog = Picker("The board", choices)


LIBRARY_ACTIONS = (
    Action(("o",), "Open the pattern library", library),
    Action(("#",), "Change the rule, edge or size", board_settings),
)
