"""Keys for playing with others."""

from lifeclient.tui.actions import Action
from lifeclient.tui.dialogs import Prompt
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError
from lifed.protocol import commands


def say(session: Session) -> None:
    label = "Say to every game:" if session.model.hello.daemon_host else "Say:"
    session.model.dialog = Prompt(
        label, lambda line: session.send(commands.Say(line)), shows_talk=True
    )


def go_to_own_board(session: Session) -> None:
    if not (game := session.model.hello.own_game):
        raise UsageError("only an invitation comes with a board of your own: G starts a game")
    session.start(session.switch(game))


COMPANY_ACTIONS = (
    Action(("/",), "Say a line, and see what has been said", say),
    Action(("~", "home"), "Go to your own board", go_to_own_board),
)
