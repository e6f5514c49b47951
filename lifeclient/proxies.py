"""Which addresses go through the user's proxy, and how a proxy is named in a message."""

import ipaddress

from websockets.proxy import get_proxy
from websockets.uri import parse_uri


def is_classroom_host(host: str) -> bool:
    """Whether a host is on this machine or its own network, where a proxy would not find it."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        name = host.lower().removesuffix(".")
        return "." not in name or name.endswith((".local", ".localhost"))
    if isinstance(address, ipaddress.IPv6Address) and address.ipv4_mapped:
        address = address.ipv4_mapped
    return not address.is_global


def proxy_for(server: str) -> str | None:
    """The proxy that the environment or the system's settings give a server, if it needs one."""
    uri = parse_uri(server)
    return None if is_classroom_host(uri.host) else get_proxy(uri)


def without_password(proxy: str) -> str:
    scheme, separator, rest = proxy.partition("://")
    if not separator:
        return proxy.rpartition("@")[2]
    return f"{scheme}://{rest.rpartition('@')[2]}"
