"""The status bar. What matters least comes last, and is dropped first."""

from prompt_toolkit.application import get_app
from prompt_toolkit.formatted_text import StyleAndTextTuples, fragment_list_width
from prompt_toolkit.layout import FormattedTextControl, Window

from lifeclient.shell.reports import state_label
from lifeclient.tui.actions.settings import size_of
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.wrapping import clipped
from lifeclient.tui.widgets.swatch import swatch
from lifed.base.geometry import LIVE
from lifed.base.limits import MAIN_GAME
from lifed.base.text import counted

_ALWAYS_SHOWN = 6  # of the parts
_STATE_COLUMNS = 22


def _number(value: float) -> str:
    return f"{value:,.0f}" if value < 1e15 else f"{value:.4e}"


def _state(model: Model) -> str:
    if not model.connected:
        return "reconnecting"
    if not (model.frame or model.status).running:
        return "stopped"
    rate = model.meter.rate
    return f"running {f'{rate:.2g}' if rate < 9.95 else _number(rate)}/s" if rate else "running"


def _is_partly_off_screen(model: Model) -> bool:
    """An endless board always is, so there it is the live cells that count."""
    shown, frame = model.camera.viewport.region, model.frame
    if not model.camera.is_endless:
        return not shown.covers(model.board)
    if frame and frame.scale == 1:
        return "".join(frame.grid).count(LIVE) < frame.population
    return bool(model.status.bounds and not shown.covers(model.status.bounds))


def status_text(model: Model, width: int) -> str:
    now, status, scale = model.frame or model.status, model.status, model.camera.viewport.scale
    parts = [
        f"generation {_number(now.generation)}",
        f"population {_number(now.population)}",
        _state(model),
        f"step {_number(status.stride)}" if status.stride > 1 else "",
        "more off screen" if _is_partly_off_screen(model) else "",
        counted(status.viewers, "viewer") if model.connected else "",
        "muted" if model.hello.muted else "",
        "spotlight" if model.spotlight.game == model.hello.game else "",
        "locked" if status.locked else "",
        f"1:{_number(scale)}" if scale > 1 else "",
        model.hello.game if model.hello.game != MAIN_GAME else "",
        model.meter.sparkline("▁▂▃▄▅▆▇" if model.appearance.unicode else "_.-=^"),
        f"{size_of(status)} {status.edge}".lstrip(),
        status.rule,
        f"speed {status.rate}",
    ]
    text = ""
    for rank, part in enumerate(parts):
        if part and (rank < _ALWAYS_SHOWN or len(text) + len(part) + 1 <= width):
            text += f" {part} "
    return model.appearance.shown(text)


def _drawing_state(model: Model) -> StyleAndTextTuples:
    if not model.has_states:
        return []
    label = model.appearance.shown(state_label(model.drawing_state, model.status.state_names))
    sample = swatch(model, model.drawing_state)
    return [*sample, ("noreverse", f" {clipped(label, _STATE_COLUMNS)} ")]


def status_bar(model: Model) -> Window:
    def fragments() -> StyleAndTextTuples:
        state = _drawing_state(model)
        width = get_app().output.get_size().columns - fragment_list_width(state)
        return [*state, ("", status_text(model, width))]

    return Window(FormattedTextControl(fragments), height=1, style="reverse")
