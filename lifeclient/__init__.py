"""Play a lifed game from Python. These names are the whole public API."""

from lifeclient.blocking import BlockingClient, connect_blocking
from lifeclient.client import Client, connect
from lifeclient.connecting import Disconnected
from lifed.base.errors import LifeError
from lifed.protocol.messages import (
    Entries,
    Event,
    Explained,
    Exported,
    Frame,
    Games,
    Hello,
    Identified,
    Inspected,
    Listed,
    People,
    Placed,
    Present,
    Renamed,
    Result,
    Returned,
    Shared,
    Status,
    Stepped,
    Viewed,
)

__all__ = [
    "BlockingClient",
    "Client",
    "Disconnected",
    "Entries",
    "Event",
    "Explained",
    "Exported",
    "Frame",
    "Games",
    "Hello",
    "Identified",
    "Inspected",
    "LifeError",
    "Listed",
    "People",
    "Placed",
    "Present",
    "Renamed",
    "Result",
    "Returned",
    "Shared",
    "Status",
    "Stepped",
    "Viewed",
    "connect",
    "connect_blocking",
]
