"""Links that let other people into a game."""

import ipaddress
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from websockets.datastructures import Headers

from lifed.base.errors import LifeError
from lifed.base.geometry import DEAD, LIVE
from lifed.base.limits import MAIN_GAME
from lifed.protocol.messages import Link, Role
from lifed.server.net.access import Tokens

_MOST_LINKS = 6
_LONGEST_SITE = 300


class Links(NamedTuple):
    """The links for one role, and what their sender should know."""

    role: Role
    links: list[Link]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class Sharing:
    """Makes links from the daemon's tokens and addresses. Any thread may use it."""

    tokens: Tokens | None
    sites: Callable[[], list[str]]  # asked each time, since a laptop changes networks

    def links(self, game: str, wanted: Role | None, own: Role, headers: Headers) -> Links:
        """`own` is what the sender's token gives, and `headers` are those of their handshake."""
        role = wanted or (Role.VIEWER if own is Role.VIEWER else Role.PLAYER)
        if not own.covers(role):
            raise LifeError("forbidden", f"a {own}'s token cannot share a {role}'s link")
        path = "/" if game == MAIN_GAME else f"/games/{game}"
        if self.tokens:
            path += f"?token={quote(self.tokens.by_role[role], safe='')}"
        sites = _best_sites(self.sites(), headers)
        warnings = []
        if _is_local(sites[0]):
            warnings.append("the link works only on this machine, unless lifed has --host 0.0.0.0")
        if not self.tokens:
            role = Role.HOST
            warnings.append("this daemon has no tokens, so everyone who joins is a host")
        return Links(role, [_link(site + path) for site in sites], tuple(warnings))


def _best_sites(known: list[str], headers: Headers) -> list[str]:
    """First the one that the sender came by, unless that is of no use to anyone else."""
    host = headers["Host"][:_LONGEST_SITE]
    origins = [origin for origin in headers.get_all("Origin") if origin.endswith(f"://{host}")]
    same_host = [site for site in known if site.endswith(f"://{host}")]
    used = [*origins, *same_host, f"{urlsplit(known[0]).scheme}://{host}"][0]
    return sorted(dict.fromkeys([used[:_LONGEST_SITE], *known]), key=_is_local)[:_MOST_LINKS]


def _is_local(site: str) -> bool:
    name = urlsplit(site).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def _link(url: str) -> Link:
    import segno  # few games are shared

    modules = segno.make_qr(url, error="L").matrix
    return Link(url, ["".join(LIVE if dark else DEAD for dark in row) for row in modules])
