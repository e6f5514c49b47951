"""`Pattern.origin` on the largest object of some named soups."""

import time

from benchmarks.common import row, table
from lifed import Pattern
from lifed.formats.soups import soup_named

SOUPS = [f"shared_{number}" for number in (203, 223, 426, 457, 881, 901, 1524, 1795)]


def origins() -> None:
    table("Soup", "Object", "Generation", "Cells", "Debris", "Time")
    for name in SOUPS:
        soup = Pattern(map(tuple, soup_named(name).cells.tolist()))
        end = soup.census().since + 1000
        part = max(soup.after(end).objects(), key=lambda each: each.population)
        began = time.perf_counter()
        generation, ingredients = soup.origin(part)
        taken = time.perf_counter() - began
        debris = ingredients.after(end - generation) - part
        counts = (f"{count:,}" for count in (generation, ingredients.population, debris.population))
        row(name, " ".join(part.census()), *counts, f"{taken * 1000:,.0f} ms")


if __name__ == "__main__":
    origins()
