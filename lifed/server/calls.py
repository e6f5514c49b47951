"""The one registry from command to handler, and what a handler works with.

A handler is marked in one of two ways. One that `handles` its command runs on the event loop, with
a `Call`. One that is `in_turn` only changes the game, and runs in the game's turn with an `Editor`.
"""

from collections.abc import Awaitable, Callable, Generator, Iterable, Mapping
from dataclasses import dataclass
from inspect import get_annotations, isfunction
from types import ModuleType
from typing import Any, Concatenate, ParamSpec, TypeVar

from lifed.base.limits import Limits
from lifed.engine.board import Progress
from lifed.engine.rules.book import RuleBook
from lifed.formats.library import Library
from lifed.game.cancellation import CancelToken
from lifed.game.editor import Editor, Outcome, Submission, Work
from lifed.protocol.commands import Command
from lifed.protocol.messages import Result
from lifed.server.delivery.member import Member
from lifed.server.games.memory import Loan, Memory
from lifed.server.games.open_game import OpenGame
from lifed.server.games.registry import GameRegistry
from lifed.server.games.writer import OnProgress
from lifed.server.metrics import Metrics
from lifed.server.nodes import Nodes, Request
from lifed.server.reaching import warnings_of_silent
from lifed.server.workers import Workers

ValueT = TypeVar("ValueT")
CommandT = TypeVar("CommandT", bound=Command[Any])
Prepared = ParamSpec("Prepared")

SMALL_BYTES = 2**16  # work on no more than this is quick


def handles(
    handler: Callable[[CommandT, "Call"], Awaitable[Result]],
) -> Callable[[CommandT, "Call"], Awaitable[Result]]:
    vars(handler)["runs"] = "on the loop"
    return handler


def _at_once(work: Callable[[], ValueT]) -> Generator[Progress, None, ValueT]:
    yield from ()
    return work()


class Handlers:
    """The marked functions of some modules, each under the type of its parameter `command`."""

    def __init__(self, modules: Iterable[ModuleType]) -> None:
        self.by_command: dict[type[Command[Any]], Callable[[Any, Any], Any]] = {}
        for module in modules:
            for function in vars(module).values():
                is_own = isfunction(function) and function.__module__ == module.__name__
                if is_own and hasattr(function, "runs"):
                    kind = get_annotations(function)["command"]
                    assert kind not in self.by_command, f"{kind} has two handlers"
                    self.by_command[kind] = function

    async def handle(self, command: Command[Any], call: "Call") -> Result:
        handler = self.by_command[type(command)]
        if vars(handler)["runs"] == "in turn":
            return await call.change(handler, command)
        result: Result = await handler(command, call)
        return result


@dataclass(frozen=True)
class Services:
    """What all connections share."""

    handlers: Handlers
    registry: GameRegistry
    library: Library
    workers: Workers
    limits: Limits
    metrics: Metrics
    memory: Memory
    nodes: Nodes
    others: Mapping[type, object]  # such as each feature's own, by their class


@dataclass(slots=True)
class Call:
    """What a handler has beside its command."""

    sender: Member
    game: OpenGame
    services: Services
    token: CancelToken
    report: OnProgress
    loan: Loan

    def __post_init__(self) -> None:
        self.loan.token = self.token

    def service(self, kind: type[ValueT]) -> ValueT:
        found = self.services.others[kind]
        assert isinstance(found, kind)
        return found

    async def run(self, work: Callable[[], ValueT], is_heavy: bool = False) -> ValueT:
        """Do a read on a worker, within the loan. Only a heavy one waits behind other games'."""
        if not is_heavy:
            return await self.game.slow_reads.run(lambda: self.loan.run(work))
        files = self.services.workers.files
        return await files.run(_at_once(work), self.sender.identity, self.token, self.loan)

    async def in_slices(self, work: Generator[Progress, None, ValueT]) -> ValueT:
        """Do a read that may be long on its sender's share, where it holds up no game."""
        sliced = self.services.workers.sliced
        return await sliced.run(work, self.sender.identity, self.token, self.loan, self.report)

    @property
    def rules(self) -> RuleBook:
        """Where a rule's name is looked up. The game's own comes first, so an export loads back."""
        return self.services.library.rules.with_rule(self.game.state.board.rule)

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

    async def change(
        self,
        change: Callable[Concatenate[CommandT, Editor, Prepared], Outcome | Work],
        command: CommandT,
        *prepared: Prepared.args,
        **named: Prepared.kwargs,
    ) -> Result:
        """Have the game's writer carry out a command, with what has been prepared for it."""
        submission = Submission(
            lambda editor: change(command, editor, *prepared, **named),
            command,
            self.sender.as_sender,
            self.token,
            self.loan,
        )
        return await self.game.writer.submit(submission, self.report)
