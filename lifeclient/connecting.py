"""From an address to an open websocket."""

import asyncio
import re
import ssl
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any, Self
from urllib.parse import parse_qs, urlencode, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidProxy, InvalidStatus, WebSocketException
from websockets.http11 import Response
from websockets.protocol import State

from lifeclient.proxies import proxy_for, without_password
from lifed.base.errors import LifeError, Reason
from lifed.base.limits import DEFAULT_HOST, DEFAULT_PORT, GAME_NAME, KEY, MAIN_GAME, TOKEN
from lifed.base.text import plain, quoted
from lifed.base.transports import disarm
from lifed.protocol.closings import REASON_HEADER

DEFAULT_URL = f"ws://{DEFAULT_HOST}:{DEFAULT_PORT}"
PING_SECONDS = 10.0
_SILENT_PINGS = 2  # after so many in a row, with not a byte in return, the daemon is gone


class Disconnected(ConnectionError):
    """No daemon could be reached, or it went away. A command under way may have been applied."""

    def __init__(
        self, message: str, close_code: int | None = None, reason: str | None = None
    ) -> None:
        super().__init__(message)
        self.close_code = close_code
        self.reason = reason  # as the daemon gave it, if it closed the connection


class ProxyFailed(Disconnected):
    """The way through a proxy failed, so the daemon itself may well be running."""


class GameUnavailable(LifeError, Disconnected):  # type: ignore[misc]
    """A cluster cannot reach the game's node just now. It is both a refusal and worth retrying."""

    def __init__(self, reason: Reason, message: str) -> None:
        super().__init__(reason, message)
        self.close_code = None


@dataclass(frozen=True)
class Address:
    """Which game of which daemon to join, and as whom."""

    server: str  # such as ws://127.0.0.1:3323
    game: str = MAIN_GAME
    name: str | None = None
    token: str | None = field(default=None, repr=False)
    key: str | None = field(default=None, repr=False)
    bot: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(GAME_NAME, self.game):
            raise LifeError(
                "bad_request",
                f"{quoted(self.game)} cannot name a game: use up to 64 of a-z, 0-9, _ and -",
            )
        if self.token and not re.fullmatch(TOKEN, self.token):
            raise LifeError("bad_request", "a token is printable ASCII, without spaces")
        if self.key and not re.fullmatch(KEY, self.key):
            raise LifeError(
                "bad_request", "a key is 16 to 256 printable ASCII characters, without spaces"
            )

    @classmethod
    def parse(
        cls,
        url: str,
        game: str | None = None,
        name: str | None = None,
        token: str | None = None,
        key: str | None = None,
        bot: bool = False,
    ) -> Self:
        """Takes ws and http addresses, and a bare HOST or HOST:PORT. Arguments beat the URL."""
        try:
            parts = urlsplit(url if "://" in url else f"ws://{url}")
            port = f":{DEFAULT_PORT}" if parts.port is None and "://" not in url else ""
            if parts.scheme not in {"ws", "wss", "http", "https"} or not parts.hostname:
                raise ValueError
        except ValueError:
            shown = quoted(url.partition("?")[0])
            raise LifeError("bad_request", f"{shown} is not like ws://HOST:PORT") from None
        prefix, _, named_game = parts.path.rstrip("/").partition("/games/")
        query = {label: values[0] for label, values in parse_qs(parts.query).items()}
        return cls(
            f"{parts.scheme.replace('http', 'ws')}://{parts.netloc}{port}{prefix}",
            game or named_game or MAIN_GAME,
            name or query.get("name"),
            token or query.get("token"),
            key or query.get("key"),
            bot or query.get("bot") == "true",
        )


class _PatientConnection(ClientConnection):
    """A websocket that takes any byte as a sign of life.

    The library's keepalive waits for the pong itself, which on a slow link is stuck behind a long
    reply. The event loop owns it.
    """

    _has_heard = False  # since the last ping

    def data_received(self, data: bytes) -> None:
        self._has_heard = True
        super().data_received(data)

    def connection_lost(self, exc: Exception | None) -> None:
        disarm(self.transport)
        super().connection_lost(exc)

    async def keepalive(self) -> None:
        silent_pings = 0
        await asyncio.sleep(PING_SECONDS)
        while silent_pings < _SILENT_PINGS:
            self._has_heard = False
            if self.protocol.state is State.OPEN:
                # `ping` would wait for the write buffer to drain, which it may never do.
                self.protocol.send_ping(b"")
                self.send_data()
            await asyncio.sleep(PING_SECONDS)
            silent_pings = 0 if self._has_heard else silent_pings + 1
        self.transport.abort()


async def open_socket(address: Address) -> ClientConnection:
    given = {"name": address.name, "key": address.key, "bot": address.bot and "true"}
    fields = {name: value for name, value in given.items() if value}
    query = urlencode(fields | {"progress": "true"}, errors="replace")
    proxy = None
    try:
        proxy = proxy_for(address.server)
        return await connect(
            f"{address.server}/games/{address.game}?{query}",
            proxy=proxy,
            additional_headers={"Authorization": f"Bearer {address.token}"}
            if address.token
            else {},
            compression=None,
            max_size=None,
            create_connection=_PatientConnection,
            close_timeout=1,
        )
    except InvalidStatus as error:
        raise _refusal(address, error.response) from None
    except ssl.SSLCertVerificationError as error:
        raise LifeError(
            "forbidden",
            f"the certificate of {address.server} is not trusted ({error.verify_message}): "
            "for one that its host made, set SSL_CERT_FILE",
        ) from None
    except (OSError, ValueError, ImportError, WebSocketException) as error:
        if proxy:
            raise _proxy_failure(address, proxy, error) from None
        cause = "" if isinstance(error, ConnectionRefusedError) else f" ({_cause_of(error)})"
        raise Disconnected(f"no daemon answers at {address.server}{cause}") from None


def _proxy_failure(address: Address, proxy: str, error: Exception) -> ProxyFailed:
    return ProxyFailed(
        f"cannot reach {address.server} through the proxy {without_password(proxy)} "
        f"({_cause_of(error)}): to bypass it, set no_proxy={urlsplit(address.server).hostname}"
    )


def _cause_of(error: Exception) -> str:
    match error:
        case ImportError():
            return "a SOCKS proxy needs the python-socks package"
        case InvalidProxy():  # its whole message would show the proxy's password
            return "it is not like http://HOST:PORT"
        case ConnectionRefusedError():
            return "connection refused"
        case TimeoutError():
            return "timed out"
    return str(error) or "the connection was closed"


def _refusal(address: Address, response: Response) -> Exception:
    reason: Any = next(iter(response.headers.get_all(REASON_HEADER)), None)
    message = plain(bytes(response.body[:400]).decode(errors="replace")).strip()
    if response.status_code == HTTPStatus.SERVICE_UNAVAILABLE and reason:
        return GameUnavailable(reason, message)
    if reason:
        return LifeError(reason, message)
    if response.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):  # a proxy's login
        return LifeError("forbidden", message)
    return Disconnected(f"no daemon answers at {address.server} (HTTP {response.status_code})")
