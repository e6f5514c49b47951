"""The scores over a match: a row of bars for each team, all to one scale."""

from bisect import bisect_right

from lifed.protocol.messages import MatchStatus


def generation_at(status: MatchStatus, column: int, width: int) -> int:
    """The graph's width stands for the whole match."""
    return status.rounds * status.generations * column // max(1, width - 1)


def score_bars(status: MatchStatus, team: int, height: int, width: int, unicode: bool) -> list[str]:
    """Its lines, from the top. They end where the match has got to."""
    steps = " ▁▂▃▄▅▆▇█" if unicode else " _.:|"
    full = len(steps) - 1
    generations = [point[0] for point in status.graph] or [-1]
    highest = max([1, *(score for point in status.graph for score in point[1:])])
    levels = []
    for column in range(width):
        generation = generation_at(status, column, width)
        if generation <= generations[-1]:
            score = status.graph[max(0, bisect_right(generations, generation) - 1)][team]
            levels.append(-(-score * height * full // highest))
    return [
        "".join(steps[max(0, min(full, level - line * full))] for level in levels).ljust(width)
        for line in reversed(range(height))
    ]
