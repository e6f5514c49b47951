"""The keys of a match, their help, and which of them matter now."""

from functools import partial

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.matches import ending, lobby, placing
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.model.model import Model
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError
from lifed.protocol.messages import MatchStatus, Role

# The ordinary keys that leave the board alone, and so work in a match as they do anywhere.
ORDINARY_KEYS = frozenset({*"q+=-_@wg*/~:&[]<>", "home", "tab", "escape"})
_RULES = (
    "Cells carry their team's colour, and live and die as in Life. A newborn joins",
    "most of its three parents. The team with the most live cells at the end wins.",
    "Duel: each round, place cells in secret in your dotted territory. When all are",
    "  ready or time is up, the moves appear together and the board runs.",
    "Arena: you earn cells as the board runs, and spend them anywhere.",
    "Lone cells die at once. Stamps are shapes that last, the best growers first.",
)
_OTHER_KEYS = (
    "Arrows      Move the cursor; with Shift, by five cells",
    "Mouse       Click or drag to draw; the right button erases",
    "Also        & matches, / say, W who, * wall, + - zoom, [ ] speed, Q quit",
)


def refuse(session: Session, key: str) -> None:
    if session.model.match.is_finished:
        raise UsageError(f"{key.title()} is off while the result shows: F forks it, and L leaves")
    raise UsageError(f"{key.title()} is off during a match, where only moves change the board")


def show_help(session: Session) -> None:
    def text(line: str, style: str = "") -> Choice:
        return Choice(line, lambda: None, style)

    choices = [*map(text, _RULES)]
    for title, actions in _SECTIONS:
        choices += [text(""), text(title, "bold")]
        choices += [text(f"{action.keys[0].title():12}{action.help}") for action in actions]
    session.model.dialog = Picker(
        "Help for matches: Down for more", [*choices, *map(text, _OTHER_KEYS)]
    )


def _accept_rematch(session: Session) -> None:
    """Whoever presses R just after another has done so means to play too."""
    status = session.model.match.status
    if not (status and status.phase == "waiting"):
        raise UsageError("R rotates a stamp, which O picks; after the match, it calls a rematch")
    lobby.join_here(session)


LIVE_ACTIONS = (
    Action(("o",), "Pick a stamp; then R rotates, F flips and Enter lands it", placing.stamps),
    Action(("space",), "Draw a cell, or remove one of your move", placing.toggle),
    Action(("p",), "Preview your move running", placing.preview),
    Action(("u", "backspace"), "Take back", placing.take_back),
    Action(("c",), "Clear your move", placing.clear),
    Action(("enter", "c-j"), "Ready, which is final; in an arena, send your cells", placing.finish),
    Action(("r",), "Accept a rematch", _accept_rematch),
)
STAMP_ACTIONS = (Action(("enter", "c-j", "space"), "Land it", placing.land_stamp),)
OVER_ACTIONS = (
    Action(("p", "space"), "Play the replay, or stop it", ending.play_replay),
    Action(("r",), "Rematch", ending.rematch),
    Action(("f",), "Fork what is shown, as an ordinary board", ending.fork),
    Action(("a",), "Save the match as a GIF", ending.save_gif),
    *(
        Action((key,), f"{way} in the replay", partial(ending.scrub, generations=generations))
        for key, way, generations in (
            ("left", "Back one", -1),
            ("right", "On one", 1),
            ("up", "Back twenty", -20),
            ("down", "On twenty", 20),
        )
    ),
)
UNFINISHED_ACTIONS = (
    Action(("s",), "Pause, or go on", ending.pause),
    Action(("x",), "Abandon the match", ending.abandon),
)
ANY_TIME_ACTIONS = (
    Action(("j",), "Join a team", lobby.join_here),
    Action(("i",), "Invite: how a friend joins", lobby.invite),
    Action(("l",), "Leave, for where you were; your seat is kept", lobby.leave),
    Action(("?", "f1"), "This help", show_help),
)
_SECTIONS = (
    ("Playing", LIVE_ACTIONS),
    ("When it is over", OVER_ACTIONS),
    ("For a host", UNFINISHED_ACTIONS),
    ("At any time", ANY_TIME_ACTIONS),
)


def keys_that_matter(model: Model, status: MatchStatus) -> list[tuple[str, str]]:
    """Each with its label, and the most useful first."""
    match = model.match
    if model.is_previewing:
        return [("Any key", "Back to your move")]
    if status.phase == "over":
        again = [("R", "Rematch")] if match.is_finished else []
        replay = [("P", "Replay"), ("Arrows", "Scrub"), ("F", "Fork"), ("A", "Save GIF")]
        return [*again, ("L", "Leave"), *replay, ("&", "Matches")]
    if model.ghost:
        turning = [("R", "Rotate"), ("F", "Flip"), ("P", "Preview")]
        return [("Arrows", "Move"), ("Enter", "Land"), *turning, ("Esc", "Drop")]
    keys = []
    if not match.seat:
        is_rematch = status.phase == "waiting" and status.replay is not None
        keys.append(("J", "Join the rematch" if is_rematch else "Join"))
    if not match.why_not_placing:
        keys += [("O", "Stamps"), ("Space", "Draw")]
        keys += [("Enter", "Ready" if status.kind == "duel" else "Send"), ("P", "Preview")]
        keys += [("U", "Take back"), ("C", "Clear")] if match.move else []
    keys.append(("L", "Leave"))
    if not any(team.computer for team in status.teams):
        keys += [("I", "Invite"), ("/", "Say")]
    if model.hello.role is Role.HOST:
        keys += [("S", "Go on" if status.paused else "Pause"), ("X", "Abandon")]
    return keys
