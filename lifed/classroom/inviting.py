"""Inviting people, each to a board of their own."""

from itertools import chain, islice

from msgspec.structs import asdict, replace

from lifed.base.budget import while_wanted
from lifed.base.errors import LifeError
from lifed.base.limits import MAX_RECORDED_PEOPLE
from lifed.base.text import quoted
from lifed.classroom.rosters import csv_text, read_roster
from lifed.people.enforcing import FollowRoll
from lifed.people.names import LONGEST_NAME, look_of, tidied
from lifed.people.order import ListRegulars
from lifed.people.people import People
from lifed.people.roll import Roll
from lifed.people.sharing import qr_code, url_of
from lifed.people.store import Record
from lifed.protocol import commands
from lifed.protocol.messages import Invitation, Invited, Result, Role
from lifed.server.calls import Call, handles
from lifed.server.games.listing import CountRoom

_MOST_REGULARS = 1000
_DISMISSED = "they have been dismissed"


@handles
async def invite(command: commands.Invite, call: Call) -> Result:
    people, peer = call.service(People), call.sender.peer
    roll = people.roll
    if command.preview:
        return await _preview(command, call)
    names, warnings = await call.run(lambda: _names_in(command))
    if names and command.person:
        raise LifeError("bad_request", "give names to invite, or a person to look at, but not both")
    if names:
        role = Role(command.role) if command.role else None
        await roll.catch_up()
        dismissed, was_open = _dismissed_in(roll), not roll.promised_boards
        if command.content:  # last term's file must not let them back in
            warnings += [
                f"{name} is left out: {_DISMISSED}"
                for name in names
                if name.casefold() in dismissed
            ]
            names = [name for name in names if name.casefold() not in dismissed]
        warnings += [
            f"{name} had been dismissed, and is let in again"
            for name in names
            if name.casefold() in dismissed
        ]
        records = await _enrol(names, role, call) if names else []
        if was_open and roll.facts.watching and (regulars := roll.regulars):
            shown = ", ".join(each.name for each in regulars[:10]) + ", ..." * (len(regulars) > 10)
            warnings.append(
                f"the shared player's link lets new people only watch; these still play: {shown}"
            )
        warnings += await call.tell_nodes(FollowRoll())
        hosts = [each.name for each in records if each.role is Role.HOST and not role]
        warnings += [f"{name} was invited before, and is still a host" for name in hosts]
    else:
        warnings += await roll.try_to_catch_up()
        records = [_invited_as(command.person, roll)] if command.person else roll.invited
    site, site_warnings = await call.run(lambda: people.sharing.best_site(peer))
    invitations = await call.run(
        lambda: [
            _invitation(each, roll.token_of(each), site, command.qr)
            for each in while_wanted(records)
        ],
        is_heavy=command.qr,
    )
    result = await call.result(*warnings, *_lookalikes(records, roll), *site_warnings)
    to_hand_out = [each for each in invitations if each.role is not Role.HOST] or invitations
    return Invited(
        **asdict(result),
        invitations=invitations,
        csv=csv_text([("name", "link"), *((each.name, each.url) for each in to_hand_out)]),
        restricted=roll.facts.restricted,
        watching=roll.facts.watching and not roll.facts.restricted,
    )


async def _preview(command: commands.Invite, call: Call) -> Invited:
    if not command.content or command.names or command.person:
        raise LifeError("bad_request", "a preview is of a file of names, and of nothing else")
    facts, dismissed = call.service(People).roll.facts, _dismissed_in(call.service(People).roll)
    roster = await call.run(lambda: read_roster(command.content, command.encoding, command.column))
    return Invited(
        **asdict(await call.result(*roster.warnings)),
        invitations=[],
        csv="",
        restricted=facts.restricted,
        watching=facts.watching and not facts.restricted,
        headings=roster.headings,
        columns=roster.columns,
        rows=[
            replace(row, ticked=False, note=_DISMISSED) if row.name.casefold() in dismissed else row
            for row in roster.rows
        ],
    )


@handles
async def appoint(command: commands.Appoint, call: Call) -> Result:
    roll = call.service(People).roll
    await roll.catch_up()
    record = _invited_as(command.person, roll)
    if record.identity == call.sender.identity:
        raise LifeError("forbidden", "you cannot change your own role")
    await roll.appoint(record.identity, Role(command.role))
    return await call.result(*await call.tell_nodes(FollowRoll()))


def _dismissed_in(roll: Roll) -> set[str]:
    return {each.name.casefold() for each in roll.records.values() if each.game and each.dismissed}


def _invited_as(person: str, roll: Roll) -> Record:
    record = roll.record_of(person)
    if record.dismissed:
        raise LifeError("no_such_person", f"{record.name} has been dismissed")
    return record


async def _enrol(names: list[str], role: Role | None, call: Call) -> list[Record]:
    """The roll promises each a board first, and a node is found for it then."""
    nodes, catalogue = call.services.nodes, call.services.registry.catalogue
    roll, rooms = call.service(People).roll, await nodes.ask_all(CountRoom())
    elsewhere = sum(rooms.values()) - rooms[nodes.name]

    async def is_taken(name: str) -> bool:
        return catalogue.is_taken(name) or await nodes.owner_of(name) not in (None, nodes.name)

    def check_room(count: int) -> None:
        catalogue.add_promised_boards()
        catalogue.check_room(max(0, count - elsewhere))

    answers = {} if roll.invited else await nodes.ask_all(ListRegulars())
    regulars = dict(islice(chain.from_iterable(answers.values()), _MOST_REGULARS))
    records = await roll.invite(names, role, is_taken, check_room, regulars)
    await nodes.place(roll.promised_boards)
    return records


def _names_in(command: commands.Invite) -> tuple[list[str], list[str]]:
    """Each name once, and any warnings."""
    listed, warnings = [], []
    if command.text is not None or command.data is not None:
        roster = read_roster(command.content, command.encoding, command.column)
        listed, warnings = roster.names(), roster.warnings
    if len(command.names) + len(listed) > MAX_RECORDED_PEOPLE:
        raise LifeError("too_big", f"over the limit of {MAX_RECORDED_PEOPLE:,} people")
    names: dict[str, str] = {}
    for given in (*command.names, *listed):
        name = tidied(given)
        if not name:
            raise LifeError("bad_request", f"{quoted(given)} is no name")
        if len(name) > LONGEST_NAME:
            raise LifeError("bad_request", f"{quoted(name)} is over {LONGEST_NAME} characters")
        if name.casefold() in names:
            warnings.append(f"{name} is listed twice, and gets one link: two people need two names")
        names.setdefault(name.casefold(), name)
    return list(names.values()), warnings


def _lookalikes(records: list[Record], roll: Roll) -> list[str]:
    first: dict[str, str] = {}
    for record in roll.invited:
        first.setdefault(look_of(record.name), record.name)
    pairs = ((first.get(look_of(each.name), each.name), each.name) for each in records)
    return [f"{one} and {other} look alike" for one, other in pairs if one != other]


def _invitation(record: Record, token: str, site: str, with_qr: bool) -> Invitation:
    assert record.game
    url = url_of(site, record.game, token)
    facts = record.role, record.identity, record.muted
    return Invitation(
        record.name, token, record.game, url, *facts, qr_code(url) if with_qr else None
    )
