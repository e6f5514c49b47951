"""Handlers that concern other games."""

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.protocol import commands
from lifed.protocol.messages import Games, Purged, Result, Tiles
from lifed.server.net.enforcing import FollowRoll
from lifed.server.net.handlers.calls import Call, changes_another_node, handle
from lifed.server.net.handlers.people import person_meant
from lifed.server.net.handlers.requests import DeleteGame, DeleteGamesOf
from lifed.server.people.decisions import RecordSpotlight
from lifed.server.reaching import ask_to_change, warnings_of_silent


@handle.register
async def _games(command: commands.Games, call: Call) -> Result:
    result = await call.game.result()
    return Games(**asdict(result), games=await call.services.listing.games())


@handle.register
async def _fork(command: commands.Fork, call: Call) -> Result:
    await call.services.registry.fork(call.game, command.name, call.sender.as_owner)
    return await call.result()


@handle.register
@changes_another_node
async def _delete(command: commands.Delete, call: Call) -> Result:
    sender, nodes, name = call.sender, call.services.nodes, command.name
    may_delete = sender.is_daemon_host or (sender.owns_game and name == call.game.name)
    node = None if nodes.owns(name) else await nodes.owner_of(name)
    result = await call.result()
    request = DeleteGame(name, if_owned_by=None if may_delete else sender.author.key)
    await ask_to_change(nodes, node or nodes.name, request)
    return result


@handle.register
async def _purge(command: commands.Purge, call: Call) -> Result:
    nodes = call.services.nodes
    person = await person_meant(command.person, call, among_owners=True)
    answers = await nodes.ask_all(DeleteGamesOf(person.key))
    names = sorted(name for answer in answers.values() for name in answer)
    result = await call.result(*warnings_of_silent(nodes, answers, "games may be left there"))
    return Purged(**asdict(result), deleted=names)


@handle.register
async def _wall(command: commands.Wall, call: Call) -> Result:
    services = call.services
    tiles, total, stamp, warnings = await services.listing.wall(
        command.skip, command.limit, command.since
    )
    return Tiles(
        **asdict(await call.result(*warnings)),
        tiles=tiles,
        total=total,
        stamp=stamp,
        spotlight=services.spotlight,
    )


@handle.register
@changes_another_node
async def _spotlight(command: commands.Spotlight, call: Call) -> Result:
    name, registry = command.name, call.services.registry
    if name and not registry.catalogue.exists_anywhere(name):
        raise LifeError("not_found", f"there is no game named {name}")
    await call.services.keeper.change(RecordSpotlight(name))
    summary = f"put {name} before everyone" if name else "ended the spotlight"
    event = replace(call.sender.event("spotlight", summary), game=name)
    return await call.result(*await call.tell_nodes(FollowRoll(event), "its viewers were not told"))
