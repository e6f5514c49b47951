"""Handlers for the people who are here: their names, their lines, and keeping order."""

from msgspec.structs import asdict

from lifed.base.errors import LifeError
from lifed.base.text import plain, quoted
from lifed.game import queries
from lifed.game.cancellation import Reason
from lifed.protocol import commands
from lifed.protocol.messages import CLOSE_REMOVED, Event, Present, Renamed, Result
from lifed.server.delivery.member import Member
from lifed.server.net.handlers.calls import Call, handle
from lifed.server.people.directory import Someone, one_of, someone

_ENTRIES_SEARCHED = 1000  # for a person who has left


@handle.register
async def _cursor(command: commands.Cursor, call: Call) -> Result:
    call.game.presence.point(call.sender, command.at, command.following)
    return await call.game.result()


@handle.register
async def _rename(command: commands.Rename, call: Call) -> Result:
    call.services.directory.rename(call.sender, command.name)
    return Renamed(**asdict(await call.game.result()), name=call.sender.name)


@handle.register
async def _who(command: commands.Who, call: Call) -> Result:
    presence = call.game.presence
    people = list(map(presence.person, presence.members.values()))
    return Present(**asdict(await call.game.result()), people=people)


@handle.register
async def _say(command: commands.Say, call: Call) -> Result:
    text = plain(command.text).strip()
    if not text:
        raise LifeError("bad_request", "there is nothing to say in a blank line")
    call.services.directory.check_may_talk(call.sender)
    is_for_all = call.sender.is_daemon_host and not command.here
    (call.services.registry if is_for_all else call.game).announce(call.sender.event("say", text))
    return await call.result()


@handle.register
async def _remove(command: commands.Remove, call: Call) -> Result:
    members = call.game.presence.removable(command.person, by=call.sender)
    call.game.announce(call.sender.event("remove", f"removed {members[0].name}"))
    send_away(members, "removed by a host", call)
    return await call.result()


@handle.register
async def _mute(command: commands.Mute, call: Call) -> Result:
    person, directory = await _someone_else(command.person, call), call.services.directory
    if person.identity:
        await call.services.roll.mute(person.identity, person.name, command.muted)
    members = [each for each in directory.connections_of(person) if each.muted != command.muted]
    for member in members:
        directory.mute(member, command.muted)
    verb = "muted" if command.muted else "unmuted"
    _tell_their_games(members, call.sender.event("mute", f"{verb} {person.name}"), call)
    return await call.result(*(_if_a_guest(person) if command.muted else ()))


@handle.register
async def _dismiss(command: commands.Dismiss, call: Call) -> Result:
    person = await _someone_else(command.person, call)
    if person.identity:
        await call.services.roll.dismiss(person.identity, person.name)
    members = call.services.directory.connections_of(person)
    _tell_their_games(members, call.sender.event("dismiss", f"dismissed {person.name}"), call)
    send_away(members, "dismissed by a host", call)
    return await call.result(*_if_a_guest(person))


def send_away(members: list[Member], reason: str, call: Call) -> None:
    for member in members:
        member.token.cancel(Reason.REMOVED)
        call.services.registry.disconnect_soon(member, CLOSE_REMOVED, reason)


async def person_meant(person: str, call: Call, among_owners: bool = False) -> Someone:
    """A name is first an invited person's, then someone's here, anywhere, or who has been here."""
    services = call.services
    records = services.roll.records.values()
    owners = [
        Someone(owner.key, owner.name, owner.identity)
        for owner in services.registry.catalogue.owners.values()
        if owner
    ]
    entries = await call.game.writer.between_turns(
        lambda game: queries.history(game.state, game.journal, _ENTRIES_SEARCHED).entries
    )
    return one_of(
        person,
        (Someone(each.identity, each.name, each.identity) for each in records if each.game),
        [*owners, *map(someone, services.directory.present)] if among_owners else (),
        map(someone, call.game.presence.members.values()),
        map(someone, services.directory.present),
        (Someone(each.identity, each.name, each.identity) for each in records),
        services.directory.recent.values(),
        (Someone(each.identity, each.who, each.identity) for each in entries if each.identity),
        (owner for owner in owners if owner.identity),
    )


async def _someone_else(name: str, call: Call) -> Someone:
    person = await person_meant(name, call)
    if person.key == someone(call.sender).key:
        raise LifeError("forbidden", f"{quoted(name)} is you, or cannot be told apart from you")
    return person


def _if_a_guest(person: Someone) -> tuple[str, ...]:
    if person.identity:
        return ()
    return (f"{person.name} has no key or invitation, so this holds only until they reconnect",)


def _tell_their_games(members: list[Member], event: Event, call: Call) -> None:
    presences = {call.services.directory.present[member] for member in members}
    for opened in call.services.registry.open_games.values():
        if opened is call.game or opened.presence in presences:
            opened.announce(event)
