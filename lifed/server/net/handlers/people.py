"""Handlers for the people who are here: their names, their lines, and keeping order."""

from msgspec.structs import asdict

from lifed.base.errors import LifeError
from lifed.base.text import plain, quoted
from lifed.game import queries
from lifed.protocol import commands
from lifed.protocol.messages import Event, Present, Renamed, Result
from lifed.server.net.enforcing import Discipline, send_away
from lifed.server.net.handlers.calls import Call, changes_another_node, handle
from lifed.server.net.handlers.requests import Announce, FindPerson
from lifed.server.people.decisions import RecordDismissal, RecordMute
from lifed.server.people.directory import Someone, one_of, someone
from lifed.server.reaching import warnings_of_silent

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
    event = call.sender.event("say", text)
    if call.sender.is_daemon_host and not command.here:
        return await call.result(
            *await call.tell_nodes(Announce(event), "its games may not have heard")
        )
    call.game.announce(event)
    return await call.result()


@handle.register
async def _remove(command: commands.Remove, call: Call) -> Result:
    members = call.game.presence.removable(command.person, by=call.sender)
    call.game.announce(call.sender.event("remove", f"removed {members[0].name}"))
    send_away(members, "removed by a host", call.services.registry)
    return await call.result()


@handle.register
@changes_another_node
async def _mute(command: commands.Mute, call: Call) -> Result:
    person = await _someone_else(command.person, call)
    if person.identity:
        await call.services.keeper.change(RecordMute(person.identity, person.name, command.muted))
    verb = "muted" if command.muted else "unmuted"
    event = call.sender.event("mute", f"{verb} {person.name}")
    warnings = await _discipline(person, command.muted, event, call)
    return await call.result(*warnings, *(_if_a_guest(person) if command.muted else ()))


@handle.register
@changes_another_node
async def _dismiss(command: commands.Dismiss, call: Call) -> Result:
    person = await _someone_else(command.person, call)
    if person.identity:
        await call.services.keeper.change(RecordDismissal(person.identity, person.name))
    event = call.sender.event("dismiss", f"dismissed {person.name}")
    warnings = await _discipline(person, None, event, call)
    return await call.result(*warnings, *_if_a_guest(person))


async def _discipline(person: Someone, muted: bool | None, event: Event, call: Call) -> list[str]:
    request = Discipline(person, muted, event, call.game.name)
    if person.identity:
        return await call.tell_nodes(request)
    return await call.tell_nodes(request, "this does not hold for a guest who is there")


async def person_meant(person: str, call: Call, among_owners: bool = False) -> Someone:
    """A name is first an invited person's, then someone's here, anywhere, or who has been here."""
    services = call.services
    answers = await services.nodes.ask_all(FindPerson(person))
    owners = [each for found in answers.values() for each in found.owners]
    present = [each for found in answers.values() for each in found.present]
    entries = await call.game.writer.between_turns(
        lambda game: queries.history(game.state, game.journal, _ENTRIES_SEARCHED).entries
    )
    records = services.roll.records.values()
    try:
        return one_of(
            person,
            (Someone(each.identity, each.name, each.identity) for each in records if each.game),
            [*owners, *present] if among_owners else (),
            map(someone, call.game.presence.members.values()),
            present,
            (Someone(each.identity, each.name, each.identity) for each in records),
            (each for found in answers.values() for each in found.recent),
            (Someone(each.identity, each.who, each.identity) for each in entries if each.identity),
            (owner for owner in owners if owner.identity),
        )
    except LifeError as error:
        doubts = warnings_of_silent(services.nodes, answers, "they may be there")
        raise LifeError(error.code, "; ".join([error.message, *doubts])) from None


async def _someone_else(name: str, call: Call) -> Someone:
    person = await person_meant(name, call)
    if person.key == someone(call.sender).key:
        raise LifeError("forbidden", f"{quoted(name)} is you, or cannot be told apart from you")
    return person


def _if_a_guest(person: Someone) -> tuple[str, ...]:
    if person.identity:
        return ()
    return (f"{person.name} has no key or invitation, so this holds only until they reconnect",)
