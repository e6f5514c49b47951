"""Keeps other sites' pages out.

Any page in a browser may open a websocket to this machine, directly (its `Origin` gives it away)
or under a name of its own that it points here (its `Host` does).
"""

import socket
from collections.abc import Iterable
from urllib.parse import urlsplit

from websockets.datastructures import Headers


def _hostname(authority: str) -> str:
    try:
        return (urlsplit(f"//{authority}").hostname or "").rstrip(".")
    except ValueError:
        return ""


class Origins:
    """The names under which this daemon may be reached. It never changes."""

    def __init__(self, bound_to: str, allowed: Iterable[str]) -> None:
        self._allowed = {_hostname(name) or name.lower() for name in allowed}
        self._own = {"localhost", "127.0.0.1", "::1", bound_to.lower()}
        if bound_to in {"0.0.0.0", "::"}:
            machine = socket.gethostname().lower()
            self._own |= {machine, f"{machine}.local"}

    def objection(self, headers: Headers, local_address: str) -> str | None:
        """Why a request that came in on `local_address` is refused, if it is."""
        hosts = headers.get_all("Host")
        known = self._own | self._allowed | {local_address.removeprefix("::ffff:")}
        if len(hosts) != 1 or "@" in hosts[0] or _hostname(hosts[0]) not in known:
            return "this Host is not the daemon's own: name it with --allow-host"
        for origin in headers.get_all("Origin"):
            authority = origin.partition("://")[2].lower()
            if authority != hosts[0].lower() and _hostname(authority) not in self._allowed:
                return "pages from another Origin may not connect"
        return None
