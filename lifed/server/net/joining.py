"""What a handshake asks for."""

from typing import Literal

from lifed.server.nodes import Request


class JoinRequest(Request[str], frozen=True):
    """What a handshake asks for, and what it brings. The answer is the node that is to serve it.

    Only a node that answers with its own name has let it in. With no game, only the token counts.
    """

    game: str | None
    name: str
    token: str
    key: str | None
    create: Literal["true", "new", "false"]  # a missing game; "new" unless it was deleted
    bot: bool = False
    progress: bool = False  # whether to be told, before `hello`, of a wait for the compiler

    def __repr__(self) -> str:
        return f"JoinRequest(game={self.game!r})"  # the rest is secret
