"""The asyncio API."""

import asyncio
import itertools
from collections import deque
from collections.abc import AsyncGenerator, Callable, Generator
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from typing import Any, Self, TypeVar

import msgspec
from websockets.asyncio.client import ClientConnection
from websockets.exceptions import ConnectionClosed
from websockets.frames import CloseCode

from lifeclient.connecting import DEFAULT_URL, Address, Disconnected
from lifeclient.joining import handshake, handshake_patiently, refusal_for
from lifeclient.keys import as_a_program
from lifeclient.methods import AwaitedMethods, CommandMethods
from lifeclient.uploads import with_content
from lifed.base.errors import LifeError
from lifed.protocol import commands
from lifed.protocol.closings import CLOSINGS
from lifed.protocol.commands import Command
from lifed.protocol.messages import (
    Error,
    Frame,
    Hello,
    LobbyChange,
    Notice,
    Progress,
    Renamed,
    Reply,
    RequestId,
    Result,
    SeatChange,
    Seated,
    Standing,
)
from lifed.protocol.wire import decode_message, encode_request, fields_of

ResultT = TypeVar("ResultT", bound=Result)
OnProgress = Callable[[Progress], None]

WINDOW = 8  # frames; half of it is acknowledged at a time
RETRY_SECONDS = 0.05  # after `rate_limited`
_FINAL_CLOSES = frozenset(each.code for each in CLOSINGS.values() if each.is_final)
# A `seat` message tells of a turn at once. Only viewers are told of a match's end, and the
# connection's one view is the caller's, so that is asked for.
_ASKING_SECONDS = 0.25
_ACCEPTING_SECONDS = 1  # before another try at a challenge that could not be taken
_KEPT_NOTICES = 2000  # for a caller who does not read them; the oldest go first


class Client(CommandMethods, AwaitedMethods):
    """A connection to one game. Each command is a method, with the command's fields.

    It belongs to the event loop that it was opened on.
    """

    @staticmethod
    def _function_for(build: Callable[..., Command[Any]]) -> Callable[..., Any]:
        async def send(client: "Client", /, *fields: Any, **named: Any) -> Any:
            return await client._request_patiently(build(*fields, **named))

        return send

    def __init__(
        self, socket: ClientConnection, hello: Hello, address: Address, reconnect: bool
    ) -> None:
        self.hello = hello
        self._socket = socket
        self._address = address
        self._reconnects = reconnect
        self._may_send = asyncio.Event()  # clear only while reconnecting
        self._may_send.set()
        self._refusal: LifeError | None = None  # of an attempt to reconnect
        self._on_standing: Callable[[], None] | None = None  # called once `hello` has changed
        self._watching: commands.Watch | None = None
        self._repeated_watch: int | None = None  # its request's id, after reconnecting
        self._watch_refusal: LifeError | None = None  # of that; until the next watch or unwatch
        self._follows_seat = False  # whether it has asked for `seat` messages
        self._seat_changed = asyncio.Event()
        self._watches_lobby = False
        self._repeated_lobby: int | None = None  # that request's id, after reconnecting
        self._challenged = asyncio.Event()
        self._ids = itertools.count(1)
        self._waiting: dict[RequestId, tuple[asyncio.Future[Any], OnProgress | None]] = {}
        self._notices: deque[Notice] = deque()
        self._most_notices = _KEPT_NOTICES
        self._newest_frame: Frame | None = None
        self._noticed = asyncio.Event()
        self._ack_every: int | None = None
        self._unacknowledged = 0
        self._reader = asyncio.create_task(self._read())

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()

    async def close(self) -> None:
        self._reconnects = False
        if not self._may_send.is_set():
            self._reader.cancel()
        await self._socket.close()
        await asyncio.wait([self._reader])
        if not self._reader.cancelled():
            self._reader.result()

    def join(self, game: str) -> "_Connecting":
        """Another connection as the same person, to a game such as `seek` gives."""
        return _Connecting(replace(self._address, game=game), self._reconnects)

    async def challenges(self) -> AsyncGenerator["Client"]:
        """For each challenge to you, a client with a seat in its game, until you ask for the next.

        Other challengers wait their turn meanwhile, and those who give up are skipped.
        """
        while True:
            async with await self._accept_a_challenge() as game:
                yield game

    async def _accept_a_challenge(self) -> "Client":
        if not self.hello.identity:
            raise LifeError("needs_key", "a guest cannot be challenged: connect with a name")
        while True:
            self._challenged.clear()
            waiting = (await self._ask(commands.Lobby(watch=True))).challenges
            for challenge in waiting:
                with suppress(LifeError, Disconnected):
                    async with AsyncExitStack() as unless_seated:
                        game = await unless_seated.enter_async_context(self.join(challenge.game))
                        await game._ask(commands.Enlist())
                        unless_seated.pop_all()
                        return game
            await (asyncio.sleep(_ACCEPTING_SECONDS) if waiting else self._challenged.wait())

    async def notices(self) -> AsyncGenerator[Notice]:
        """Frames, events, people and changes of status, once `watch` has been sent.

        Changes of your seat in a match come too, once `enlist` or `seat` has been sent, and the
        newest lobby after `lobby(watch=True)`.
        It raises the refusal of a `watch` that was repeated after reconnecting.
        """
        while True:
            while not self._notices:
                if self._reader.done():
                    raise self._lost(self._socket)
                if self._watch_refusal:
                    raise self._watch_refusal
                self._noticed.clear()
                await self._noticed.wait()
            notice = self._notices.popleft()
            if isinstance(notice, Frame):
                await self._acknowledge(notice)
            yield notice

    async def frames(
        self,
        *,
        top: int | None = None,
        left: int | None = None,
        rows: int | None = None,
        cols: int | None = None,
        scale: int | None = None,
        fps: float = 60,
        states: bool = False,
    ) -> AsyncGenerator[Frame]:
        """The board now, then after each change. A slow reader skips to the newest."""
        await self.unwatch()
        self._notices.clear()
        await self.watch(
            top=top,
            left=left,
            rows=rows,
            cols=cols,
            scale=scale,
            fps=fps,
            compress=True,
            window=WINDOW,
            states=states,
        )
        try:
            async for notice in self.notices():
                self._most_notices = 1
                if notice is self._newest_frame:
                    yield notice
        finally:
            self._most_notices = _KEPT_NOTICES  # so the window fills, and the frames cease

    async def turns(self) -> AsyncGenerator[Seated]:
        """Your seat, each time that you may move, until the match is over.

        That is in each round that is yours, and in an arena whenever you have the whole budget.
        After reconnecting, a round in which you are not yet ready comes again.
        """
        if (await self._ask(commands.Seat())).team is None:
            raise LifeError("no_seat", "you have no seat in this match")
        round_played, socket = 0, self._socket
        while True:
            self._seat_changed.clear()
            match = (await self._ask(commands.Status())).match
            seat = await self._ask(commands.Seat())
            if socket is not self._socket:  # the move may have been lost with the daemon
                round_played, socket = 0, self._socket
            # An arena that counts down to its next match has not ended.
            if not (match and seat.team) or (match.phase == "over" and match.seconds_left is None):
                return
            if match.kind == "arena":
                if seat.left == match.budget:
                    yield seat
            elif match.phase == "placing" and match.round == seat.round > round_played:
                round_played = seat.round
                if not seat.ready and match.to_move in (None, seat.team):
                    yield seat
            with suppress(TimeoutError):
                async with asyncio.timeout(_ASKING_SECONDS):
                    await self._seat_changed.wait()

    async def _ask(self, command: Command[ResultT]) -> ResultT:
        """For a command that is safe to repeat, as it is if a lost daemon is waited for."""
        while True:
            try:
                return await self._request_patiently(command)
            except Disconnected:
                if not self._reconnects or self._reader.done():
                    raise

    async def _request_patiently(
        self, command: Command[ResultT], on_progress: OnProgress | None = None
    ) -> ResultT:
        """Waits out the daemon's rate limit. A refused command changed nothing."""
        fields = fields_of(with_content(command))
        while True:
            try:
                return await self._request(command, on_progress, fields)
            except LifeError as error:
                if error.code != "rate_limited":
                    raise
            await asyncio.sleep(RETRY_SECONDS)

    async def _request(
        self,
        command: Command[ResultT],
        on_progress: OnProgress | None = None,
        fields: dict[str, Any] | None = None,
    ) -> ResultT:
        """Send a command once. `fields` are the command's own, if the caller has them already."""
        await self._may_send.wait()
        request_id, socket = next(self._ids), self._socket
        request = encode_request(
            request_id, fields or fields_of(with_content(command)), on_progress is not None
        )
        answer = asyncio.get_running_loop().create_future()
        self._waiting[request_id] = answer, on_progress
        if isinstance(command, commands.Watch):
            self._ack_every = 1  # suits the old window too, which holds if this is refused
        try:
            await self._send(request_id, request)
            reply = await answer
        except asyncio.CancelledError:
            await self._tell(commands.Cancel(request_id))
            raise
        finally:
            del self._waiting[request_id]
        if reply is None:
            raise self._lost(socket)
        if isinstance(reply, Error):
            raise refusal_for(reply)
        if isinstance(command, commands.Watch):
            self._ack_every = max(1, command.window // 2) if command.window else None
            self._most_notices, self._watching = _KEPT_NOTICES, command
            self._watch_refusal = None
        elif isinstance(command, commands.Unwatch):
            self._watching = self._watch_refusal = None
        elif isinstance(command, commands.Enlist | commands.Seat):
            self._follows_seat = True
        elif isinstance(command, commands.Lobby) and command.watch is not None:
            self._watches_lobby = command.watch
        result = msgspec.convert(reply.result, commands.result_of(type(command)))
        if isinstance(command, commands.Rename) and isinstance(result, Renamed):
            self._address = replace(self._address, name=command.name)  # for reconnecting
            self.hello = msgspec.structs.replace(self.hello, name=result.name)
        return result

    async def _acknowledge(self, frame: Frame) -> None:
        self._unacknowledged += 1
        if self._ack_every and self._unacknowledged >= self._ack_every:
            self._unacknowledged = 0
            await self._tell(commands.Ack(frame.seq))

    async def _tell(self, command: Command[Any]) -> None:
        """Send a command whose answer nobody waits for."""
        await self._send(None, encode_request(None, fields_of(command)))

    async def _send(self, request_id: RequestId, request: bytes) -> None:
        try:
            await self._socket.send(request, text=True)
        except ConnectionClosed:
            self._answer(request_id, None)

    async def _read(self) -> None:
        """Always reading: a client that stops also stops answering pings."""
        try:
            await self._read_until_closed()
            while self._reconnects and self._socket.close_code not in _FINAL_CLOSES:
                await self._reconnect()
                await self._read_until_closed()
        except LifeError as refusal:
            self._refusal = refusal
        finally:
            self._may_send.set()  # so that those who wait learn that it is over
            self._challenged.set()
            self._noticed.set()

    async def _read_until_closed(self) -> None:
        try:
            with suppress(ConnectionClosed):
                async for data in self._socket:
                    self._receive(decode_message(data))
                    await self._drop_the_oldest()
        finally:
            self._socket.transport.abort()
            for request_id in self._waiting:
                self._answer(request_id, None)

    async def _reconnect(self) -> None:
        self._may_send.clear()
        self._socket, self.hello = await handshake_patiently(self._address)
        self._unacknowledged = 0
        if self._watching:
            request_id = self._repeated_watch = next(self._ids)
            await self._send(request_id, encode_request(request_id, fields_of(self._watching)))
        if self._follows_seat:
            await self._tell(commands.Seat())
        if self._watches_lobby:
            request_id = self._repeated_lobby = next(self._ids)
            await self._send(
                request_id, encode_request(request_id, fields_of(commands.Lobby(watch=True)))
            )
        self._may_send.set()

    def _receive(self, message: object) -> None:
        if isinstance(message, Error) and message.id and message.id == self._repeated_watch:
            self._watching, self._watch_refusal = None, refusal_for(message)
            self._noticed.set()
        elif isinstance(message, Reply) and message.id and message.id == self._repeated_lobby:
            self._receive(msgspec.convert(message.result, LobbyChange))
        elif isinstance(message, Reply | Error):
            if isinstance(message, Reply) and message.may is not None:
                self.hello = msgspec.structs.replace(self.hello, may=message.may)
            self._answer(message.id, message)
        elif isinstance(message, Progress):
            _, on_progress = self._waiting.get(message.id, (None, None))
            if on_progress:
                on_progress(message)
        elif isinstance(message, Standing):
            self.hello = msgspec.structs.replace(self.hello, **msgspec.structs.asdict(message))
            if self._on_standing:
                self._on_standing()
        elif isinstance(message, Notice):
            if isinstance(message, LobbyChange):  # it is whole, so an unread one is of no use
                self._notices = deque(
                    each for each in self._notices if not isinstance(each, LobbyChange)
                )
                if message.challenges:
                    self._challenged.set()
            self._notices.append(message)
            if isinstance(message, Frame):
                self._newest_frame = message
            elif isinstance(message, SeatChange):
                self._seat_changed.set()
            self._noticed.set()

    async def _drop_the_oldest(self) -> None:
        """Drop unread notices, but never the newest frame: the window may let no other through."""
        while len(self._notices) > self._most_notices:
            if self._notices[0] is self._newest_frame:
                del self._notices[1]
                continue
            dropped = self._notices.popleft()
            if isinstance(dropped, Frame):
                await self._acknowledge(dropped)

    def _answer(self, request_id: RequestId, reply: Reply | Error | None) -> None:
        answer, _ = self._waiting.get(request_id, (None, None))
        if answer and not answer.done():
            answer.set_result(reply)

    def _lost(self, socket: ClientConnection) -> Exception:
        if self._refusal:
            return self._refusal
        goodbye = socket.protocol.close_rcvd
        if goodbye and goodbye.code == CloseCode.MESSAGE_TOO_BIG:
            return LifeError("too_big", f"over the daemon's message size limit: {goodbye.reason}")
        if goodbye and (closing := CLOSINGS.get(goodbye.reason)):
            return Disconnected(f"lost the daemon: {closing.message}", goodbye.code, goodbye.reason)
        return Disconnected("lost the daemon", goodbye.code if goodbye else None)


async def join(
    address: Address, reconnect: bool = False, tell: Callable[[str], object] | None = None
) -> Client:
    socket, hello = await handshake(address, tell)
    return Client(socket, hello, address, reconnect)


class _Connecting:
    """What `connect` returns. It can be awaited, or used in `async with`."""

    def __init__(self, address: Address, reconnect: bool) -> None:
        self._address = address
        self._reconnect = reconnect

    def __await__(self) -> Generator[Any, None, Client]:
        return join(self._address, self._reconnect).__await__()

    async def __aenter__(self) -> Client:
        self._client = await self
        return self._client

    async def __aexit__(self, *_: object) -> None:
        await self._client.close()


def connect(
    url: str = DEFAULT_URL,
    *,
    game: str | None = None,
    name: str | None = None,
    token: str | None = None,
    reconnect: bool = False,
    key: str | None = None,
    bot: bool = False,
) -> _Connecting:
    """Join a game: `async with connect() as game`, or `game = await connect()`.

    With `reconnect`, a lost daemon is waited for, and watching goes on when it is back.
    """
    return _Connecting(
        as_a_program(Address.parse(url, game, name, token, key, bot), reconnect), reconnect
    )
