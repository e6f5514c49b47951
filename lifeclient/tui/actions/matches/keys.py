"""The keys of a match, their help, and which of them matter now."""

from functools import partial

from lifeclient.tui.actions import Action
from lifeclient.tui.actions.matches import archive, ending, going, lobby, meeting, placing
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.model.model import Model
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError
from lifed.protocol.messages import MatchStatus

# The ordinary keys that leave the board alone, and so work in a match as they do anywhere.
ORDINARY_KEYS = frozenset({*"q+=-_@wg*/~:&[]<>", "home", "tab", "escape", "c-g"})
_RULES = (
    "Cells carry their team's colour, and live and die as in Life. A newborn joins",
    "most of its three parents. After each run, every team scores its live cells,",
    "and the highest total wins. Shadows forecast the board after the run.",
    "Turns: place cells on any empty squares, in turn. The board runs after each",
    "  move, just as forecast. If there are clocks, running out of time loses.",
    "Duel: each round, place cells in secret in your dotted territory. When all are",
    "  ready or time is up, the moves appear together and the board runs.",
    "Arena: you earn cells as the board runs, and spend them anywhere.",
    "Lone cells die at once. Stamps are shapes that last, the best for you first.",
)
_OTHER_KEYS = (
    "Arrows      Move the cursor; with Shift, by five cells",
    "Mouse       Click or drag to draw; the right button erases",
    "Ctrl-G      Go to a challenge; there, Enter accepts it and X declines it",
    "Also        & matches, / say, W who, * wall, + - zoom, [ ] speed, Q quit",
)


def refuse(key: str) -> None:
    raise UsageError(f"{key.title()} is off while a match shows: ? lists its keys, and L leaves")


def show_help(session: Session) -> None:
    choices, style_for = [*map(Choice, _RULES)], session.model.style_for
    for title, actions in SECTIONS:
        choices += [Choice(""), Choice(title, style="bold")]
        choices += [
            Choice(f"{each.keys[0].title():12}{each.help}", style=style_for(each.command))
            for each in actions
        ]
    choices += map(Choice, _OTHER_KEYS)
    session.model.dialog = Picker("Help for matches: Down for more", choices)


PLAYING_ACTIONS = (
    Action(("o",), "Pick a stamp; R rotates, F flips, Enter lands", placing.stamps, "stamps"),
    Action(("space",), "Draw a cell, or remove one of your move", placing.toggle, "move"),
    Action(("p",), "Watch the last move again", ending.play_replay, "replay"),
    Action(("u", "backspace"), "Take back", placing.take_back, "move"),
    Action(("c",), "Clear your move", placing.clear, "move"),
    Action(("enter", "c-j"), "Play your move; in an arena, send cells", placing.finish, "move"),
)
STAMP_ACTIONS = (Action(("enter", "c-j", "space"), "Land it", placing.land_stamp),)
REPLAY_ACTIONS = (
    Action(("p",), "Play it, or stop it", ending.play_replay, "replay"),
    *(
        Action((key,), text, partial(ending.scrub, way=way, by_rounds=by_rounds))
        for key, text, way, by_rounds in (
            ("left", "Back a generation", -1, False),
            ("right", "On a generation", 1, False),
            ("up", "Back a round", -1, True),
            ("down", "On a round", 1, True),
        )
    ),
)
ACCEPT_ACTIONS = (Action(("enter", "c-j"), "Accept the challenge", going.take_seat),)
OVER_ACTIONS = (
    Action(
        ("n",),
        "Play the computer's next level at Turns",
        partial(going.start, match=going.COMPUTER),
        "start",
    ),
    Action(("f",), "Fork what is shown, as an ordinary board", ending.fork, "fork"),
)
RECORD_ACTIONS = (
    Action(("a",), "Save the match as a GIF", ending.save_gif),
    Action(("v",), "Review Turns: each move beside the computer's best", archive.review),
    Action(("c",), "In a review, go to the costliest move", archive.go_to_costliest),
    Action(("t",), "In a review, try again from this move", archive.try_again, "start"),
)
LIVE_ACTIONS = (
    Action(("j",), "Join a team", going.take_seat, "enlist"),
    Action(
        ("r",), "Call a rematch, or accept one; try the puzzle again", ending.rematch, "rematch"
    ),
    Action(("s",), "Pause, or go on", ending.pause, "stop"),
    Action(("x",), "Resign; a host who is not playing abandons the match", ending.give_up),
    Action(("i",), "Invite: the link, and its QR code", meeting.invite),
)
ANY_TIME_ACTIONS = (
    Action(("l",), "Leave, for where you were; your seat is kept", going.leave),
    Action(("?", "f1"), "This help", show_help),
)
SECTIONS = (
    ("Playing", PLAYING_ACTIONS),
    ("In a replay", REPLAY_ACTIONS),
    ("When it is over", (*OVER_ACTIONS, *RECORD_ACTIONS)),
    ("The match", (*LIVE_ACTIONS, *ANY_TIME_ACTIONS)),
)


def keys_that_matter(model: Model, status: MatchStatus) -> list[tuple[str, str]]:
    """Each with its label, and the most useful first."""
    match, may = model.match, model.may
    if model.is_rewatching:
        return [("P", "Play or stop"), ("Arrows", "Step"), ("Any other key", "Back to the match")]
    if model.ghost:
        turning = [("R", "Rotate"), ("F", "Flip")]
        return [("Arrows", "Move"), ("Enter", "Land"), *turning, ("Esc", "Drop")]
    if model.archived and model.archived.review:
        keys = [
            ("Up Down", "Moves", True),
            ("Left Right", "Generations", True),
            ("C", "Costliest", True),
            ("T", "Try again from here", may("start")),
            ("L", "Leave", True),
            ("P", "Replay", True),
            ("A", "Save GIF", True),
        ]
    elif status.outcome:
        is_retry = bool(status.daily) or status.first_round > 1
        keys = [
            ("N", "Next level", lobby.has_next_level(model, status) and not is_retry),
            ("V", "Review", archive.can_review(model)),
            ("R", "Try again" if is_retry else "Rematch", may("rematch")),
            ("L", "Leave", True),
            ("P", "Replay", bool(status.replay)),
            ("Arrows", "Step", bool(status.replay)),
            ("F", "Fork", may("fork") and not model.archived),
            ("A", "Save GIF", bool(status.replay)),
            ("&", "Matches", True),
        ]
    elif status.challenge:
        keys = [
            ("Enter", "Accept", model.may_accept),
            ("I", "Link and QR code", model.is_challenger and not status.challenge.to),
            ("X", "Withdraw" if model.is_challenger else "Decline", may("resign")),
            ("L", "Leave", True),
        ]
    else:
        has_people = not any(team.computer for team in status.teams)
        keys = [
            ("R", "Accept the rematch", not match.seat and may("rematch")),
            ("J", "Join", not match.seat and may("enlist") and not may("rematch")),
            ("Space", "Draw", may("move")),
            ("O", "Stamps", may("stamps")),
            ("Enter", "Play" if may("ready") else "Send", may("move")),
            ("U", "Take back", may("move") and bool(match.move)),
            ("C", "Clear", may("move") and bool(match.move)),
            ("P", "Last move", bool(status.last_round)),
            ("L", "Leave", True),
            ("I", "Invite", has_people and (status.seats != 1 or not status.round)),
            ("/", "Say", has_people and may("say")),
            ("S", "Go on" if status.paused else "Pause", may("stop") and not status.daily),
            ("X", "Resign" if may("resign") else "Abandon", may("resign") or may("abandon")),
        ]
    return [(key, label) for key, label, matters in keys if matters]
