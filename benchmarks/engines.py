"""Our engines beside Golly's and lifelib, on the same work. Final populations must agree."""

import math
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

import lifeclient
from benchmarks import peers
from benchmarks.common import daemon, memory_bytes, row, scratch, table
from benchmarks.load import Crowd
from benchmarks.peers import GOLLY_PATTERNS, Timed

Game = lifeclient.BlockingClient
WITH_LETTERS = [
    "B3/S2-i34q",
    "B2n3/S23-q",
    "B34kz5e7c8/S23-a4ityz5k",
    "B2-a/S12",
    "B2ci3ai4c8/S02ae3eijkq4iz5ar6i7e",
    "B3-cnqy/S23-a4itz",
    "B2e3ai4arw5678/S3-an4ar5i678",
    "B2cek3i/S12cei",
    "B2in3/S123a",
    "B34ek5ak/S2-c34iz",
    "B3-jknr4ity5ijk6i8/S23-a4city6c7c",
    "B2ce3aiy/S12aei3r",
]
ON_THE_PLANE = [
    ("lidka-predecessor", 15),
    ("ark1", 20),
    ("rake-breeder", 30),
    ("twinprimes", 19),
    ("soup", 10),
]


def runs_in_turns(*measures: Callable[[], Timed], rounds: int) -> list[list[Timed]]:
    """Each one's runs, quickest first. They take turns, so that a slow spell hits all."""
    runs = [[measure() for measure in measures] for _ in range(rounds)]
    return [sorted(own) for own in zip(*runs, strict=True)]


def in_turns(*measures: Callable[[], Timed], rounds: int = 5) -> list[Timed]:
    """The median run of each."""
    return [own[rounds // 2] for own in runs_in_turns(*measures, rounds=rounds)]


def agree(*runs: Timed) -> None:
    assert len({run.population for run in runs}) == 1, runs


def stepped(game: Game, prepare: Callable[[], object], generations: int) -> Timed:
    prepare()
    start = time.perf_counter()
    population = game.step(generations).population
    return Timed(time.perf_counter() - start, population)


def soup(game: Game, side: int, rule: str = "B3/S23") -> None:
    game.new(rows=side, cols=side, edge="wrap", rule=rule)
    game.random(seed=1)


def save_soup(game: Game, side: int, rule: str, folder: Path) -> tuple[Path, Path]:
    """On the torus, and on the plane."""
    soup(game, side, rule)
    torus, plane = folder / "torus.rle", folder / "plane.rle"
    torus.write_text(game.export("rle").text)
    plane.write_text(game.export("rle", top=0, left=0).text)
    return torus, plane


def speed(side: int, generations: int, run: Timed) -> float:
    """Billions of cells a second."""
    return side**2 * generations / run.seconds / 1e9


def tori(game: Game, folder: Path) -> None:
    table("Soup", "lifed, billions of cells a second", "QuickLife", "Ratio", "At best", "Aim")
    for side, generations, rule, aim in [
        (1024, 1000, "B3/S23", 11),
        (4096, 200, "B3/S23", 18),
        (4096, 200, "B36/S23", 5),
        (4096, 200, "B3678/S34678", 5),
    ]:
        torus, plane = save_soup(game, side, rule, folder)
        our_runs, their_runs = runs_in_turns(
            lambda: stepped(game, lambda: soup(game, side, rule), generations),
            lambda: peers.bgolly(plane, generations, "QuickLife"),
            rounds=9,
        )
        ours, theirs = our_runs[4], their_runs[4]
        agree(ours, peers.bgolly(torus, generations, "QuickLife", stride=1))
        speeds = (f"{speed(side, generations, run):.1f}" for run in (ours, theirs))
        row(
            f"{rule}, {side}² × {generations:,}",
            *speeds,
            f"{theirs.seconds / ours.seconds:.1f}×",
            f"{their_runs[0].seconds / our_runs[0].seconds:.1f}×",
            f"{aim}×",
        )


def letters(game: Game, folder: Path) -> None:
    """A rule is compiled in its first step, which is timed apart, on a small board."""
    side, generations, ratios = 2048, 200, []
    stepped(game, lambda: soup(game, 64, "B36/S23"), 1)  # load the kernel that shrinks a circuit
    table(
        f"Soup, {side}² × {generations}",
        "Compiling",
        "lifed, billions of cells a second",
        "QuickLife",
        "Ratio",
        "Aim",
    )
    for rule in WITH_LETTERS:
        compiling = stepped(game, lambda: soup(game, 64, rule), 1)
        torus, plane = save_soup(game, side, rule, folder)
        ours, theirs = in_turns(
            lambda: stepped(game, lambda: soup(game, side, rule), generations),
            lambda: peers.bgolly(plane, generations, "QuickLife"),
        )
        agree(ours, peers.bgolly(torus, generations, "QuickLife", stride=1))
        ratios.append(theirs.seconds / ours.seconds)
        speeds = (f"{speed(side, generations, run):.1f}" for run in (ours, theirs))
        row(f"`{rule}`", f"{compiling.seconds:.2f} s", *speeds, f"{ratios[-1]:.1f}×", "2×")
    row("geometric mean", "", "", "", f"{statistics.geometric_mean(ratios):.1f}×", "4×")


def large_boards(game: Game) -> None:
    def run(threads: int) -> Timed:
        with daemon("--threads", threads) as served, lifeclient.connect_blocking(served.url) as own:
            stepped(own, lambda: soup(own, 512), 49)  # load both kernels
            idle = memory_bytes(served.process.pid)
            soup(own, 16384)
            Path(f"/proc/{served.process.pid}/clear_refs").write_text("5")  # forget the peak so far
            timed = stepped(own, lambda: None, 240)
            peak = memory_bytes(served.process.pid, "VmHWM") - idle
        bits[threads] = max(bits[threads], 8 * peak / 16384**2)
        return timed

    bits = {1: 0.0, 2: 0.0}
    base, *runs = in_turns(
        lambda: stepped(game, lambda: soup(game, 4096), 200), lambda: run(1), lambda: run(2)
    )
    agree(*runs)
    table(
        "16,384² × 240",
        "Billions of cells a second",
        "Beside one thread at 4096²",
        "Peak bits a cell",
    )
    for threads, timed in enumerate(runs, 1):
        reached = speed(16384, 240, timed)
        row(
            f"{threads} thread{'s' * (threads > 1)}",
            f"{reached:.1f}",
            f"{reached / speed(4096, 200, base):.2f}×",
            f"{bits[threads]:.1f}",
        )


def sleeping(game: Game) -> None:
    def gun() -> None:
        game.new(rows=8192, cols=8192)
        game.place("gosper-glider-gun", at=(4096, 4096))

    busy, quiet = in_turns(
        lambda: stepped(game, lambda: soup(game, 8192), 1000), lambda: stepped(game, gun, 1000)
    )
    table("8192² × 1,000", "Soup", "One glider gun", "Ratio", "Aim")
    times = (f"{run.seconds * 1000:.0f} ms" for run in (busy, quiet))
    row("time", *times, f"{busy.seconds / quiet.seconds:.0f}×", "20×")


def plane(game: Game, folder: Path) -> None:
    table(
        "On the plane",
        "lifed",
        "Golly's HashLife",
        "lifelib",
        "lifed beside Golly",
        "lifed beside lifelib",
    )
    ratios = []
    for name, power in ON_THE_PLANE:
        is_soup = name == "soup"
        path = (
            save_soup(game, 1024, "B3/S23", folder)[1]
            if is_soup
            else next(GOLLY_PATTERNS.rglob(f"{name}.rle"))
        )
        game.new(edge="unbounded")  # each load starts an empty cache
        ours, golly, library = in_turns(
            lambda: stepped(game, lambda: game.load(data=path.read_bytes()), 2**power),
            lambda: peers.bgolly(path, 2**power, "HashLife"),
            lambda: peers.lifelib(path, 2**power) if peers.has_lifelib() else Timed(math.nan, 0),
        )
        agree(ours, golly, *[library] * peers.has_lifelib())
        ratios.append((golly.seconds / ours.seconds, library.seconds / ours.seconds))
        times = (f"{run.seconds:.3f} s" for run in (ours, golly, library))
        row(
            f"{'1024² ' * is_soup}{name} to 2^{power}",
            *times,
            *(f"{ratio:.1f}×" for ratio in ratios[-1]),
        )
    means = (
        math.exp(statistics.fmean(map(math.log, column))) for column in zip(*ratios, strict=True)
    )
    row("geometric mean", "", "", "", *(f"{mean:.2f}×" for mean in means))


def one_at_a_time(game: Game, folder: Path) -> None:
    """In this process: a request for each generation would measure the protocol."""
    from lifed.formats.reading import read_pattern
    from lifed.game.defaults import Defaults

    path = save_soup(game, 1024, "B3/S23", folder)[1]

    def play() -> Timed:
        board = Defaults(edge="unbounded").board().with_cells(read_pattern(path.read_bytes()).cells)
        start = time.perf_counter()
        for _ in range(1000):
            board = board.after(1)
            population = board.population
        return Timed(time.perf_counter() - start, population)

    ours, theirs = in_turns(play, lambda: peers.bgolly(path, 1000, "QuickLife", stride=1))
    agree(ours, theirs)
    table("1024² soup on the plane", "lifed", "QuickLife", "Ratio", "Aim")
    times = (f"{run.seconds:.3f} s" for run in (ours, theirs))
    row(
        "1,000 single generations, each counted",
        *times,
        f"{theirs.seconds / ours.seconds:.1f}×",
        "0.3×",
    )


def watched(game: Game, url: str) -> None:
    """A rule that never settles, so that both do the same work throughout."""
    watch = b'{"cmd":"watch","rows":40,"cols":80,"fps":30,"compress":true,"window":8}'
    generations, frame_rates = 50_000, []

    def playing() -> Timed:
        """How long it would take for as many generations as the bare step."""
        crowd = Crowd(url, 30, watch, ack_every=4)
        game.play()
        crowd.read_for(0.5)
        first, start = game.status().generation, time.perf_counter()
        frame_rates.append(crowd.read_for(2).frames / 30 / 2)
        last = game.stop()
        each = (time.perf_counter() - start) / (last.generation - first)
        crowd.close()
        return Timed(each * generations, last.population)

    soup(game, 1024, "B34/S34")
    game.speed("max")
    runs = in_turns(lambda: stepped(game, lambda: None, generations), playing)
    bare, kept = (generations / run.seconds for run in runs)
    table(
        "1024², generations a second",
        "Bare `step`",
        "At `max`, 30 viewers",
        "Kept",
        "Frames a second",
    )
    row(
        "B34/S34 soup",
        f"{bare:,.0f}",
        f"{kept:,.0f}",
        f"{kept / bare:.0%}",
        f"{statistics.median(frame_rates):.0f}",
    )


def main(parts: list[str]) -> None:
    with (
        daemon("--threads", 1) as served,
        lifeclient.connect_blocking(served.url) as game,
        scratch() as folder,
    ):
        for edge in ("wrap", "unbounded"):  # compile, or load from the cache
            game.new(edge=edge)
            game.random()
            game.step(100)
        stepped(game, lambda: soup(game, 1024), 100)  # in strips
        for name, part in {
            "tori": lambda: tori(game, folder),
            "letters": lambda: letters(game, folder),
            "large": lambda: large_boards(game),
            "sleeping": lambda: sleeping(game),
            "plane": lambda: plane(game, folder),
            "single": lambda: one_at_a_time(game, folder),
            "watched": lambda: watched(game, served.url),
        }.items():
            if name in parts or not parts:
                part()


if __name__ == "__main__":
    main(sys.argv[1:])
