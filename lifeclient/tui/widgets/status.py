"""The status bar."""

from prompt_toolkit.layout import FormattedTextControl, Window

from lifeclient.tui.model import Model
from lifed.protocol.text import counted, plain


def status_text(model: Model) -> str:
    now, status = model.frame or model.status, model.status
    state = "running" if now.running else "stopped"
    parts = [
        f"generation {now.generation:,}",
        f"population {now.population:,}",
        state if model.connected else "reconnecting",
        counted(status.viewers, "viewer"),
        f"{status.rows}x{status.cols} {status.edge}" if status.rows else status.edge,
        status.rule,
        model.game,
    ]
    return plain(" " + "  ".join(parts))


def status_bar(model: Model) -> Window:
    return Window(FormattedTextControl(lambda: status_text(model)), height=1, style="reverse")
