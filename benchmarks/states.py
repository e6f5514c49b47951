"""Rules with states beside Golly's, on the same work. Final counts by state must agree."""

import re
import statistics
import subprocess
import sys
from collections import Counter
from pathlib import Path

import lifeclient
from benchmarks import peers
from benchmarks.common import daemon, row, scratch, table
from benchmarks.engines import Game, agree, in_turns, save_soup, speed, stepped
from benchmarks.peers import GOLLY_PATTERNS, GOLLY_RULES

BOSCO = "R5,C0,M1,S34..58,B34..45,NM"
MACHINES = [
    ("primes.mc", 20),
    ("Langtons-Loops.rle", 13),
    ("Evoloop.rle", 13),
    ("Devore-rep.rle", 22),
]


def counts_in(rle: str) -> Counter[str]:
    """How many cells an RLE has in each state above 0."""
    body = re.split(r"(?m)^x = .*$", rle)[1].partition("!")[0].replace("\n", "").replace("o", "A")
    counts: Counter[str] = Counter()
    for run, state in re.findall(r"(\d*)([p-y]?[A-X])", body):
        counts[state] += int(run or 1)
    return counts


def agree_by_state(game: Game, path: Path, generations: int, algorithm: str, folder: Path) -> None:
    """The game has just been stepped from that file."""
    result = folder / "result.rle"
    stride = 1 if game.status().rows else generations  # Golly joins edges only between steps
    steps = f"-q -q -M 1280 -m {generations} -i {stride}".split()
    command = ["bgolly", "-a", algorithm, "-s", f"{GOLLY_RULES}/", *steps, "-o", result, path]
    subprocess.run(command, check=True, capture_output=True)
    assert counts_in(game.export("rle").text) == counts_in(result.read_text())


def soups(game: Game, folder: Path) -> None:
    table("Soup, 1024² × 128", "lifed, billions of cells a second", "Golly", "Ratio", "Aim")
    for rule, edge, algorithm, aim in [
        ("/2/3", "unbounded", "Generations", 50),
        ("345/2/4", "unbounded", "Generations", 50),
        (BOSCO, "wrap", "Larger than Life", 3),
    ]:
        torus, plane = save_soup(game, 1024, rule, folder)
        path = torus if edge == "wrap" else plane
        game.new(edge=edge)
        ours, theirs = in_turns(
            lambda: stepped(game, lambda: game.load(data=path), 128),
            lambda: peers.bgolly(path, 128, algorithm),
        )
        agree(ours, theirs)
        agree_by_state(game, path, 128, algorithm, folder)
        row(
            f"`{rule}`, on {'a torus' if edge == 'wrap' else 'the plane'}",
            *(f"{speed(1024, 128, run):.3f}" for run in (ours, theirs)),
            f"{theirs.seconds / ours.seconds:.1f}×",
            f"{aim}×",
        )


def machines(game: Game, folder: Path) -> None:
    table("On the plane", "lifed", "Golly's RuleLoader", "Ratio")
    ratios = []
    for name, power in MACHINES:
        path = next(GOLLY_PATTERNS.rglob(name))
        game.new(edge="unbounded")  # each load starts an empty cache
        ours, theirs = in_turns(
            lambda: stepped(game, lambda: game.load(data=path), 2**power),
            lambda: peers.bgolly(path, 2**power, "RuleLoader"),
        )
        agree(ours, theirs)
        agree_by_state(game, path, 2**power, "RuleLoader", folder)
        ratios.append(theirs.seconds / ours.seconds)
        times = (f"{run.seconds:.3f} s" for run in (ours, theirs))
        row(f"{path.stem} to 2^{power}", *times, f"{ratios[-1]:.1f}×")
    row("geometric mean", "", "", f"{statistics.geometric_mean(ratios):.1f}×")


def main(parts: list[str]) -> None:
    with (
        daemon("--threads", 1, "--rules", GOLLY_RULES) as served,
        lifeclient.connect_blocking(served.url) as game,
        scratch() as folder,
    ):
        for rule in ("/2/3", BOSCO, "WireWorld"):  # compile, or load from the cache
            game.new(edge="unbounded", rule=rule)
            game.random()
            game.step(100)
        for part in (soups, machines):
            if part.__name__ in parts or not parts:
                part(game, folder)


if __name__ == "__main__":
    main(sys.argv[1:])
