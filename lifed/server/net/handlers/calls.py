"""What a handler works with."""

import time
from collections.abc import Awaitable, Callable, Coroutine, Generator
from dataclasses import dataclass
from functools import singledispatch, wraps
from typing import Any, TypeVar

from websockets.datastructures import Headers
from websockets.frames import CloseCode

from lifed.base.limits import Limits
from lifed.engine.board import Progress
from lifed.engine.rules.book import RuleBook
from lifed.engine.rules.rule import Rule
from lifed.formats.library import Library
from lifed.formats.pattern import Pattern
from lifed.game.cancellation import CancelToken
from lifed.game.matches.match import Player
from lifed.game.submission import Submission
from lifed.game.tasks.reading import Task
from lifed.protocol import commands
from lifed.protocol.messages import Result
from lifed.server.delivery.member import Member
from lifed.server.games.boards import InvitedBoards
from lifed.server.games.listing import Listing
from lifed.server.games.memory import Loan, Memory
from lifed.server.games.open_game import OpenGame
from lifed.server.games.registry import GameRegistry
from lifed.server.games.writer import OnProgress
from lifed.server.matches.ladder import SharedLadder
from lifed.server.metrics import Metrics
from lifed.server.net.enforcing import Enforcer
from lifed.server.net.sharing import Sharing
from lifed.server.nodes import Nodes, Request
from lifed.server.people.directory import Directory
from lifed.server.people.keeper import Keeper
from lifed.server.people.roll import Roll
from lifed.server.reaching import OutcomeUnknown, warnings_of_silent
from lifed.server.workers import SLICE_SECONDS, Workers

ValueT = TypeVar("ValueT")
CommandT = TypeVar("CommandT")

SMALL_BYTES = 2**16  # work on no more than this is quick


@dataclass(frozen=True)
class Services:
    """What all connections share."""

    registry: GameRegistry
    library: Library
    workers: Workers
    limits: Limits
    metrics: Metrics
    memory: Memory
    sharing: Sharing
    roll: Roll
    directory: Directory
    listing: Listing
    ladder: SharedLadder
    nodes: Nodes
    keeper: Keeper
    enforcer: Enforcer
    boards: InvitedBoards

    @property
    def spotlight(self) -> str | None:
        """The game that is before everyone, unless it has been deleted since."""
        name = self.roll.facts.spotlight
        return name if name and self.registry.catalogue.exists_anywhere(name) else None


@dataclass(slots=True)
class Call:
    """What a handler has beside its command."""

    sender: Member
    game: OpenGame
    services: Services
    token: CancelToken
    report: OnProgress
    loan: Loan

    async def run(self, work: Callable[[], ValueT], is_heavy: bool = False) -> ValueT:
        """Do a read on a worker, within the loan. Only a heavy one waits behind other games'."""
        queue = self.services.workers.files if is_heavy else self.game.slow_reads
        return await queue.run(lambda: self.loan.run(work))

    async def in_slices(self, work: Generator[Progress, None, ValueT]) -> ValueT:
        """Do a long read, which need not hold up the game."""
        values: list[ValueT] = []

        def one_slice() -> Progress | None:
            deadline = time.monotonic() + SLICE_SECONDS
            try:
                progress = next(work)
                while time.monotonic() < deadline:
                    progress = next(work)
            except StopIteration as end:
                values.append(end.value)
                return None
            return progress

        progress = await self.run(one_slice)  # which is all that most need
        while progress:
            self.token.check()
            self.report(*progress)
            progress = await self.services.workers.long_reads.run(lambda: self.loan.run(one_slice))
        return values[0]

    @property
    def headers(self) -> Headers:
        """Those of the sender's handshake."""
        return self.sender.peer.headers

    @property
    def rules(self) -> RuleBook:
        """Where a rule's name is looked up. The game's own comes first, so an export loads back."""
        return self.services.library.rules.with_rule(self.game.state.board.rule)

    @property
    def player(self) -> Player:
        return self.sender.as_player(self.game.presence.holders)

    async def result(self, *warnings: str) -> Result:
        return await self.game.read(lambda state: state.result(warnings))

    async def tell_nodes(
        self, request: Request[list[str]], otherwise: str = "it will follow when it is back"
    ) -> list[str]:
        """Have every node do its part. It gives their warnings, and one for each silent node."""
        nodes = self.services.nodes
        answers = await nodes.ask_all(request)
        warnings = [warning for answer in answers.values() for warning in answer]
        return warnings + warnings_of_silent(nodes, answers, otherwise)

    async def submit(
        self,
        command: commands.Command[Any],
        pattern: Pattern | None = None,
        task: Task | None = None,
        assignment: int = 0,
        rule: Rule | None = None,
        player: Player | None = None,
    ) -> Result:
        """Have the game's writer carry out a command."""
        sender = self.sender
        submission = Submission(
            command=command,
            who=sender.name,
            time=time.time(),
            role=sender.role,
            pattern=pattern,
            token=self.token,
            budget=self.loan,
            author=sender.author,
            task=task,
            assignment=assignment,
            rule=rule,
            player=player or Player(),
        )
        return await self.game.writer.submit(submission, self.report)


def changes_another_node(
    handler: Callable[[CommandT, Call], Awaitable[Result]],
) -> Callable[[CommandT, Call], Coroutine[Any, Any, Result]]:
    """If such a command's fate is unknown, its connection closes as when a daemon is lost."""

    @wraps(handler)
    async def guarded(command: CommandT, call: Call) -> Result:
        try:
            return await handler(command, call)
        except OutcomeUnknown:
            reason = "a node was lost, and may or may not have carried out the command"
            await call.sender.peer.disconnect(CloseCode.SERVICE_RESTART, reason)
            raise

    return guarded


@singledispatch
async def handle(command: commands.Command[Any], call: Call) -> Result:
    return await call.submit(command)
