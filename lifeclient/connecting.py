"""From an address to an open websocket."""

import ipaddress
import re
import ssl
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Self
from urllib.parse import parse_qs, urlencode, urlsplit

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.http11 import Response

from lifed.base.errors import LifeError
from lifed.base.limits import DEFAULT_HOST, DEFAULT_PORT, GAME_NAME, MAIN_GAME, TOKEN
from lifed.base.text import plain, quoted

DEFAULT_URL = f"ws://{DEFAULT_HOST}:{DEFAULT_PORT}"


class Disconnected(ConnectionError):
    """No daemon could be reached, or it went away. A command under way may have been applied."""

    def __init__(self, message: str, close_code: int | None = None) -> None:
        super().__init__(message)
        self.close_code = close_code


@dataclass(frozen=True)
class Address:
    """Which game of which daemon to join, and as whom."""

    server: str  # such as ws://127.0.0.1:3323
    game: str = MAIN_GAME
    name: str | None = None
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(GAME_NAME, self.game):
            raise LifeError(
                "bad_request",
                f"{quoted(self.game)} cannot name a game: use up to 64 of a-z, 0-9, _ and -",
            )
        if self.token and not re.fullmatch(TOKEN, self.token):
            raise LifeError("bad_request", "a token is printable ASCII, without spaces")

    @classmethod
    def parse(
        cls, url: str, game: str | None = None, name: str | None = None, token: str | None = None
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
        query = {key: values[0] for key, values in parse_qs(parts.query).items()}
        return cls(
            f"{parts.scheme.replace('http', 'ws')}://{parts.netloc}{port}{prefix}",
            game or named_game or MAIN_GAME,
            name or query.get("name"),
            token or query.get("token"),
        )

    @property
    def is_local(self) -> bool:
        host = urlsplit(self.server).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback
        except ValueError:
            return host == "localhost"


async def open_socket(address: Address) -> ClientConnection:
    query = f"?{urlencode({'name': address.name}, errors='replace')}" if address.name else ""
    try:
        return await connect(
            f"{address.server}/games/{address.game}{query}",
            proxy=None if address.is_local else True,  # the library would proxy even loopback
            additional_headers={"Authorization": f"Bearer {address.token}"}
            if address.token
            else {},
            compression=None,
            max_size=None,
            ping_interval=10,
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
    except (OSError, ValueError, WebSocketException) as error:
        cause = "" if isinstance(error, ConnectionRefusedError) else f" ({error or 'timed out'})"
        raise Disconnected(f"no daemon answers at {address.server}{cause}") from None


def _refusal(address: Address, response: Response) -> Exception:
    reason = plain(bytes(response.body[:400]).decode(errors="replace")).strip()
    match response.status_code:
        case HTTPStatus.UNAUTHORIZED | HTTPStatus.FORBIDDEN:
            return LifeError("forbidden", reason)
        case HTTPStatus.NOT_FOUND:
            return LifeError("not_found", reason)
        case HTTPStatus.TOO_MANY_REQUESTS:
            return LifeError("too_big", reason)
    return Disconnected(f"no daemon answers at {address.server} (HTTP {response.status_code})")
