"""Handlers that let people in: the shared links, and invitations."""

from msgspec.structs import asdict

from lifed.base.errors import LifeError
from lifed.base.limits import MAX_RECORDED_PEOPLE
from lifed.base.text import quoted
from lifed.formats.rosters import csv_text, read_names
from lifed.protocol import commands
from lifed.protocol.messages import Invitation, Invited, Result, Role, Shared
from lifed.server.games.boards import Enrol
from lifed.server.net.enforcing import FollowRoll
from lifed.server.net.handlers.calls import Call, changes_another_node, handle
from lifed.server.net.sharing import qr_code, url_of
from lifed.server.people.decisions import RecordRestriction
from lifed.server.people.names import LONGEST_NAME, look_of, tidied
from lifed.server.people.roll import Roll
from lifed.store.people import Record


@handle.register
async def _share(command: commands.Share, call: Call) -> Result:
    role, headers = _role_to_share(command, call), call.headers
    role, links, warnings = await call.run(
        lambda: call.services.sharing.links(call.game.name, role, headers)
    )
    return Shared(**asdict(await call.result(*warnings)), role=role, links=links)


def _role_to_share(command: commands.Share, call: Call) -> Role:
    """An invited or a muted player gets no player's link, or they could be someone else with it."""
    sender, is_restricted = call.sender, call.services.roll.facts.restricted
    is_bound = sender.muted or (sender.own_game and not sender.is_daemon_host)
    highest = Role.VIEWER if is_bound else sender.token_role
    if command.role is None:
        return Role.VIEWER if is_restricted or highest is Role.VIEWER else Role.PLAYER
    role = Role(command.role)
    if not highest.covers(role):
        raise LifeError("forbidden", f"you cannot share a {role}'s link, only a {highest}'s")
    if role is Role.PLAYER and is_restricted:
        raise LifeError(
            "conflict", "the shared player's link is turned off: `restrict` turns it on"
        )
    return role


@handle.register
@changes_another_node
async def _restrict(command: commands.Restrict, call: Call) -> Result:
    services = call.services
    if not services.sharing.tokens:
        raise LifeError("conflict", "this daemon has no tokens to turn off: start it with --auth")
    await services.keeper.change(RecordRestriction(command.restricted))
    return await call.result(*await call.tell_nodes(FollowRoll()))


@handle.register
@changes_another_node
async def _invite(command: commands.Invite, call: Call) -> Result:
    roll, headers = call.services.roll, call.headers
    names, warnings = await call.run(lambda: _names_in(command))
    if names:
        role = Role(command.role) if command.role else None
        records = await call.services.keeper.change(Enrol(names, role))
        warnings += await call.tell_nodes(FollowRoll())
    else:
        warnings += await call.services.keeper.try_to_catch_up()
        records = roll.invited
    site, site_warnings = await call.run(lambda: call.services.sharing.best_site(headers))
    invitations = await call.run(
        lambda: [_invitation(each, roll.token_of(each), site, command.qr) for each in records],
        is_heavy=command.qr,
    )
    result = await call.result(*warnings, *_lookalikes(records, roll), *site_warnings)
    return Invited(
        **asdict(result),
        invitations=invitations,
        csv=csv_text([("name", "link"), *((each.name, each.url) for each in invitations)]),
        restricted=roll.facts.restricted,
    )


def _names_in(command: commands.Invite) -> tuple[list[str], list[str]]:
    """Each name once, and any warnings."""
    has_file = command.text is not None or command.data is not None
    listed, file_warnings = read_names(command.content) if has_file else ([], ())
    if len(command.names) + len(listed) > MAX_RECORDED_PEOPLE:
        raise LifeError("too_big", f"over the limit of {MAX_RECORDED_PEOPLE:,} people")
    names: dict[str, str] = {}
    warnings = list(file_warnings)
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
