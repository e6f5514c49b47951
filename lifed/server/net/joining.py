"""Letting a connection into a game that this node owns."""

import logging
from collections.abc import Callable

from websockets.frames import CloseCode

from lifed.base.errors import LifeError
from lifed.protocol.messages import Error, Role
from lifed.server.delivery.endpoint import Endpoint
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import packet_of
from lifed.server.delivery.sending import Feed, Watching
from lifed.server.net.access import Gate
from lifed.server.net.connection import Connection
from lifed.server.net.handlers.calls import Services
from lifed.server.nodes import Request
from lifed.server.people.names import shortened

log = logging.getLogger(__name__)


class JoinRequest(Request[str], frozen=True):
    """What a handshake asks for, and what it brings. The answer is the node that is to serve it.

    Only a node that answers with its own name has let it in. With no game, only the token counts.
    """

    game: str | None
    name: str
    token: str
    key: str | None
    may_create: bool

    def __repr__(self) -> str:
        return f"JoinRequest(game={self.game!r})"  # the rest is secret


class Entrance:
    """Decides on handshakes, and serves the connections that follow. The event loop owns it."""

    def __init__(self, gate: Gate, services: Services) -> None:
        self._gate = gate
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
                peer.push(packet_of(Error(None, error.code, error.message)))
        except Exception:
            log.exception("a connection to %s failed", request.game)
        finally:
            # This closes only a connection that is still open.
            await peer.disconnect(CloseCode.INTERNAL_ERROR, "the game cannot go on")

    async def _admit(self, request: JoinRequest) -> str:
        services, game = self._services, request.game
        nodes, role = services.nodes, self._gate.admit(request.token, request.key).role_now
        if game is None:
            return nodes.name
        owner = nodes.name if nodes.owns(game) else await nodes.owner_of(game)
        if owner is not None and owner != nodes.name:
            return owner
        record = services.roll.owner_of(game)
        exists = services.registry.catalogue.exists(game) or (record and record.is_invited)
        if not exists and (role is Role.VIEWER or not request.may_create):
            raise LifeError("not_found", f"there is no game named {game}")
        if owner is None and nodes.node_for_new_game() != nodes.name:
            return nodes.node_for_new_game()
        return await nodes.claim(game)

    async def _join(
        self,
        peer: Endpoint,
        join_feed: Callable[[Feed, int | None], Watching],
        request: JoinRequest,
    ) -> None:
        services, game, address = self._services, request.game, peer.address
        assert game
        role, identity, record = self._gate.admit(request.token, request.key)
        name = record.name if record and record.game else shortened(request.name)
        own_game = record.game if record else None
        member = Member(peer, join_feed, role, address, name, identity, own_game)
        async with services.registry.visit(game, member) as opened:
            self._gate.admit(request.token, request.key)  # they may have been dismissed meanwhile
            with services.directory.listing(member, opened.presence):
                log.info("%s joined %s from %s as a %s", member.name, game, address, member.role)
                await Connection(opened, member, services).run()
                log.info("%s left %s", member.name, game)
