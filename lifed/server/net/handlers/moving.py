"""Handlers for a cluster's nodes, and for moving games between them."""

from collections import Counter

from msgspec.structs import asdict, replace
from websockets.frames import CloseCode

from lifed.base.errors import Code, LifeError
from lifed.game.cancellation import Reason
from lifed.protocol import commands
from lifed.protocol.messages import Emptied, NodeList, NodeListing, Relocated, Result
from lifed.server.moves import Describe, NodeFacts, Send, Sent, TakeGames
from lifed.server.net.handlers.calls import Call, handle
from lifed.server.nodes import Nodes


@handle.register
async def _nodes(command: commands.Nodes, call: Call) -> Result:
    nodes = call.services.nodes
    running = await nodes.ask_all(Describe()) if nodes.name else {}
    listings = {
        name: NodeListing(name, count, running=False, takes_games=False)
        for name, count in Counter(nodes.claims.values()).items()
    }
    for name, facts in running.items():
        listings[name] = NodeListing(name, len(facts.games), True, facts.takes_games)
    in_order = [listings[name] for name in sorted(listings)]
    return NodeList(**asdict(await call.result()), nodes=in_order)


@handle.register
async def _relocate(command: commands.Relocate, call: Call) -> Result:
    nodes, game, target = call.services.nodes, command.name, command.node
    running = await _running_nodes(nodes, including=target)
    source = await nodes.owner_of(game)
    if source is None:
        raise LifeError("not_found", f"there is no game named {game}")
    if source not in running:
        raise LifeError("unavailable", f"{game} is at the node {source}, which does not answer")
    result = await call.result()
    with call.services.registry.sparing(call.sender):
        sent = Sent() if source == target else await _send(nodes, game, source, target)
    if sent is None:
        raise await _closing_in_doubt(call)
    if sent.refusal:
        raise LifeError(*sent.refusal)
    return Relocated(**asdict(replace(result, warnings=sent.warnings)), source=source, node=target)


@handle.register
async def _empty(command: commands.Empty, call: Call) -> Result:
    nodes, source = call.services.nodes, command.node
    running = await _running_nodes(nodes, including=source)
    loads = {
        name: len(facts.games)
        for name, facts in running.items()
        if facts.takes_games and name != source
    }
    if not (loads or command.undo):
        raise LifeError("conflict", f"no node but {source} is running and takes games")
    result = await call.result()
    try:
        await nodes.ask(source, TakeGames(command.undo))
    except LifeError:
        raise await _closing_in_doubt(call) from None
    if command.undo:
        return Emptied(**asdict(result), moved={}, remaining=running[source].games)
    with call.services.registry.sparing(call.sender):
        moved, remaining, warnings = await _move_all(source, running[source].games, loads, call)
    result = replace(result, warnings=tuple(warnings))
    return Emptied(**asdict(result), moved=moved, remaining=remaining)


async def _move_all(
    source: str, games: list[str], loads: dict[str, int], call: Call
) -> tuple[dict[str, str], list[str], list[str]]:
    """Send each game to the node that has fewest. Gives those moved, those left, and warnings."""
    nodes = call.services.nodes
    moved: dict[str, str] = {}
    tried: set[str] = set()
    warnings: list[str] = []
    while untried := sorted(set(games) - tried):
        # The sender's own game goes last, so that they see it for as long as they can.
        for game in sorted(untried, key=lambda name: name == call.game.name):
            if call.token.reason is Reason.CANCELLED:
                return moved, sorted(set(games) - set(moved)), [*warnings, "it was cancelled"]
            call.report(len(tried), len(tried.union(untried)))
            tried.add(game)
            target = min(loads, key=loads.__getitem__)
            sent = await _send(nodes, game, source, target)
            if sent is None:
                warnings.append(f"{source} stopped answering: {game} may or may not have moved")
                return moved, sorted(set(games) - set(moved)), warnings
            if sent.refusal:
                warnings.append(sent.refusal[1])
            else:
                moved[game] = target
                warnings += sent.warnings
            loads[target] += 1  # also after a refusal, so that a full node is not given them all
        try:
            games = (await nodes.ask(source, Describe())).games  # some may have been made meanwhile
        except LifeError as error:
            return moved, sorted(set(games) - set(moved)), [*warnings, error.message]
    return moved, games, warnings


async def _running_nodes(nodes: Nodes, including: str) -> dict[str, NodeFacts]:
    if not nodes.name:
        raise LifeError("unsupported", "this daemon is not part of a cluster: it has no --nats")
    running = await nodes.ask_all(Describe())
    if including not in running:
        code: Code = "unavailable" if including in nodes.claims.values() else "not_found"
        raise LifeError(
            code, f"no node named {including} is running and owns games: try {', '.join(running)}"
        )
    return running


async def _send(nodes: Nodes, game: str, source: str, target: str) -> Sent | None:
    """None if the source did not say what became of the game."""
    try:
        return await nodes.ask(source, Send(game, target))
    except LifeError:
        return None


async def _closing_in_doubt(call: Call) -> LifeError:
    """An error would say that nothing changed, so the connection closes before one can be sent."""
    reason = "a node stopped answering: `nodes` and `games` say what was done"
    await call.sender.peer.disconnect(CloseCode.SERVICE_RESTART, reason)
    return LifeError("unavailable", reason)
