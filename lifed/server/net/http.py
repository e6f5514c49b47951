"""Every HTTP request comes here first. Some are answered; the rest may become websockets."""

import re
from collections.abc import Sized
from http import HTTPStatus
from types import MappingProxyType
from typing import Protocol
from urllib.parse import parse_qs

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from websockets.asyncio.server import ServerConnection
from websockets.datastructures import Headers
from websockets.http11 import Request, Response

from lifed.base.errors import LifeError
from lifed.base.limits import GAME_NAME, KEY, MAIN_GAME
from lifed.protocol.closings import REASON_HEADER
from lifed.server.delivery.peer import Peer
from lifed.server.metrics import Metrics
from lifed.server.net import page
from lifed.server.net.joining import JoinRequest
from lifed.server.net.origins import Origins
from lifed.server.settings import Settings

_BAD_KEY = "a key is 16 to 256 printable ASCII characters, with no spaces"
_STATUSES = MappingProxyType(
    {
        "forbidden": HTTPStatus.UNAUTHORIZED,
        "not_found": HTTPStatus.NOT_FOUND,
        "bad_request": HTTPStatus.BAD_REQUEST,
    }
)
_WHERE_GAMES_ARE = "a game is at /games/NAME, where NAME is up to 64 of a-z, 0-9, _ and -"
_PLACES = re.compile(r"/(play|puzzles|class|(matches|people)/[0-9a-f]{1,64})/?")  # of the page
_GAME_IN_QUERY = f"?game= does not choose a game: {_WHERE_GAMES_ARE}"


def join_request_in(request: Request) -> JoinRequest:
    path, _, query = request.path.partition("?")
    fields = {name: values[0] for name, values in parse_qs(query).items()}
    game = re.fullmatch(f"/|/games/({GAME_NAME})/?", path)
    create = fields.get("create")
    return JoinRequest(
        (game[1] or MAIN_GAME) if game else None,
        fields.get("name", ""),
        _bearer_token(request) or fields.get("token", ""),
        fields.get("key"),
        create="new" if create == "new" else "false" if create == "false" else "true",
        bot=fields.get("bot") == "true",
        progress=fields.get("progress") == "true",
    )


def _names_another_game(request: Request, game: str | None) -> bool:
    """Whether it has a `?game=` that is not the game of its path."""
    query = request.path.partition("?")[2]
    return game is not None and any(name != game for name in parse_qs(query).get("game", ()))


class Front(Protocol):
    """What is behind the port: a lone daemon, or a node of a cluster."""

    async def start(self) -> None: ...

    async def close(self) -> None: ...

    def health(self) -> tuple[bool, str]:
        """Whether it can serve anyone, and the text of `/healthz`."""

    async def admit(self, request: JoinRequest) -> str:
        """The node that has let a handshake in. It raises the reason if none has."""

    async def serve(self, peer: Peer, node: str, request: JoinRequest) -> None:
        """Until the websocket has closed."""


def _response(status: HTTPStatus, body: bytes, headers: dict[str, str]) -> Response:
    fixed = {"Content-Length": str(len(body)), "Connection": "close"}
    return Response(status, status.phrase, Headers(headers | fixed), body)


def _bearer_token(request: Request) -> str | None:
    """None if the request has no such header. A proxy's own login uses another scheme."""
    scheme, _, token = next(iter(request.headers.get_all("Authorization")), "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


class HttpHandler:
    """Answers plain requests, and refuses websockets that may not join. The event loop owns it."""

    def __init__(
        self,
        settings: Settings,
        front: Front,
        metrics: Metrics,
        peers: Sized,
        has_tokens: bool,
    ) -> None:
        self._origins = Origins(settings.host, settings.allowed_hosts, has_tokens)
        self._most_peers = settings.defaults.limits.connections
        self._front = front
        self._metrics = metrics
        self._peers = peers

    async def respond(self, peer: ServerConnection, request: Request) -> Response | None:
        response = await self._response_to(peer, request)
        if request.method != "HEAD":
            return response
        if response is None:
            refusal = LifeError("bad_request", "a websocket begins with GET")
            response = self._refusal(refusal, HTTPStatus.METHOD_NOT_ALLOWED)
            response.headers["Allow"] = "GET"
        response.body = b""
        return response

    async def _response_to(self, peer: ServerConnection, request: Request) -> Response | None:
        assert isinstance(peer, Peer)
        path, join_request = request.path.partition("?")[0], join_request_in(request)
        if objection := self._origins.objection(request.headers, peer.local_address[0]):
            return self._refusal(objection, HTTPStatus.FORBIDDEN)
        if path == "/healthz":
            is_healthy, text = self._front.health()
            status = HTTPStatus.OK if is_healthy else HTTPStatus.SERVICE_UNAVAILABLE
            return _response(status, text.encode(), {"Content-Type": "text/plain"})
        if _names_another_game(request, join_request.game):
            return self._refusal(LifeError("bad_request", _GAME_IN_QUERY))
        # The page is for anyone, unless it asks as a bearer, to learn of a refusal.
        is_place = join_request.game or _PLACES.fullmatch(path)
        wants_page = is_place and not any(request.headers.get_all("Upgrade"))
        file = page.file_at(page.INDEX if wants_page else path)
        if file and _bearer_token(request) is None:
            return _response(HTTPStatus.OK, *file)
        if not join_request.game and path != "/metrics":
            return self._refusal(LifeError("not_found", _WHERE_GAMES_ARE))
        if join_request.key and not re.fullmatch(KEY, join_request.key):
            return self._refusal(LifeError("bad_request", _BAD_KEY))
        try:
            peer.node = await self._front.admit(join_request)
        except LifeError as error:
            return self._refusal(error)
        if not join_request.game:
            metrics = generate_latest(self._metrics.registry)
            return _response(HTTPStatus.OK, metrics, {"Content-Type": CONTENT_TYPE_LATEST})
        if len(self._peers) >= self._most_peers:
            crowded = LifeError("too_big", f"over the limit of {self._most_peers:,} connections")
            return self._refusal(crowded, HTTPStatus.TOO_MANY_REQUESTS)
        return _response(HTTPStatus.OK, *file) if file else None

    def _refusal(self, error: LifeError, status: HTTPStatus | None = None) -> Response:
        status = status or _STATUSES.get(error.code, HTTPStatus.SERVICE_UNAVAILABLE)
        self._metrics.refusals.labels(str(status.value)).inc()
        headers = {"Content-Type": "text/plain; charset=utf-8", REASON_HEADER: error.reason}
        if status is HTTPStatus.UNAUTHORIZED:
            headers["WWW-Authenticate"] = "Bearer"
        return _response(status, f"{error.message}\n".encode(), headers)
