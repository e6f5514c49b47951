"""Puts the terminal game together, and takes it down on every way out."""

import asyncio
import signal
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.application import Application
from prompt_toolkit.layout import Float, FloatContainer, HSplit, Layout, Window
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.styles import Style

from lifeclient.autostart import join_or_start
from lifeclient.client import join
from lifeclient.dialing import Address
from lifeclient.tui.keys import key_bindings
from lifeclient.tui.looks import Looks
from lifeclient.tui.model import Model
from lifeclient.tui.session import Session
from lifeclient.tui.widgets.board import BoardWidget
from lifeclient.tui.widgets.menu import menu_bar
from lifeclient.tui.widgets.picker import picker_pane
from lifeclient.tui.widgets.prompt import input_buffer, long_message, prompt_line
from lifeclient.tui.widgets.status import status_bar

_REDRAW_SECONDS = 1 / 120
_ESCAPE_SECONDS = 0.03

# Mid-tones, which read on light and dark backgrounds alike.
_COLOURS = (("key", "bold #0087d7"), ("faint", "#808080"), ("error", "bold #d75f5f"))


def play(address: Address, looks: Looks, may_start: bool, patterns: Path | None) -> None:
    asyncio.run(_play(address, looks, may_start, patterns))


async def _play(address: Address, looks: Looks, may_start: bool, patterns: Path | None) -> None:
    client, started = (
        await join_or_start(address, patterns) if may_start else (await join(address), False)
    )
    model = Model(looks, client.hello.status, address.game)
    model.enter(client.hello)
    if started:
        model.say(f"Started a daemon at {address.server}: run lifeclient again to join it")
    elif patterns:
        model.say("--patterns is ignored: this daemon was already running", is_error=True)
    session = Session(model, address, client)
    try:
        await _show(session)
    finally:
        await session.close()


async def _show(session: Session) -> None:
    app = _application(session)

    def leave(error: BaseException | None = None) -> None:
        if app.is_running and not app.is_done:
            app.exit(exception=error) if error else app.exit()

    def start() -> None:
        # A bug ends the application first, so that its traceback lands on a restored terminal.
        loop = asyncio.get_running_loop()
        loop.set_exception_handler(lambda _, context: leave(context.get("exception")))
        for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), lambda *_: loop.call_soon_threadsafe(leave))
        app.create_background_task(session.run())

    session.redraw, session.quit = app.invalidate, leave
    with suppress(EOFError):  # the terminal is gone
        await app.run_async(pre_run=start, set_exception_handler=False)


def _application(session: Session) -> Application[None]:
    model = session.model
    buffer = input_buffer(model)
    prompt = prompt_line(model, buffer)
    board = FloatContainer(
        BoardWidget(model),
        [
            Float(picker_pane(model), left=0, right=0, top=0, bottom=0),
            Float(long_message(model), left=0, right=0, bottom=0),
        ],
    )
    screen = FloatContainer(
        HSplit([board, status_bar(model), menu_bar(model), prompt], window_too_small=Window()),
        [Float(CompletionsMenu(max_height=10), xcursor=True, ycursor=True)],
    )
    app: Application[None] = Application(
        Layout(screen, focused_element=prompt),
        style=Style(list(_COLOURS)),
        key_bindings=key_bindings(session, buffer),
        full_screen=True,
        min_redraw_interval=_REDRAW_SECONDS,
        max_render_postpone_time=0,
        terminal_size_polling_interval=None if hasattr(signal, "SIGWINCH") else 0.5,
        after_render=lambda _: session.drawn(),
    )
    app.ttimeoutlen = _ESCAPE_SECONDS
    return app
