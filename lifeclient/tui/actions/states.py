"""Choosing the state to draw in."""

from functools import partial

from lifeclient.shell.reports import state_label
from lifeclient.tui.actions import Action
from lifeclient.tui.model.dialogs import Choice, Picker
from lifeclient.tui.model.model import Model
from lifeclient.tui.session import Session
from lifed.console.arguments import UsageError


def _count_states(model: Model) -> int:
    if not model.has_states:
        raise UsageError("this rule has only live and dead cells: # changes the rule")
    return len(model.status.palette)


def _choose(model: Model, state: int) -> None:
    model.chosen_state = state
    model.say(f"Drawing in state {state_label(state, model.status.state_names)}")


def turn_state(session: Session, step: int) -> None:
    """State 0 is left out: the right button and Space erase."""
    model = session.model
    _choose(model, (model.drawing_state - 1 + step) % (_count_states(model) - 1) + 1)


def take_state(session: Session) -> None:
    model = session.model
    count = _count_states(model)
    if model.camera.viewport.scale > 1:
        raise UsageError("zoom in with + to point at one cell")
    state = model.state_at(model.point_at(model.focus()))
    if not 0 < state < count:
        raise UsageError("the cell under the cursor is empty")
    _choose(model, state)


def list_states(session: Session) -> None:
    model = session.model
    names = model.status.state_names
    choices = [
        Choice(state_label(state, names), partial(_choose, model, state), state=state)
        for state in range(1, _count_states(model))
    ]
    model.dialog = Picker("States: Enter draws in one", choices, index=model.drawing_state - 1)


STATE_ACTIONS = (
    Action((")",), "Draw in the next state", partial(turn_state, step=1)),
    Action(("(",), "Draw in the state before", partial(turn_state, step=-1)),
    Action(("'",), "Draw in the state of the cell under the cursor", take_state),
    Action(("$",), "List the states, with their colours and names", list_states),
)
