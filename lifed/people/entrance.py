"""Letting a connection into a game that this node owns."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, contextmanager, nullcontext

from msgspec.structs import replace

from lifed.base.errors import LifeError
from lifed.people.access import Gate
from lifed.people.enforcing import keeps_out
from lifed.people.names import shortened
from lifed.people.people import People
from lifed.people.removals import Removals
from lifed.protocol.closings import CLOSINGS
from lifed.protocol.messages import Error, Progress, Role
from lifed.server.calls import Services
from lifed.server.connection import Connection
from lifed.server.delivery.endpoint import Endpoint
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.sending import Feed, Watching
from lifed.server.games.catalogue import check_may_make
from lifed.server.net.joining import JoinRequest

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.5


class Entrance:
    """Decides on handshakes, and serves the connections that follow. The event loop owns it."""

    def __init__(self, people: People, services: Services) -> None:
        self._people = people
        self._gate = Gate(people.sharing.tokens, people.roll)
        self._services = services
        services.nodes.serve(JoinRequest, self._admit)

    async def serve(
        self,
        peer: Endpoint,
        join_feed: Callable[[Feed, int | None], Watching],
        request: JoinRequest,
    ) -> None:
        """Until the connection has closed."""
        try:
            await self._join(peer, join_feed, request)
        except LifeError as error:
            self._services.metrics.refusals.labels(error.code).inc()
            if error.code != "unavailable":  # a client tries again if it is told nothing
                peer.push(packet_of(Error.of(None, error)))
            if error.reason in ("removed", "private"):
                await peer.disconnect(error.reason)
        except Exception:
            log.exception("a connection to %s failed", request.game)
        finally:
            # This closes only a connection that is still open.
            await peer.disconnect("failed")

    async def _admit(self, request: JoinRequest) -> str:
        services, game = self._services, request.game
        nodes, role = services.nodes, self._gate.admit(request.token, request.key).role_now
        if game is None:
            return nodes.name
        owner = nodes.name if nodes.owns(game) else await nodes.owner_of(game)
        if owner is not None and owner != nodes.name:
            return owner
        roll = self._people.roll
        if not (services.registry.catalogue.exists(game) or roll.is_promised(game)):
            check_may_make(game)
            if game in roll.facts.deleted and (role is Role.VIEWER or request.create != "true"):
                raise LifeError("deleted", f"there is no game named {game}: it was deleted")
            if role is Role.VIEWER or request.create == "false":
                raise LifeError("no_such_game", f"there is no game named {game}")
        if owner is None and nodes.node_for_new_game() != nodes.name:
            return nodes.node_for_new_game()
        return await nodes.claim(game)

    async def _join(
        self,
        peer: Endpoint,
        join_feed: Callable[[Feed, int | None], Watching],
        request: JoinRequest,
    ) -> None:
        services, people, game = self._services, self._people, request.game
        assert game
        role, identity, record, has_players_link = self._gate.admit(request.token, request.key)
        name = record.name if record and record.game else shortened(request.name)
        own_game = record.game if record else None
        member = Member(
            peer, join_feed, role, name, identity, own_game, request.bot, has_players_link
        )
        starter = member.as_owner
        if not own_game and people.directory.is_reserved(name, member):  # nor own it as that
            starter = replace(starter, name=f"{name} (2)")
        async with AsyncExitStack() as stack:
            with self._telling_of_compiler(peer, game) if request.progress else nullcontext():
                visit = services.registry.visit(game, member, starter)
                opened = await stack.enter_async_context(visit)
            self._gate.admit(request.token, request.key)  # they may have been dismissed meanwhile
            if opened.state.feature(Removals).keeps_out(member, people.spotlight == game):
                raise LifeError("removed", "you were removed from this game: a host can let you in")
            if keeps_out(opened, member, people.roll):
                raise LifeError("private", CLOSINGS["private"].message)
            with people.directory.listing(member, opened.presence):
                log.info(
                    "%s joined %s from %s as a %s", member.name, game, peer.address, member.role
                )
                await Connection(opened, member, services).run(lambda: people.spotlight)
                log.info("%s left %s", member.name, game)

    @contextmanager
    def _telling_of_compiler(self, peer: Endpoint, game: str) -> Iterator[None]:
        async def tell() -> None:
            while True:
                await asyncio.sleep(_PROGRESS_SECONDS)
                if game in self._services.registry.awaiting_compiler:
                    peer.push(packet_of(Progress(None, 0, 0, compiling=True)))

        telling = asyncio.create_task(tell())
        try:
            yield
        finally:
            telling.cancel()
