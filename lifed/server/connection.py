"""One client's requests.

They run in order, one at a time. The reader stays ahead of them, so that `stop`, `cancel` and
`ack` take effect while a long command is under way.
"""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import msgspec
from websockets.exceptions import ConnectionClosed

from lifed.base.budget import MemoryBusy
from lifed.base.errors import LifeError, OutcomeUnknown
from lifed.game.cancellation import CancelToken, Cause
from lifed.game.permissions import check_allowed
from lifed.protocol import commands
from lifed.protocol.messages import PROTOCOL_VERSION, Error, Hello, Progress, Reply, Role
from lifed.protocol.wire import Request, decode_request
from lifed.server.calls import SMALL_BYTES, Call, Services
from lifed.server.compiling import when_compiled
from lifed.server.delivery.member import Member
from lifed.server.delivery.peer import packet_of
from lifed.server.games.listing import CheckEveryGame
from lifed.server.games.memory import Loan
from lifed.server.games.open_game import OpenGame
from lifed.server.games.writer import check_still_waits
from lifed.server.throttle import Throttle

log = logging.getLogger(__name__)

_PROGRESS_SECONDS = 0.1
_BYTES_A_DECODED_CELL = 128
_REQUESTS_WITHOUT_A_BREAK = 16  # then other connections get the event loop


@dataclass(slots=True)
class _Pending:
    """A request that has arrived and is not yet answered, or the error that will answer it."""

    request: Request | Error
    size: int
    token: CancelToken
    loan: Loan  # for the request itself
    reported_at: float = 0


def _await_compiler(command: commands.Command[Any], call: Call) -> None:
    call.loan.keep_only(0)
    check_still_waits(command, call.token)
    call.report(0, 0, compiling=True)


def _bytes_held_by(command: commands.Command[Any] | None, size: int) -> int:
    """What a request of that size takes in memory once it is decoded."""
    cells = getattr(command, "cells", None)
    return len(cells) * _BYTES_A_DECODED_CELL if cells else size


class Connection:
    """Reads one member's requests, and answers them. The event loop owns it."""

    def __init__(self, game: OpenGame, sender: Member, services: Services) -> None:
        self._peer = sender.peer
        self._game = game
        self._sender = sender
        self._services = services
        self._limits = services.limits
        self._throttle = Throttle(services.limits.commands_a_second, time.monotonic())
        self._pending: deque[_Pending] = deque()  # the first is under way
        self._pending_size = 0
        self._handled = 0
        self._answering: asyncio.Task[None] | None = None

    async def run(self, spotlight: Callable[[], str | None]) -> None:
        game, sender = self._game, self._sender
        await self._greet(spotlight)
        try:
            with suppress(ConnectionClosed):
                while True:
                    await self._receive(await self._peer.recv())
        finally:
            # What arrived whole is still carried out, but nobody is left to want a long command.
            sender.token.cancel(Cause.DISCONNECTED)
            game.unwatch(sender)
            if self._answering:
                await self._answering

    async def _greet(self, spotlight: Callable[[], str | None]) -> None:
        status, sender = await self._game.status(), self._sender
        sender.told = self._game.presence.standing_of(sender)
        hello = Hello(
            protocol=PROTOCOL_VERSION,
            game=self._game.name,
            person=sender.id,
            status=status,
            identity=sender.identity,
            own_game=sender.own_game,
            spotlight=spotlight(),
            **msgspec.structs.asdict(sender.told),
        )
        self._peer.push(packet_of(hello))

    async def _receive(self, text: str | bytes) -> None:
        decode = partial(decode_request, text, self._limits.json_depth)
        request = await self._game.slow_reads.run(decode) if len(text) > SMALL_BYTES else decode()
        await self._yield_now_and_then()
        command = request.command if isinstance(request, Request) else None
        if isinstance(command, commands.Ack):
            if self._sender.viewer:
                self._sender.viewer.acknowledge(command.seq)
            return
        if excess := self._excess(len(text), isinstance(command, commands.Stop | commands.Cancel)):
            refusal = LifeError("rate_limited", f"over the limit of {excess}")
            await self._send(Error.of(request.id, refusal))
            return
        if isinstance(command, commands.Ping):
            await self._send(Reply(request.id, await self._game.result()))
            return
        loan = self._new_loan()
        try:
            loan.claim("request", _bytes_held_by(command, len(text)))
        except LifeError as error:
            reason = "rate_limited" if isinstance(error, MemoryBusy) else error.reason
            await self._send(Error.of(request.id, LifeError(reason, error.message)))
            return
        token = CancelToken(self._sender.token)
        if command:
            self._interrupt_for(command)
            self._game.track(token, self._sender.role, is_read=command.needs is Role.VIEWER)
        self._pending.append(_Pending(request, len(text), token, loan))
        self._pending_size += len(text)
        if len(self._pending) == 1:
            self._answering = asyncio.create_task(self._answer_all())

    def _interrupt_for(self, command: commands.Command[Any]) -> None:
        """The commands that end others do so as they arrive, and are answered in their turn."""
        if isinstance(command, commands.Cancel):
            for pending in self._pending:
                if pending.request.id == command.request:
                    pending.token.cancel(Cause.CANCELLED)
        elif isinstance(command, commands.Stop) and self._may_send(command):
            self._game.interrupt(Cause.STOPPED, reads_too=self._sender.role is Role.HOST)
            for pending in self._pending:
                pending.token.cancel(Cause.STOPPED)
        elif isinstance(command, commands.Lock) and command.locked and self._may_send(command):
            self._game.interrupt(Cause.LOCKED)

    def _may_send(self, command: commands.Command[Any]) -> bool:
        try:
            check_allowed(command, self._sender.as_sender, self._game.state)
        except LifeError:
            return False
        return True

    def _excess(self, size: int, ends_others: bool) -> str | None:
        """The limit that one more request would pass. One that ends others has room of its own."""
        limits = self._limits
        most_pending = 2 * limits.in_flight if ends_others else limits.in_flight
        if len(self._pending) >= most_pending:
            return f"{limits.in_flight:,} requests in flight"
        if self._pending_size + size > 2 * limits.message_bytes:
            return f"{2 * limits.message_bytes:,} bytes of requests in flight"
        if not self._sender.is_daemon_host and not self._throttle.allows(time.monotonic()):
            return f"{limits.commands_a_second:,} commands a second"
        return None

    async def _yield_now_and_then(self) -> None:
        self._handled += 1
        if not self._handled % _REQUESTS_WITHOUT_A_BREAK:
            await asyncio.sleep(0)

    async def _answer_all(self) -> None:
        while self._pending:
            pending = self._pending[0]
            if isinstance(pending.request, Error):
                await self._send(pending.request)
            elif pending.token.cause is not Cause.REMOVED:
                await self._answer(pending, pending.request)
            self._game.forget(pending.token)
            pending.loan.keep_only(0)
            if len(self._pending) > 1:
                await self._yield_now_and_then()
            self._pending_size -= self._pending.popleft().size

    async def _answer(self, pending: _Pending, request: Request) -> None:
        command, sender = request.command, self._sender
        report = partial(self._report, pending, request)
        call = Call(sender, self._game, self._services, pending.token, report, self._new_loan())
        try:
            check_allowed(command, sender.as_sender, self._game.state)
            if command.is_daemon_wide:
                check = CheckEveryGame(commands.name_of(type(command)), sender.as_sender)
                await self._services.nodes.ask_all(check)
            attempt = partial(self._reply_packet, request, call)
            meanwhile = partial(_await_compiler, command, call)
            self._peer.push(await when_compiled(attempt, meanwhile, pending.token, sender.identity))
            with suppress(ConnectionClosed, OSError):
                await self._peer.drain()  # the loan lasts until the reply has left
            if isinstance(command, commands.Watch) and sender.viewer:
                await sender.viewer.start()  # only now, so that no frame overtakes the reply
        except OutcomeUnknown:  # which is no refusal, so it ends as when a daemon is lost
            await self._peer.disconnect("node_lost")
        except LifeError as error:
            await self._send(Error.of(request.id, error))
        except Exception:
            log.exception("%s failed", commands.name_of(type(command)))
            bug = LifeError("internal", "lifed has a bug: its log has details")
            await self._send(Error.of(request.id, bug))
        finally:
            call.loan.keep_only(0)

    async def _reply_packet(self, request: Request, call: Call) -> bytes:
        """Carry out a command. If others hold the memory that it needs, wait and start it again.

        That is safe: an edit claims memory before it changes anything, and its reply is small.
        """
        command, sender, presence = request.command, self._sender, self._game.presence
        while True:
            try:
                sender.is_asking = True
                result = await self._services.handlers.handle(command, call)
                reply = packet_of(Reply(request.id, result, self._untold_may()))
                call.loan.keep_only(len(reply))
                return reply
            except MemoryBusy as busy:
                wanted, reply = busy.wanted, b""
            except LifeError:
                sender.is_asking = False
                presence.tell(sender)
                raise
            finally:
                sender.is_asking = False
            await call.loan.wait_for(wanted, call.token, is_read=command.needs is Role.VIEWER)

    def _untold_may(self) -> tuple[str, ...] | None:
        sender = self._sender
        told, sender.told = sender.told, self._game.presence.standing_of(sender)
        return None if told and told.may == sender.told.may else sender.told.may

    def _new_loan(self) -> Loan:
        return Loan(self._services.memory, self._limits.plane_mib << 20)

    def _report(
        self, pending: _Pending, request: Request, done: int, total: int, compiling: bool = False
    ) -> None:
        is_due = time.monotonic() > pending.reported_at + _PROGRESS_SECONDS
        if request.progress and is_due and not self._peer.backed_up:
            pending.reported_at = time.monotonic()
            self._peer.push(packet_of(Progress(request.id, done, total, compiling)))

    async def _send(self, message: msgspec.Struct) -> None:
        if isinstance(message, Error):
            self._services.metrics.refusals.labels(message.code).inc()
        self._peer.push(packet_of(message))
        with suppress(ConnectionClosed, OSError):
            await self._peer.drain()
