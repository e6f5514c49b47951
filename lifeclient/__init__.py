"""Play a lifed game from Python. These names are the whole public API."""

from lifeclient.blocking import BlockingClient, connect_blocking
from lifeclient.client import Client, connect
from lifeclient.dialing import Disconnected
from lifed.protocol.errors import LifeError
from lifed.protocol.messages import Event, Frame, People, Result, Status

__all__ = [
    "BlockingClient",
    "Client",
    "Disconnected",
    "Event",
    "Frame",
    "LifeError",
    "People",
    "Result",
    "Status",
    "connect",
    "connect_blocking",
]
