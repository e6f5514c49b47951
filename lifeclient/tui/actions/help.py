"""Help, and the prompt for shell commands."""

import re
from collections.abc import Iterable
from functools import partial

from lifeclient.shell import commands as shell_commands
from lifeclient.shell import reports
from lifeclient.tui.actions import Action
from lifeclient.tui.actions.building.about import ABOUT_ACTIONS
from lifeclient.tui.actions.building.census import CENSUS_ACTIONS
from lifeclient.tui.actions.building.piece import PIECE_ACTIONS
from lifeclient.tui.actions.building.questions import QUESTION_ACTIONS, WHAT_IF_ACTIONS
from lifeclient.tui.actions.building.selection import SELECTION_ACTIONS
from lifeclient.tui.actions.building.study import STUDY_ACTIONS
from lifeclient.tui.actions.clock import CLOCK_ACTIONS
from lifeclient.tui.actions.company import COMPANY_ACTIONS
from lifeclient.tui.actions.editing import EDIT_ACTIONS
from lifeclient.tui.actions.history import HISTORY_ACTIONS
from lifeclient.tui.actions.library import LIBRARY_ACTIONS
from lifeclient.tui.actions.matches.lobby import LOBBY_ACTIONS
from lifeclient.tui.actions.menu import MENU, SAVING_ACTIONS
from lifeclient.tui.actions.settings import SETTINGS_ACTIONS
from lifeclient.tui.actions.states import STATE_ACTIONS
from lifeclient.tui.actions.tasks import TASK_ACTIONS
from lifeclient.tui.actions.view import VIEW_ACTIONS
from lifeclient.tui.input.keyboard import check_not_keyboard
from lifeclient.tui.model.dialogs import Choice, Completing, Picker, Prompt
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.base.geometry import Region
from lifed.base.text import plain
from lifed.console.advice import advised
from lifed.console.arguments import HelpWanted, UsageError
from lifed.protocol import commands
from lifed.protocol.messages import Placed, Renamed, Result

_RULES_OF_LIFE = (
    "Each cell has eight neighbours. In each generation, all at once:",
    "  a live cell with fewer than two live neighbours dies of loneliness;",
    "  one with two or three survives; one with more dies of overcrowding;",
    "  a dead cell with exactly three live neighbours is born.",
    "Newborn cells are green, and those that have just died leave a red dot.",
)
_ABOUT_STATES = (
    "Space, T and the mouse draw in the state that the status bar shows.",
    "Space empties a cell that has that state. Copies keep their states.",
    "A character that holds several cells shows the lowest of their states.",
    "Without colour, states are 1 to 9, a to z, A to Z, and then #.",
)
_MOUSE = (
    "Left        Draw; land a ghost; zoomed far out, pan",
    "Right       Erase",
    "Middle      Pan (or Alt and left; or Shift and the arrows)",
    "Ctrl-Left   Select",
)
_OTHER_KEYS = (
    "Shift-Arrow Pan; so do Ctrl-Arrow, Page Up and Page Down",
    "Ctrl-C      Cancel a long command, or quit",
    "Ctrl-Z      Suspend",
)
_LINK = re.compile(r"https?://\S+")
_NUDGING = "Shift-Arrow Nudge them by one cell"
_KEY_NAMES = (("c-@", "Ctrl-Spc"), ("c-j", ""), ("delete", "Del"), ("escape", "Esc"))
_LONG_COMMANDS = (
    commands.Step,
    commands.Identify,
    commands.Rewind,
    commands.Census,
    commands.Populations,
    commands.Outcomes,
    commands.Origin,
    commands.Parent,
)
_ABOUT_PEOPLE = (commands.Lock, commands.Remove, commands.Say)
_THE_TERMINALS_OWN = (commands.Watch, commands.Unwatch, commands.Ack, commands.Cancel)


def _text(lines: Iterable[str], style: str = "") -> list[Choice]:
    return [Choice(line, style=style) for line in lines]


def key_names(action: Action) -> list[str]:
    names = (dict(_KEY_NAMES).get(key, key.replace("c-", "ctrl-").title()) for key in action.keys)
    return list(filter(None, names))


def _key_lines(session: Session, sections: Iterable[tuple[str, Iterable[Action]]]) -> list[Choice]:
    def line(action: Action) -> Choice:
        text = f"{' '.join(key_names(action)):12}{action.help}"
        return Choice(text, partial(action.run, session), session.model.style_for(action.command))

    return [
        choice
        for title, actions in sections
        for choice in (*_text(["", title], "bold"), *map(line, actions))
    ]


def show_help(session: Session) -> None:
    choices = [*_text(["The rules of Life"], "bold"), *_text(_RULES_OF_LIFE)]
    choices += [*_key_lines(session, SECTIONS), *_text(_OTHER_KEYS)]
    choices += _key_lines(session, SECTIONS_FOR_A_PIECE)
    choices += [*_text([_NUDGING]), *_text(["", "Mouse"], "bold"), *_text(_MOUSE)]
    choices += [*_text(["", "Cells with states"], "bold"), *_text(_ABOUT_STATES)]
    session.model.dialog = Picker("Help: Down for more; Enter does a key's job", choices)


def _reads_a_file(name: str) -> bool:
    kind = shell_commands.KINDS.get(name)
    return issubclass(kind, commands.WithFile) if kind else name == "script"


def _confirmation(line: str, command: commands.Command[Result], result: Result) -> str | None:
    """What to say of a command that the game's generation and population say nothing of."""
    if isinstance(result, Renamed):
        return f"You are now {plain(result.name)}"
    if type(result) is Result and (command.is_daemon_wide or isinstance(command, _ABOUT_PEOPLE)):
        return f"Done: {line}"
    return None


def command_line(session: Session) -> None:
    model = session.model

    def copy_link(line: str) -> None:
        if links := _LINK.findall(line):
            session.terminal.copy(links[-1])
            model.say("Copied the link")

    def show(title: str, text: str) -> None:
        lines = text.splitlines()
        if len(lines) > 1 or _LINK.search(text):
            if _LINK.search(text):
                title += ": Enter copies a line's link"
            choices = [Choice(line, partial(copy_link, line)) for line in lines]
            model.dialog = Picker(title, choices, wraps=True)
        else:
            model.say(text.strip())

    async def run(line: str, parsed: shell_commands.ShellCommand) -> None:
        try:
            if isinstance(parsed.command, _LONG_COMMANDS):
                result = await session.request_long(parsed.command, line)
            else:
                result = await session.run_shell_command(parsed, line)
        except LifeError as error:  # whoever types a shell's words is advised in them
            model.complain(advised(error))
            return
        if isinstance(result, Placed):
            model.camera.reveal(Region(*result.at, 1, 1))
        text = reports.as_json(result) if parsed.json else reports.as_text(result)
        if not parsed.json:
            text = _confirmation(line, parsed.command, result) or text
        show(line, "\n".join([text.rstrip("\n"), *result.warnings]))

    async def run_outside(line: str, words: list[str]) -> None:
        show(line, await session.run_outside(words, line))

    def accept(line: str) -> None:
        model.typed_commands.append(line)
        words = shell_commands.split(line) or [""]
        if _reads_a_file(words[0]):
            for word in words[1:]:
                check_not_keyboard(word.removeprefix("--file="))
        if words[0] in shell_commands.COMPOUND_COMMANDS:
            session.start(run_outside(line, words))
            return
        try:
            parsed = shell_commands.parse(words)
        except HelpWanted as help_text:
            show(line, str(help_text))
            return
        if isinstance(parsed.command, _THE_TERMINALS_OWN):
            raise UsageError("the terminal does its own watching")
        session.start(run(line, parsed))

    async def list_patterns() -> None:
        listed = await session.request(commands.Patterns())
        model.pattern_keys = [each.key for each in listed.patterns]

    model.dialog = Prompt(":", accept, Completing.COMMANDS)
    if not model.pattern_keys:
        session.start(list_patterns())


HELP_ACTIONS = (
    Action(("?", "f1"), "This help", show_help),
    Action((":",), "Any shell command; Tab completes, Up recalls", command_line),
)
SECTIONS = (
    ("The menu", MENU),
    ("Games to win", LOBBY_ACTIONS),
    ("Puzzles and tasks", TASK_ACTIONS),
    ("Running", CLOCK_ACTIONS),
    ("Going back", HISTORY_ACTIONS),
    ("Moving", VIEW_ACTIONS),
    ("Editing", EDIT_ACTIONS),
    ("Studying and sharing", (*STUDY_ACTIONS, *CENSUS_ACTIONS, *ABOUT_ACTIONS, *SAVING_ACTIONS)),
    ("Where it came from", QUESTION_ACTIONS),
    ("States, under rules such as WireWorld", STATE_ACTIONS),
    ("With others", COMPANY_ACTIONS),
    ("Finding", (*LIBRARY_ACTIONS, *SETTINGS_ACTIONS, *HELP_ACTIONS)),
)
SECTIONS_FOR_A_PIECE = (
    ("With a piece in hand", (*PIECE_ACTIONS, *WHAT_IF_ACTIONS)),
    ("With a selection", SELECTION_ACTIONS),
)
