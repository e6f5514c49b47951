"""A cluster's nodes, and moves between them, as lines for people."""

from lifed.base.text import counted
from lifed.protocol.messages import Emptied, NodeList, NodeListing, Relocated


def lines(result: NodeList | Relocated | Emptied) -> list[str]:
    match result:
        case NodeList():
            return list(map(node_line, result.nodes)) or ["this daemon is not part of a cluster"]
        case Relocated():
            return [relocated_line(result)]
        case Emptied():
            moves = [f"{game} moved to {node}" for game, node in result.moved.items()]
            return [*moves, emptied_line(result)]


def node_line(node: NodeListing) -> str:
    state = "running" if node.takes_games else "running, takes no new games"
    return f"{node.name:16} {counted(node.games, 'game')}, {state if node.running else 'down'}"


def relocated_line(result: Relocated) -> str:
    if result.source == result.node:
        return f"is at {result.node} already"
    return f"moved from {result.source} to {result.node}"


def emptied_line(result: Emptied) -> str:
    moved, remaining = counted(len(result.moved), "game"), counted(len(result.remaining), "game")
    return f"{moved} moved, and the node has {remaining}"
