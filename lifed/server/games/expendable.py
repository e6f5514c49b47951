"""Which games may be deleted when there is no room for another, and in what order."""

from collections.abc import Mapping

from lifed.base.limits import MAIN_GAME
from lifed.game.state import Stake, is_spent
from lifed.server.games.catalogue import Catalogue, is_transient
from lifed.server.games.index import Indexed
from lifed.server.games.open_game import OpenGame


def is_for_one_match(opened: OpenGame) -> bool:
    """A name alone is no reason to delete a game."""
    return is_transient(opened.name) and any(each.is_whole_game for each in opened.state.features)


def least_needed_first(
    open_games: Mapping[str, OpenGame], index: Mapping[str, Indexed]
) -> list[str]:
    def need_for(name: str) -> tuple[bool, Stake, float]:
        opened = open_games[name]
        return not is_spent(opened.state.features), _stake_in(opened), opened.left_at

    closed = [name for name, entry in index.items() if entry.is_spent]
    return closed + sorted(open_games, key=need_for)


def can_go(name: str, opened: OpenGame | None, entry: Indexed | None, catalogue: Catalogue) -> bool:
    """Whether it would be no loss, or is a match that everyone has left."""
    if name == MAIN_GAME or catalogue.promises.promised_to(name):
        return False
    if not opened:
        return entry is not None and entry.is_spent and not entry.has_work
    if opened.presence.members:
        return False
    if is_for_one_match(opened):
        return _stake_in(opened) < Stake.ALL
    return is_spent(opened.state.features) and not opened.state.locked


def _stake_in(opened: OpenGame) -> Stake:
    return max((each.stake for each in opened.state.features), default=Stake.NONE)
