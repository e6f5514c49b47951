"""Running shell commands against a daemon: one, or a script of them."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from types import MappingProxyType

from msgspec.structs import replace

from lifeclient.blocking import BlockingClient
from lifeclient.client import WINDOW, OnProgress
from lifeclient.connecting import Disconnected
from lifeclient.shell import class_reports, reports, waiting
from lifeclient.shell import commands as shell_commands
from lifeclient.shell.commands import ShellCommand
from lifeclient.shell.record import Recording
from lifed.base.errors import LifeError
from lifed.base.text import plain
from lifed.console.arguments import HelpWanted, UsageError, complain
from lifed.console.files import STANDARD_INPUT, input_label
from lifed.console.progress import COMPILING, progress_bar
from lifed.protocol import commands
from lifed.protocol.messages import Event, Frame, Notice, Progress, Result, Viewed

_UNITS = MappingProxyType[type, str]({commands.Empty: "games", commands.Review: "moves"})


def prepare(
    words: list[str], json: bool, may_read_input: bool = True
) -> Callable[[BlockingClient], None]:
    """A command's words are checked before any daemon is needed."""
    if words[0] == "record":
        recording = Recording([word for word in words[1:] if word != "--json"])
        return partial(_record, recording=recording, json=json or "--json" in words)
    return partial(_run_command, parsed=shell_commands.parse(words, may_read_input), json=json)


def _record(client: BlockingClient, recording: Recording, json: bool) -> None:
    _print(recording.run(client), json)


def _run_command(client: BlockingClient, parsed: ShellCommand, json: bool) -> None:
    json = json or parsed.json
    if isinstance(parsed.command, commands.Watch):
        _watch(client, parsed.command, parsed, json)
        return
    if isinstance(parsed.command, commands.Ack):
        return  # `watch` has acknowledged its frames already
    for result in _results(client, parsed):
        if isinstance(result, Viewed) and result.scale > 1 and not json:
            complain("lifeclient", f"a character stands for {result.scale} by {result.scale} cells")
        left = parsed.finish(result)
        if json:
            _print(left, json)
        elif parsed.csv and not sys.stdout.isatty():
            _print_for_excel(reports.as_text(left))
        elif done := class_reports.confirmation(parsed.command):
            print(plain(done), flush=True)
        else:
            _print(left, json)
        for warning in result.warnings:
            complain("lifeclient", f"warning: {warning}")


def _results(client: BlockingClient, parsed: ShellCommand) -> Iterable[Result]:
    match command := parsed.command:
        case commands.Seek():
            return waiting.seek(client, command)
        case commands.Challenge():
            return waiting.challenge(client, command)
        case commands.Lobby():
            return waiting.lobby(client, command)
    try:
        with _showing_progress(_UNITS.get(type(command), "generations")) as report:
            return [client._request_patiently(command, report)]
    except LifeError as error:
        may_grow = isinstance(command, commands.Load) and error.code == "out_of_bounds"
        hint = "; --grow loads it on the unbounded plane" if may_grow else ""
        raise parsed.explain(error, hint) from None


@contextmanager
def _showing_progress(unit: str) -> Iterator[OnProgress]:
    has_told = not sys.stderr.isatty()
    with progress_bar(unit) as show:

        def report(progress: Progress) -> None:
            nonlocal has_told
            if not progress.compiling:
                show(progress.done, progress.total)
            elif not has_told:
                has_told = True
                complain("lifeclient", f"waiting: {COMPILING} (Ctrl-C cancels)")

        yield report


def _watch(client: BlockingClient, watch: commands.Watch, parsed: ShellCommand, json: bool) -> None:
    client._client._reconnects = parsed.reconnect
    client._request_patiently(replace(watch, window=watch.window or WINDOW))
    frames = 0
    for notice in client.notices():
        if isinstance(notice, Frame):
            _print(notice, json)
            frames += 1
        elif parsed.events and (json or isinstance(notice, Event)):
            _print(notice, json)
        if frames == parsed.frames:
            break
    client.unwatch()
    client._client._reconnects = False


def run_script(client: BlockingClient, name: str, lines: Iterable[str], json: bool) -> None:
    """Stops at the first line that fails."""
    for number, line in enumerate(lines, 1):
        place = f"{input_label(name)}, line {number}"
        try:
            if words := shell_commands.split(line):
                prepare(words, json, may_read_input=name != STANDARD_INPUT)(client)
        except HelpWanted as help_text:
            print(help_text, end="")
        except LifeError as error:
            raise LifeError(error.reason, f"{place}: {error}") from None
        except (UsageError, Disconnected) as error:
            raise type(error)(f"{place}: {error}") from None


def _print(result: Result | Notice, json: bool) -> None:
    sys.stdout.write(f"{reports.as_json(result)}\n" if json else reports.as_text(result))
    sys.stdout.flush()


def _print_for_excel(csv: str) -> None:
    """Without the byte order mark, it takes the file to be in the system's own encoding."""
    sys.stdout.flush()
    sys.stdout.buffer.write(csv.replace("\n", "\r\n").encode("utf-8-sig"))
    sys.stdout.buffer.flush()
