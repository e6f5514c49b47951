"""`outcomes` beside a census of each try."""

from itertools import product

from benchmarks.common import median, row, seconds, table
from lifed import Pattern
from lifed.analysis.census.counting import census
from lifed.analysis.questions.outcomes import Question, outcomes
from lifed.analysis.stepping import finished
from lifed.engine.cells import as_cells
from lifed.game.defaults import Defaults

PIECES = {"eater 1": "xs7_178c", "a glider": "glider", "an LWSS": "lwss"}


def measure(edge: str, name: str) -> None:
    glider, piece = Pattern.named("glider").moved(12, 30), Pattern.named(PIECES[name]).moved(21, 39)

    def holding(pattern: Pattern):
        return Defaults(edge=edge).board().with_cells(as_cells(list(pattern.cells)))

    def ask():
        return finished(outcomes(holding(glider), piece._board(), Question(4)))

    found = ask()
    each = median(lambda: seconds(ask), 3) / found.tried
    some = [holding(glider | piece.moved(*step)) for step in product(range(-4, 5), repeat=2)]
    slow = seconds(lambda: [finished(census(start, 20_000)) for start in some]) / len(some)
    row(edge, name, f"{found.tried:,}", found.total, f"{1 / each:,.0f}", f"{slow / each:.0f}×")


if __name__ == "__main__":
    table("Edge", "A glider, and", "Tries", "Outcomes", "Tries a second", "Against a census each")
    for case in product(("unbounded", "dead", "wrap"), PIECES):
        measure(*case)
