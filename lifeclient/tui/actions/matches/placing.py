"""Making a move: drawing, stamping, previewing and sending it."""

import asyncio
from collections.abc import Iterable
from functools import partial

from lifeclient.tui.actions.matches.growth import population_after
from lifeclient.tui.model.dialogs import Choice, Picker, Question
from lifeclient.tui.model.drawing import Ghost
from lifeclient.tui.model.match import Move, Playback
from lifeclient.tui.model.model import Model
from lifeclient.tui.session import Session
from lifed.base.errors import LifeError
from lifed.base.geometry import Cell
from lifed.base.text import counted
from lifed.console.arguments import UsageError
from lifed.protocol import commands
from lifed.protocol.messages import MENU_FILES, Inspected, Listing, MatchStatus

_FARTHEST_LOOK = 120  # generations, of a preview and of a stamp's growth
_MOST_STAMPS = 100  # to try, since each takes a request


def _placing(model: Model) -> MatchStatus:
    """The match, provided that this person may change their move."""
    if reason := model.match.why_not_placing:
        raise UsageError(reason)
    assert model.match.status
    return model.match.status


def with_cells(model: Model, cells: Iterable[Cell], kept: Move | None = None) -> Move:
    """The move, or what is `kept` of it, with more cells; or the reason why it cannot have them."""
    status, match = _placing(model), model.match
    kept = match.move if kept is None else kept
    added = [cell for cell in dict.fromkeys(cells) if cell not in kept]
    if not all(map(model.territory.holds, added)):
        raise UsageError("That is outside your territory, which is the dotted part")
    if any(map(model.state_at, added)):
        raise UsageError("A live cell is in the way: cells go on empty squares")
    if match.seat and set(added) & set(match.seat.team_cells):
        raise UsageError("A teammate has placed a cell there already")
    left = match.room - len(kept)
    if len(added) > left > 0:
        raise UsageError(f"That takes {len(added)} cells, and you have {left} left")
    if len(added) > left:
        finish = "Enter plays them" if status.kind == "duel" else "Enter sends them"
        raise UsageError(f"All {status.budget} cells are placed: U takes back, and {finish}")
    return (*kept, *added)


def change_move(session: Session, move: Move, is_new_step: bool = True) -> None:
    _placing(session.model)
    if move != session.model.match.move:
        session.model.match.change_move(move, is_new_step)
        _keep_with_daemon(session)


def _keep_with_daemon(session: Session) -> None:
    """A duel's move is sent as it changes. One that is refused goes from the screen."""
    match, status = session.model.match, _placing(session.model)
    move = match.move

    async def send() -> None:
        async with session.one_at_a_time:
            if match.move is not move or match is not session.model.match:
                return  # a later change will be sent instead
            try:
                match.learn_seat(await session.request(commands.Move(move, status.round)))
            except (LifeError, ConnectionError):
                match.restore_move()
                raise

    if status.kind == "duel":
        session.start(send())


def move_cursor(session: Session, down: int, across: int) -> None:
    """It stays in this person's territory."""
    model = session.model
    row, col = model.focus()
    model.point_at(model.territory.nearest((row + down, col + across)))


def toggle(session: Session) -> None:
    model = session.model
    _placing(model)
    if model.camera.viewport.scale > 1:
        raise UsageError("Zoom in with + to draw")
    cell = model.point_at(model.focus())
    without = tuple(each for each in model.match.move if each != cell)
    change_move(session, without if cell in model.match.move else with_cells(model, [cell]))


def take_back(session: Session) -> None:
    _placing(session.model)
    session.model.match.take_back()
    _keep_with_daemon(session)


def clear(session: Session) -> None:
    session.model.ghost = None
    change_move(session, ())


def land_stamp(session: Session) -> None:
    """In an arena it goes on the board at once."""
    model = session.model
    status = _placing(model)
    move = with_cells(model, model.stamp_cells)
    if status.kind == "arena":
        _spend(session, tuple(model.stamp_cells))
    else:
        change_move(session, move)
        model.ghost = None


def _spend(session: Session, cells: Move) -> None:
    model, match = session.model, session.model.match
    earned = match.seat.left if match.seat else 0
    if not cells:
        raise UsageError("There is nothing to send: Space draws, and O picks a stamp")
    if len(cells) > earned:
        raise UsageError(f"That takes {len(cells)} cells, and you have earned {earned}: wait a bit")

    async def send() -> None:
        match.learn_seat(await session.request(commands.Move(cells)))
        if match.move == cells:
            match.spend_move()
        model.say(f"Placed {counted(len(cells), 'cell')}")

    session.start(send())


def finish(session: Session) -> None:
    """Be ready in a duel; in an arena, send what is drawn."""
    model = session.model
    status = _placing(model)

    async def be_ready() -> None:
        async with session.one_at_a_time:  # the move may still be on its way
            await session.request(commands.Ready(status.round))

    if status.kind == "arena":
        _spend(session, model.match.move)
    elif model.match.move or not model.match.room:
        session.start(be_ready())
    else:
        label = "You have placed no cells. Pass this round? (y/n)"
        model.dialog = Question(label, lambda: session.start(be_ready()), is_for_round=True)


def preview(session: Session) -> None:
    """A stamp that is in hand is tried where it is."""
    model, match = session.model, session.model.match
    is_ready = match.seat and match.seat.ready
    status = match.status if match.status and is_ready else _placing(model)
    tried = with_cells(model, model.stamp_cells) if model.ghost else match.move
    match.playback = Playback(min(status.generations, _FARTHEST_LOOK), tried=tried)


async def _inspected(session: Session, listing: Listing) -> Inspected | str:
    patterns = session.model.patterns
    if listing.key not in patterns:
        try:
            patterns[listing.key] = await session.client.inspect(listing.key)
        except LifeError as error:
            patterns[listing.key] = error.message
    return patterns[listing.key]


def stamps(session: Session) -> None:
    model = session.model
    generations = min(_placing(model).generations, _FARTHEST_LOOK)
    left, territory = model.match.room - len(model.match.move), model.territory

    def pick_up(key: str, found: Inspected) -> None:
        _placing(model)
        model.point_at(territory.nearest(model.focus()))
        model.ghost = Ghost(commands.Place(key), found.cells, found.rows, found.cols)

    def fits(found: Inspected) -> bool:
        has_room = found.rows <= territory.rows and found.cols <= territory.cols
        return has_room and 0 < len(found.cells) <= left

    async def fill() -> None:
        ranked = []
        listings = (await session.request(commands.Patterns(folder=""))).patterns
        listings.sort(key=lambda listing: not listing.kind)  # lifed's own all say their kind
        for listing in listings[:_MOST_STAMPS]:
            if listing.rule or listing.key in MENU_FILES or model.dialog is not picker:
                continue
            found = await _inspected(session, listing)
            if isinstance(found, Inspected) and fits(found):
                cells = frozenset(found.cells)
                grown = await asyncio.to_thread(population_after, cells, generations)
                text = f"{listing.name:18.18} {len(cells):2} cells become {grown}"
                choice = Choice(text, partial(pick_up, listing.key, found), listing=listing)
                ranked.append((grown / len(cells), choice))
        ranked.sort(key=lambda pair: -pair[0])
        picker.choices = [choice for _, choice in ranked]

    title = f"Stamps of up to {counted(left, 'cell')}, after {generations} generations alone"
    picker = model.dialog = Picker(title)
    session.start(fill())
