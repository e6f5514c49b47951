"""`Pattern.outcomes` beside a census of each try."""

from itertools import product

from benchmarks.common import median, row, seconds, table
from lifed import Pattern
from lifed.analysis.questions.outcomes import Question, outcomes
from lifed.analysis.stepping import finished


def main() -> None:
    table("A glider, and", "Tries", "Outcomes", "Tries a second", "Against a census of each")
    glider = Pattern.named("glider")
    for name, key in (("Eater 1", "xs7_178c"), ("A glider", "glider"), ("An LWSS", "lwss")):
        piece = Pattern.named(key).moved(9, 9)
        found = finished(outcomes(glider._board(), piece._board(), Question(4)))
        each = median(lambda: seconds(lambda: glider.outcomes(piece)), 3) / found.tried
        some = [glider | piece.moved(*step) for step in product(range(-4, 5), repeat=2)]
        slow = seconds(lambda: [start.census() for start in some]) / len(some)
        row(name, f"{found.tried:,}", found.total, f"{1 / each:,.0f}", f"{slow / each:.0f}×")


if __name__ == "__main__":
    main()
