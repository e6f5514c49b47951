"""Making a move: drawing, stamping and sending it."""

from collections.abc import Iterable
from functools import partial

from lifeclient.tui.model.dialogs import Choice, Picker, Question
from lifeclient.tui.model.drawing import Ghost
from lifeclient.tui.model.match import Move
from lifeclient.tui.model.model import Model
from lifeclient.tui.rendering.match_text import stamp_effect
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.base.text import counted
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import Listing, MatchStatus, Stamp


def _status(model: Model) -> MatchStatus:
    if not model.match.status:
        raise LifeError("no_match", "there is no match on this board")
    return model.match.status


def with_cells(model: Model, cells: Iterable[Cell], kept: Move | None = None) -> Move:
    """The move, or what is `kept` of it, with more cells; or the reason why it cannot have them."""
    kept = model.match.move if kept is None else kept
    added = [cell for cell in dict.fromkeys(cells) if cell not in kept]
    misfit = model.misfit(added, model.match.room - len(kept))
    if misfit and model.may("move"):  # else the daemon has a better reason
        raise UsageError(misfit)
    return (*kept, *added)


def change_move(session: Session, move: Move, is_new_step: bool = True) -> None:
    """It is sent as it changes. One that is refused goes from the screen.

    One that came too late, or found no daemon, stays until it is sent again or its round ends.
    """
    model, match, status = session.model, session.model.match, _status(session.model)

    async def send() -> None:
        async with session.one_at_a_time:
            if match.move is not move or match is not model.match:
                return  # a later change will be sent instead
            try:
                match.note_sent(move, await session.request(commands.Move(move, status.round)))
            except ConnectionError:
                pass
            except LifeError as error:
                if match.move is not move or error.reason == "stale_round":
                    return
                if model.may("move"):
                    match.restore_move()
                raise

    if not model.may("move"):
        session.send(commands.Move(move))  # for the daemon's reason
    elif move != match.move:
        match.change_move(move, is_new_step)
        if match.is_unsent:
            session.start(send())


def move_cursor(session: Session, down: int, across: int) -> None:
    """It stays in this person's territory."""
    model = session.model
    row, col = model.focus()
    model.point_at(model.territory.nearest((row + down, col + across)))


def toggle(session: Session) -> None:
    model = session.model
    if model.camera.viewport.scale > 1:
        raise UsageError("Zoom in with + to draw")
    cell = model.point_at(model.focus())
    without = tuple(each for each in model.match.move if each != cell)
    change_move(session, without if cell in model.match.move else with_cells(model, [cell]))


def take_back(session: Session) -> None:
    change_move(session, session.model.match.pop_earlier_move(), is_new_step=False)


def clear(session: Session) -> None:
    session.model.ghost = None
    change_move(session, ())


def land_stamp(session: Session) -> None:
    """In an arena it goes on the board at once."""
    model = session.model
    if model.match.is_arena:
        _spend(session, tuple(model.stamp_cells))
    else:
        change_move(session, with_cells(model, model.stamp_cells))
        model.ghost = None


def _spend(session: Session, cells: Move) -> None:
    model, match = session.model, session.model.match
    if not cells and model.may("move"):
        raise UsageError("There is nothing to send: Space draws, and O picks a stamp")

    async def send() -> None:
        match.learn_seat(seat := await session.request(commands.Move(cells)))
        if match.move == cells:
            match.spend_move()
        model.say("; ".join(seat.warnings) or f"Placed {counted(len(cells), 'cell')}")

    session.start(send())


def finish(session: Session) -> None:
    """Play the move; in an arena, send what is drawn."""
    model = session.model
    status = _status(model)

    async def be_ready() -> None:
        async with session.one_at_a_time:  # the move may still be on its way
            await session.request(commands.Ready(status.round))

    if model.match.is_arena:
        _spend(session, model.match.move)
    elif model.match.move or not model.may("move") or (model.match.seat and not model.match.room):
        session.start(be_ready())
    else:
        label = "You have placed no cells. Pass this round? (y/n)"
        model.dialog = Question(label, lambda: session.start(be_ready()), is_for_round=True)


def stamps(session: Session) -> None:
    model, status, own = session.model, _status(session.model), session.model.match.team

    def pick_up(stamp: Stamp) -> None:
        """Where it was tried, so that its gain holds if it lands as it is."""
        model.point_at((stamp.at[0] + stamp.rows // 2, stamp.at[1] + stamp.cols // 2))
        model.ghost = Ghost(commands.Place(stamp.key), stamp.cells, stamp.rows, stamp.cols)

    def choice(stamp: Stamp) -> Choice:
        assert own
        effect = stamp_effect(status, own, stamp.gain, stamp.rival)
        listing = Listing(stamp.key, stamp.name, stamp.kind, None, None, None)
        return Choice(f"{stamp.name:17.17} {effect}", partial(pick_up, stamp), listing=listing)

    async def show() -> None:
        asked = commands.Stamps(model.focus(), model.match.beside_stamp)
        listed = await session.request(asked, "Trying the stamps")
        if not (own and listed.stamps):
            model.complain(f"No stamp fits in {counted(listed.room, 'cell')}")
            return
        title = f"Stamps: what each adds at the cursor, after {listed.generations} generations"
        model.dialog = Picker(title, [*map(choice, listed.stamps)])

    session.start_holding_keys(show())
