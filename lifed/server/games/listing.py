"""The games of every node as one list and one wall."""

import asyncio

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.protocol.messages import GameListing, Tile
from lifed.server.games.registry import GameRegistry
from lifed.server.games.wall import Wall
from lifed.server.nodes import Nodes, Request
from lifed.server.reaching import warnings_of_silent


class ListGames(Request[list[GameListing]], frozen=True):
    """Asks a node about each of its games."""


class NameGames(Request[list[str]], frozen=True):
    """Asks a node for the names of its games."""


class DrawTiles(Request[tuple[list[Tile], float]], frozen=True):
    """Asks a node for some of its tiles and for its stamp, as `Wall.tiles` gives them."""

    names: list[str]
    since: float


class Listing:
    """Gathers the nodes' answers, and gives this node's own. The event loop owns it."""

    def __init__(self, nodes: Nodes, registry: GameRegistry, wall: Wall) -> None:
        self._nodes = nodes
        self._registry = registry
        self._wall = wall
        nodes.serve(ListGames, self._list_own)
        nodes.serve(NameGames, self._name_own)
        nodes.serve(DrawTiles, lambda request: wall.tiles(request.names, request.since))

    async def games(self) -> list[GameListing]:
        answers = await self._nodes.ask_all(ListGames())
        listings = {}
        for name, node in self._nodes.claims.items():
            if node not in answers:
                listings[name] = self._unavailable(name, node)
        listings |= {each.name: each for answer in answers.values() for each in answer}
        return [listings[name] for name in sorted(listings)]

    async def wall(
        self, skip: int, limit: int, since: float
    ) -> tuple[list[Tile], int, float, list[str]]:
        """The tiles, how many games there are in all, a new stamp, and any warnings."""
        named = await self._nodes.ask_all(NameGames())
        node_of = {name: node for name, node in self._nodes.claims.items() if node not in named}
        node_of |= {name: node for node, names in named.items() for name in names}
        names = self._wall.in_order(node_of.keys())
        shown = names[skip:][:limit]
        drawn: dict[str, Tile] = {}
        stamps: dict[str, float] = {}

        async def draw_at(node: str) -> None:
            request = DrawTiles([name for name in shown if node_of.get(name) == node], since)
            try:
                tiles, stamps[node] = await self._nodes.ask(node, request)
            except LifeError as error:
                if error.code != "unavailable":
                    raise
            else:
                drawn.update((tile.name, tile) for tile in tiles)

        await asyncio.gather(*map(draw_at, named))
        tiles = [drawn.get(name) or self._wall.blank(name) for name in shown]
        # The slowest clock hides no change. After a blank, even an old grid must be sent again.
        stamp = min(stamps.values()) if len(drawn) == len(shown) else 0
        warnings = warnings_of_silent(self._nodes, stamps, "its games are blank")
        return tiles, len(names), stamp, warnings

    def _unavailable(self, name: str, node: str) -> GameListing:
        problem = f"the game {name} is unavailable: the node {node} does not answer"
        listing = GameListing(name, 0, 0, False, 0, problem, node=node)
        owner = self._registry.catalogue.invited_owner(name)
        return replace(listing, owner=owner.name, identity=owner.identity) if owner else listing

    async def _list_own(self, request: ListGames) -> list[GameListing]:
        nodes, listings = self._nodes, await self._registry.games()
        return [
            replace(each, node=nodes.name or None) for each in listings if nodes.owns(each.name)
        ]

    async def _name_own(self, request: NameGames) -> list[str]:
        return list(filter(self._nodes.owns, self._registry.catalogue.owners))
