"""A mend for asyncio's transports, which both ends of a websocket need."""

from contextlib import suppress


def disarm(transport: object) -> None:
    """Call it once a connection is lost, so that aborting its transport does nothing.

    Python 3.11 raises AttributeError from `abort` if the transport closed with data still to
    write, and the websockets library aborts whenever a send finds the connection gone.
    """
    with suppress(AttributeError):
        setattr(transport, "abort", lambda: None)  # noqa: B010 - it is a method, to a type checker
