"""The handlers of a plain game that read it, or that prepare a change to it."""

from functools import partial
from typing import Any

from msgspec.structs import asdict, replace

from lifed.base.limits import MAIN_GAME, MAX_SET_CELLS
from lifed.engine.rules.two_state import TwoStateRule
from lifed.formats.pattern import Pattern
from lifed.game import edits, queries
from lifed.game.history.reverting import put_back, take_back
from lifed.game.loading import rule_to_place_under
from lifed.protocol import commands
from lifed.protocol.messages import Games, Result
from lifed.server.calls import SMALL_BYTES, Call, handles
from lifed.server.games.listing import ListGames, Listing


@handles
async def place(command: commands.Place, call: Call) -> Result:
    return await call.change(edits.place, command, await read_pattern(command, call))


@handles
async def load(command: commands.Load, call: Call) -> Result:
    return await call.change(edits.load, command, await read_pattern(command, call))


@handles
async def rule(command: commands.Rule, call: Call) -> Result:
    is_file = command.rule is None  # even a short table may expand to a large tree
    found = await call.run(partial(queries.rule_in, command, call.rules), is_heavy=is_file)
    return await call.change(edits.change_rule, command, found)


@handles
async def new(command: commands.New, call: Call) -> Result:
    found = None if command.rule is None else await call.run(partial(call.rules.find, command.rule))
    return await call.change(edits.new, command, found)


@handles
async def takeback(command: commands.Takeback, call: Call) -> Result:
    return await call.change(take_back, command, is_alone=_has_it_to_themselves(call))


@handles
async def putback(command: commands.Putback, call: Call) -> Result:
    return await call.change(put_back, command, is_alone=_has_it_to_themselves(call))


@handles
async def games(command: commands.Games, call: Call) -> Result:
    limit = command.limit
    found = await call.service(Listing).games(
        ListGames(call.sender.key, command.after, limit and limit + 1)
    )
    more = len(found) > (limit or len(found))
    return Games(**asdict(await call.result()), games=found[:limit], more=more)


@handles
async def status(command: commands.Status, call: Call) -> Result:
    return await call.game.status()


@handles
async def about(command: commands.About, call: Call) -> Result:
    return await call.game.read(queries.about)


@handles
async def cancel(command: commands.Cancel, call: Call) -> Result:
    return await call.game.result()  # the connection acted on it as it arrived


@handles
async def view(command: commands.View, call: Call) -> Result:
    state, most_cells = call.game.state, call.services.limits.view_cells
    return await call.game.slow_reads.run(
        lambda: queries.render_view(state, queries.view_of(command, state.board, most_cells))
    )


@handles
async def watch(command: commands.Watch, call: Call) -> Result:
    most_cells = call.services.limits.view_cells
    view, result = await call.game.read(
        lambda state: (queries.view_of(command, state.board, most_cells), state.result())
    )
    call.game.watch(call.sender, view, command)
    return result


@handles
async def unwatch(command: commands.Unwatch, call: Call) -> Result:
    call.game.unwatch(call.sender)
    return await call.game.result()


@handles
async def export(command: commands.Export, call: Call) -> Result:
    state = call.game.state
    is_heavy = state.board.nbytes > 16 * SMALL_BYTES
    return _warn_if_absent(await call.run(lambda: queries.export(state, command), is_heavy), call)


@handles
async def inspect(command: commands.Inspect, call: Call) -> Result:
    call.loan.most_cells, call.loan.most_cells_name = MAX_SET_CELLS, "cells in a preview"
    pattern = await read_pattern(command, call)
    game = call.game
    rule = rule_to_place_under(game.state, call.sender.as_sender.role, pattern, game.defaults)
    if command.advance:
        work = queries.inspect_advanced(game.state, pattern, rule, command.advance, game.defaults)
        return await call.in_slices(work)
    return await call.run(
        lambda: queries.inspect(game.state, pattern, rule), _has_large_file(command)
    )


@handles
async def patterns(command: commands.Patterns, call: Call) -> Result:
    state, library = call.game.state, call.services.library
    return await call.game.slow_reads.run(lambda: queries.patterns(state, command, library))


@handles
async def identify(command: commands.Identify, call: Call) -> Result:
    work = queries.identified(call.game.state, command, call.game.defaults)
    return _warn_if_absent(await call.in_slices(work), call)


@handles
async def census(command: commands.Census, call: Call) -> Result:
    work = queries.censused(call.game.state, command, call.game.defaults)
    return _warn_if_absent(await call.in_slices(work), call)


@handles
async def populations(command: commands.Populations, call: Call) -> Result:
    work = queries.series(call.game.state, command, call.game.defaults)
    return _warn_if_absent(await call.in_slices(work), call)


@handles
async def explain(command: commands.Explain, call: Call) -> Result:
    state = call.game.state
    if isinstance(state.board.rule, TwoStateRule):
        return await call.game.read(lambda _: queries.explained(state, command.at))
    return await call.run(lambda: queries.explained(state, command.at))  # it may need a kernel


@handles
async def history(command: commands.History, call: Call) -> Result:
    return await call.game.writer.between_turns(
        lambda game: queries.history(game.state, game.journal, command.limit)
    )


def _has_it_to_themselves(call: Call) -> bool:
    presence = call.game.presence
    return len(presence.keys) == 1 and "undo" in presence.standing_of(call.sender).may


def _warn_if_absent(result: Result, call: Call) -> Result:
    """Joining a name that has no game starts one, so a misspelt name looks like an empty board."""
    game = call.game
    is_promised = game.name == MAIN_GAME or call.services.registry.catalogue.promises.promised_to(
        game.name
    )
    if game.journal.is_stored or is_promised:
        return result
    warning = f"there is no game named {game.name} yet, so this is an empty board"
    return replace(result, warnings=(*result.warnings, warning))


async def read_pattern(command: commands.WithPattern[Any], call: Call) -> Pattern:
    read = partial(queries.pattern_in, command, call.services.library, call.rules)
    return await call.run(read, _has_large_file(command))


def _has_large_file(command: commands.WithPattern[Any]) -> bool:
    """Whether its file is large, or may be once it is inflated or its rule is compiled."""
    content = command.content
    if len(content) > SMALL_BYTES or command.rule_files:
        return True
    if isinstance(command, commands.Load) and command.pattern:
        return True
    is_compressed = content[:2] in (b"\x1f\x8b", b"PK")
    has_rule = "@RULE" in content if isinstance(content, str) else b"@RULE" in content
    return is_compressed or has_rule
