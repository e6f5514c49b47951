"""Commands for a cluster's nodes."""

from typing import (
    Annotated,
)

from msgspec import Meta

from lifed.base.limits import (
    GAME_NAME,
)
from lifed.protocol import messages
from lifed.protocol.commands.base import GameName, OfTheDaemon, described

NodeName = Annotated[str, Meta(pattern=rf"^{GAME_NAME}\Z", description="as `nodes` lists it")]


class Nodes(OfTheDaemon[messages.NodeList], frozen=True):
    """List the nodes of the cluster that own games."""


class Relocate(OfTheDaemon[messages.Relocated], frozen=True):
    """Move a game, with all its history, to another node of the cluster."""

    positional = ("name", "node")
    name: GameName
    node: NodeName


class Empty(OfTheDaemon[messages.Emptied], frozen=True):
    """Move all of a node's games to the other nodes, and give it no new ones."""

    positional = ("node",)
    node: NodeName
    undo: Annotated[bool, described("let it take new games again, and move nothing")] = False
