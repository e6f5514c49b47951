"""The status bar. What matters least comes last, and is dropped first."""

from prompt_toolkit.application import get_app
from prompt_toolkit.layout import FormattedTextControl, Window

from lifeclient.tui.model import Model
from lifed.base.limits import MAIN_GAME
from lifed.base.text import counted


def _number(value: float) -> str:
    return f"{value:,.0f}" if value < 1e15 else f"{value:.4e}"


def _state(model: Model) -> str:
    if not model.connected:
        return "reconnecting"
    if not (model.frame or model.status).running:
        return "stopped"
    rate = model.meter.rate
    return f"running {f'{rate:.2g}' if rate < 9.95 else _number(rate)}/s" if rate else "running"


def status_text(model: Model, width: int) -> str:
    now, status, scale = model.frame or model.status, model.status, model.camera.viewport.scale
    parts = [
        f"generation {_number(now.generation)}",
        f"population {_number(now.population)}",
        _state(model),
        counted(status.viewers, "viewer"),
        "locked" if status.locked else "",
        model.hello.game if model.hello.game != MAIN_GAME else "",
        f"1:{_number(scale)}" if scale > 1 else "",
        model.meter.sparkline("▁▂▃▄▅▆▇" if model.appearance.unicode else "_.-=^"),
        f"{status.rows}x{status.cols} {status.edge}" if status.rows else status.edge,
        status.rule,
        f"speed {status.rate}",
    ]
    text = ""
    for rank, part in enumerate(parts):
        if part and (rank < 4 or len(text) + len(part) + 1 <= width):
            text += f" {part} "
    return model.appearance.shown(text)


def status_bar(model: Model) -> Window:
    control = FormattedTextControl(lambda: status_text(model, get_app().output.get_size().columns))
    return Window(control, height=1, style="reverse")
