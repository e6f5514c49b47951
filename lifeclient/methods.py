"""A method for each command, which both clients inherit.

Only a line for each is written here, since a type checker cannot see methods that a loop made.
"""

from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

from lifed.protocol import commands
from lifed.protocol.commands import Command
from lifed.protocol.messages import Result

if TYPE_CHECKING:
    from lifeclient.blocking import BlockingClient
    from lifeclient.client import Client

Fields = ParamSpec("Fields")
ResultT = TypeVar("ResultT", bound=Result)


class _Method(Generic[Fields, ResultT]):
    """Stands for a command's method, until a client's class puts a real function in its place."""

    def __init__(self, kind: Callable[Fields, Command[ResultT]]) -> None:
        self.kind = kind

    if TYPE_CHECKING:

        @overload
        def __get__(
            self, client: "Client", owner: object
        ) -> Callable[Fields, Coroutine[Any, Any, ResultT]]: ...
        @overload
        def __get__(self, client: "BlockingClient", owner: object) -> Callable[Fields, ResultT]: ...
        @overload
        def __get__(self, client: None, owner: object) -> Callable[..., Any]: ...
        def __get__(self, client: object, owner: object) -> object: ...


class CommandMethods:
    """The base of both clients. Each says in `_function_for` how it sends a command."""

    status = _Method(commands.Status)
    play = _Method(commands.Play)
    stop = _Method(commands.Stop)
    step = _Method(commands.Step)
    speed = _Method(commands.Speed)
    clear = _Method(commands.Clear)
    new = _Method(commands.New)
    set = _Method(commands.Set)
    place = _Method(commands.Place)
    inspect = _Method(commands.Inspect)
    random = _Method(commands.Random)
    load = _Method(commands.Load)
    export = _Method(commands.Export)
    view = _Method(commands.View)
    rule = _Method(commands.Rule)
    patterns = _Method(commands.Patterns)
    identify = _Method(commands.Identify)
    undo = _Method(commands.Undo)
    redo = _Method(commands.Redo)
    rewind = _Method(commands.Rewind)
    history = _Method(commands.History)
    restore = _Method(commands.Restore)
    fork = _Method(commands.Fork)
    games = _Method(commands.Games)
    delete = _Method(commands.Delete)
    erase = _Method(commands.Erase)
    explain = _Method(commands.Explain)
    cursor = _Method(commands.Cursor)
    who = _Method(commands.Who)
    lock = _Method(commands.Lock)
    remove = _Method(commands.Remove)
    watch = _Method(commands.Watch)
    unwatch = _Method(commands.Unwatch)

    def __init_subclass__(cls) -> None:
        for name, method in vars(CommandMethods).items():
            if isinstance(method, _Method) and isinstance(getattr(cls, name), _Method):
                function = cls._function_for(method.kind)
                function.__name__, function.__qualname__ = name, f"{cls.__name__}.{name}"
                function.__doc__ = method.kind.__doc__
                setattr(cls, name, function)

    @staticmethod
    def _function_for(build: Callable[..., Command[Any]]) -> Callable[..., Any]:
        """A method that builds a command from its arguments, and sends it."""
        raise NotImplementedError
