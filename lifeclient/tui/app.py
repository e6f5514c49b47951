"""Puts the terminal game together, and takes it down on every way out."""

import asyncio
import base64
import signal
from contextlib import suppress
from dataclasses import replace

from prompt_toolkit.application import Application, get_app_session
from prompt_toolkit.filters import Condition
from prompt_toolkit.layout import (
    ConditionalContainer,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    VSplit,
    Window,
)
from prompt_toolkit.layout.menus import CompletionsMenu
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.styles import Style

from lifeclient.client import Client, join
from lifeclient.connecting import Address
from lifeclient.keys import with_own_key
from lifeclient.tui.actions.company import open_chosen
from lifeclient.tui.actions.matches.mouse import MatchMouse
from lifeclient.tui.actions.mouse import Mouse
from lifeclient.tui.autostart import Folders, join_or_start
from lifeclient.tui.input.held_keys import HeldKeys
from lifeclient.tui.input.key_parser import PAUSE_SECONDS
from lifeclient.tui.input.keyboard import Keyboard
from lifeclient.tui.input.keys import key_bindings
from lifeclient.tui.input.suspending import suspend_on_signal
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.glyphs import FAINT
from lifeclient.tui.rendering.styles import Appearance
from lifeclient.tui.session import Session, match_that_has_gone
from lifeclient.tui.widgets.board import BoardWidget
from lifeclient.tui.widgets.calls import calls_pane, challenge_card
from lifeclient.tui.widgets.match import match_bars, match_panel
from lifeclient.tui.widgets.menu import menu_bar
from lifeclient.tui.widgets.picker import picker_pane
from lifeclient.tui.widgets.prompt import input_buffer, long_message, prompt_line
from lifeclient.tui.widgets.questions import answer_pane, foresight_line
from lifeclient.tui.widgets.status import status_bar
from lifeclient.tui.widgets.talk import talk_pane
from lifeclient.tui.widgets.task import task_pane
from lifeclient.tui.widgets.title import Title, call_for
from lifeclient.tui.widgets.wall import wall_pane
from lifed.base.errors import LifeError
from lifed.base.limits import MAIN_GAME, TRANSIENT_PREFIX

_REDRAW_SECONDS = 1 / 120
_COLOURS = (
    ("key", "bold #0087d7"),
    ("faint", FAINT),
    ("error", "bold #d75f5f"),
    ("solved", "bold #00af5f"),
)


def play(address: Address, appearance: Appearance, may_start: bool, folders: Folders) -> None:
    asyncio.run(_play(address, appearance, may_start, folders))


async def _play(
    address: Address, appearance: Appearance, may_start: bool, folders: Folders
) -> None:
    async def connect() -> tuple[Client, bool]:
        return await join_or_start(address, folders) if may_start else (await join(address), False)

    server, _, match = address.server.partition("/matches/")  # as the page links to one
    game = TRANSIENT_PREFIX + match if match else address.game
    address, key_warning = with_own_key(replace(address, server=server, game=game))
    old_match, is_private = None, False
    try:
        client, started = await connect()
    except LifeError as error:
        old_match, is_private = match_that_has_gone(game, error), error.reason == "private"
        if not (old_match or is_private):
            raise
        address = replace(address, game=MAIN_GAME)
        client, started = await connect()
    appearance = _within_depth(appearance)
    model = Model(appearance, client.hello)
    if started:
        model.say(f"Started a daemon at {address.server}: run lifeclient again to join it")
    elif folders:
        ignored = f"{' and '.join(folders)} {'is' if len(folders) == 1 else 'are'} ignored"
        model.complain(f"{ignored}: this daemon was already running")
    if key_warning:
        model.complain(key_warning)
    screen = _Screen(appearance)
    session = Session(model, address, client, screen)
    if old_match:
        session.start(session.show_match(old_match))
    elif is_private:
        session.start(session.turn_away_from(game))
    try:
        await screen.show(session)
    finally:
        await session.close()


def _within_depth(appearance: Appearance) -> Appearance:
    """The appearance, with no more colours than this terminal has."""
    depth = get_app_session().output.get_default_color_depth()
    return replace(
        appearance,
        colour=appearance.colour and depth is not ColorDepth.MONOCHROME,
        has_16_colours=depth is ColorDepth.ANSI_COLORS_ONLY,
    )


class _Screen:
    """The `Terminal` that prompt_toolkit draws."""

    def __init__(self, appearance: Appearance) -> None:
        self._app: Application[None] = Application(
            style=Style(list(_COLOURS)),
            color_depth=None if appearance.colour else ColorDepth.MONOCHROME,
            input=Keyboard(),
            full_screen=True,
            mouse_support=True,
            min_redraw_interval=_REDRAW_SECONDS,
            max_render_postpone_time=0,
            terminal_size_polling_interval=None if hasattr(signal, "SIGWINCH") else 0.5,
        )
        self._app.ttimeoutlen = PAUSE_SECONDS
        self._held = HeldKeys()

    def hold_keys(self) -> None:
        self._held.is_holding = True

    def release_keys(self) -> None:
        if self._app.is_running and not self._app.is_done:
            self._held.release(self._app.key_processor)
            self.redraw()

    def redraw(self) -> None:
        self._app.invalidate()

    def copy(self, text: str) -> None:
        self._app.output.write_raw(f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\x07")
        self._app.output.flush()

    def quit(self, error: BaseException | None = None) -> None:
        if self._app.is_running and not self._app.is_done:
            self._app.exit(exception=error) if error else self._app.exit()

    async def show(self, session: Session) -> None:
        def start() -> None:
            # A bug ends the application first, so that its traceback lands on a restored terminal.
            loop = asyncio.get_running_loop()
            loop.set_exception_handler(lambda _, context: self.quit(context.get("exception")))
            for name in ("SIGTERM", "SIGHUP", "SIGQUIT"):
                if hasattr(signal, name):
                    signal.signal(
                        getattr(signal, name), lambda *_: loop.call_soon_threadsafe(self.quit)
                    )
            suspend_on_signal()
            self._app.create_background_task(session.run())

        self._lay_out(session)
        title = Title(self._app.output)
        self._app.after_render += lambda _: session.sync.drawn()
        self._app.after_render += lambda _: title.show(call_for(session.model))
        try:
            with suppress(EOFError):  # the terminal is gone
                await self._app.run_async(pre_run=start, set_exception_handler=False)
        finally:
            with suppress(OSError):
                title.show("")

    def _lay_out(self, session: Session) -> None:
        model = session.model
        buffer = input_buffer(model)
        # What was being typed goes with its dialog, also when no key closed that.
        self._app.before_render += lambda _: None if model.dialog else buffer.reset()
        prompt, field = prompt_line(model, buffer)
        wall = wall_pane(model, lambda: open_chosen(session))
        cells = BoardWidget(model, Mouse(session), MatchMouse(session))
        plain_bars = ConditionalContainer(
            HSplit(
                [task_pane(model), status_bar(model), menu_bar(model)], window_too_small=Window()
            ),
            Condition(lambda: not model.shown_match),
        )
        board = FloatContainer(
            VSplit([cells, match_panel(model)], window_too_small=Window()),
            [
                Float(challenge_card(model), left=0, right=0, top=0, bottom=0),
                Float(picker_pane(model), left=0, right=0, top=0, bottom=0),
                Float(answer_pane(model), left=0, right=0, top=0, bottom=0),
                Float(foresight_line(model, at_top=True), left=0, right=0, top=0),
                Float(wall, left=0, right=0, top=0, bottom=0),
                Float(
                    HSplit(
                        [
                            foresight_line(model, at_top=False),
                            talk_pane(model),
                            long_message(model),
                            calls_pane(model),
                        ],
                        window_too_small=Window(),
                    ),
                    left=0,
                    right=0,
                    bottom=0,
                ),
            ],
        )
        screen = FloatContainer(
            HSplit(
                [board, plain_bars, match_bars(model), prompt],
                window_too_small=Window(),
            ),
            [Float(CompletionsMenu(max_height=10), xcursor=True, ycursor=True)],
        )
        self._app.layout = Layout(screen, focused_element=field)
        self._app.key_bindings = key_bindings(session, buffer, self._held)
