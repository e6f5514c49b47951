"""A method for each command, which both clients inherit.

Only a line for each is written here, since a type checker cannot see methods that a loop made.
"""

import inspect
from collections.abc import Callable, Coroutine, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Generic, ParamSpec, TypeVar, overload

from lifed.protocol import commands
from lifed.protocol.commands import COMMANDS, Command, Sendable, result_of
from lifed.protocol.messages import Result

Fields = ParamSpec("Fields")
ResultT = TypeVar("ResultT", bound=Result)


class AwaitedMethods:
    """Marks a client whose methods are coroutines, for a type checker."""


class BlockingMethods:
    """Marks a client whose methods give their results."""


class _Method(Generic[Fields, ResultT]):
    """Stands for a command's method, until a client's class puts a real function in its place."""

    def __init__(self, build: Callable[Fields, Command[ResultT]]) -> None:
        self.build = build

    if TYPE_CHECKING:

        @overload
        def __get__(
            self, client: AwaitedMethods, owner: object
        ) -> Callable[Fields, Coroutine[Any, Any, ResultT]]: ...
        @overload
        def __get__(self, client: BlockingMethods, owner: object) -> Callable[Fields, ResultT]: ...
        @overload
        def __get__(self, client: None, owner: object) -> Callable[..., Any]: ...
        def __get__(self, client: object, owner: object) -> object: ...


def _load(
    path: PathLike[str] | Sendable | None = None,
    *,
    text: str | None = None,
    data: bytes | PathLike[str] | Sendable | None = None,
    format: str | None = None,
    grow: bool = False,
    encoding: str | None = None,
    rule_files: Sequence[bytes] = (),
    pattern: str | None = None,
    index: int | None = None,
) -> commands.Load:
    """In Python, `load` also takes a path or a Pattern by position, as `place` does."""
    if path is not None and (not isinstance(path, PathLike | Sendable) or data is not None):
        raise TypeError("load() takes a Path, or else a file's content as text= or data=")
    file = data if path is None else path
    return commands.Load(
        text=text,
        data=file,
        format=format,
        grow=grow,
        encoding=encoding,
        rule_files=rule_files,
        pattern=pattern,
        index=index,
    )


def _signature(build: Callable[..., object]) -> inspect.Signature:
    """The fields and their defaults. Their annotations are for validation, and hard to read."""
    fields = inspect.signature(build).parameters.values()
    own = inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)
    return inspect.Signature([own, *(field.replace(annotation=field.empty) for field in fields)])


def _docstring(kind: type[Command[Any]]) -> str:
    """The command's help, with a line for each field that has help of its own."""
    annotations: dict[str, Any] = {}
    for base in kind.__mro__:
        annotations |= inspect.get_annotations(base)
    lines = [
        f"{name}: {note.description}"
        for name, annotation in annotations.items()
        for note in getattr(annotation, "__metadata__", ())
        if note.description
    ]
    return "\n".join(
        [kind.__doc__ or "", "", *lines, f"Its result is of the class {result_of(kind).__name__}."]
    )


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
    load = _Method(_load)
    export = _Method(commands.Export)
    view = _Method(commands.View)
    rule = _Method(commands.Rule)
    patterns = _Method(commands.Patterns)
    identify = _Method(commands.Identify)
    outcomes = _Method(commands.Outcomes)
    origin = _Method(commands.Origin)
    parent = _Method(commands.Parent)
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
    ping = _Method(commands.Ping)
    rename = _Method(commands.Rename)
    share = _Method(commands.Share)
    invite = _Method(commands.Invite)
    mute = _Method(commands.Mute)
    dismiss = _Method(commands.Dismiss)
    restrict = _Method(commands.Restrict)
    purge = _Method(commands.Purge)
    revert = _Method(commands.Revert)
    takeback = _Method(commands.Takeback)
    putback = _Method(commands.Putback)
    say = _Method(commands.Say)
    wall = _Method(commands.Wall)
    spotlight = _Method(commands.Spotlight)
    puzzles = _Method(commands.Puzzles)
    attempt = _Method(commands.Attempt)
    assign = _Method(commands.Assign)
    check = _Method(commands.Check)
    report = _Method(commands.Report)
    gradebook = _Method(commands.Gradebook)
    collect = _Method(commands.Collect)
    assignments = _Method(commands.Assignments)
    work = _Method(commands.Work)
    appoint = _Method(commands.Appoint)
    match = _Method(commands.Match)
    start = _Method(commands.Start)
    seek = _Method(commands.Seek)
    challenge = _Method(commands.Challenge)
    lobby = _Method(commands.Lobby)
    matches = _Method(commands.Matches)
    transcript = _Method(commands.Transcript)
    review = _Method(commands.Review)
    profile = _Method(commands.Profile)
    daily = _Method(commands.Daily)
    stamps = _Method(commands.Stamps)
    gif = _Method(commands.Gif)
    enlist = _Method(commands.Enlist)
    move = _Method(commands.Move)
    ready = _Method(commands.Ready)
    seat = _Method(commands.Seat)
    preview = _Method(commands.Preview)
    replay = _Method(commands.Replay)
    abandon = _Method(commands.Abandon)
    resign = _Method(commands.Resign)
    rematch = _Method(commands.Rematch)
    ladder = _Method(commands.Ladder)
    census = _Method(commands.Census)
    populations = _Method(commands.Populations)
    transform = _Method(commands.Transform)
    reset = _Method(commands.Reset)
    stride = _Method(commands.Stride)
    about = _Method(commands.About)
    nodes = _Method(commands.Nodes)
    relocate = _Method(commands.Relocate)
    empty = _Method(commands.Empty)
    watch = _Method(commands.Watch)
    unwatch = _Method(commands.Unwatch)

    def __init_subclass__(cls) -> None:
        for name, method in vars(CommandMethods).items():
            if isinstance(method, _Method) and isinstance(getattr(cls, name), _Method):
                function = cls._function_for(method.build)
                function.__name__, function.__qualname__ = name, f"{cls.__name__}.{name}"
                function.__doc__ = _docstring(COMMANDS[name])
                vars(function)["__signature__"] = _signature(method.build)
                setattr(cls, name, function)

    @staticmethod
    def _function_for(build: Callable[..., Command[Any]]) -> Callable[..., Any]:
        """A method that builds a command from its arguments, and sends it."""
        raise NotImplementedError
