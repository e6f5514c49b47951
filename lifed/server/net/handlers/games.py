"""Handlers that concern other games."""

from msgspec.structs import asdict, replace

from lifed.base.errors import LifeError
from lifed.protocol import commands
from lifed.protocol.messages import Games, Purged, Result, Tiles
from lifed.server.net.handlers.calls import Call, handle
from lifed.server.net.handlers.people import person_meant


@handle.register
async def _games(command: commands.Games, call: Call) -> Result:
    result = await call.game.result()
    return Games(**asdict(result), games=await call.services.registry.games())


@handle.register
async def _fork(command: commands.Fork, call: Call) -> Result:
    await call.services.registry.fork(call.game, command.name, call.sender.as_owner)
    return await call.result()


@handle.register
async def _delete(command: commands.Delete, call: Call) -> Result:
    sender, registry = call.sender, call.services.registry
    owner = registry.catalogue.owners.get(command.name)
    is_own = (owner and owner.key == sender.author.key) or (
        sender.owns_game and command.name == call.game.name
    )
    if not (is_own or sender.is_daemon_host):
        raise LifeError("forbidden", "deleting a game that is not your own needs a host")
    result = await call.result()
    await registry.delete(command.name)
    return result


@handle.register
async def _purge(command: commands.Purge, call: Call) -> Result:
    registry, result = call.services.registry, await call.result()
    person = await person_meant(command.person, call, among_owners=True)
    owners = registry.catalogue.owners
    names = sorted(name for name, owner in owners.items() if owner and owner.key == person.key)
    for name in names:
        try:
            await registry.delete(name)
        except LifeError as error:
            if error.code != "not_found":  # it may have gone while others were being deleted
                raise
    return Purged(**asdict(result), deleted=names)


@handle.register
async def _wall(command: commands.Wall, call: Call) -> Result:
    services = call.services
    names = services.wall.names()
    tiles, stamp = await services.wall.tiles(names[command.skip :][: command.limit], command.since)
    return Tiles(
        **asdict(await call.result()),
        tiles=tiles,
        total=len(names),
        stamp=stamp,
        spotlight=services.spotlight,
    )


@handle.register
async def _spotlight(command: commands.Spotlight, call: Call) -> Result:
    name, registry = command.name, call.services.registry
    if name and not registry.catalogue.exists(name):
        raise LifeError("not_found", f"there is no game named {name}")
    await call.services.roll.change(lambda facts: replace(facts, spotlight=name))
    summary = f"put {name} before everyone" if name else "ended the spotlight"
    registry.announce(replace(call.sender.event("spotlight", summary), game=name))
    return await call.result()
