"""What one period shows of a still life, an oscillator or a spaceship, in LifeWiki's terms."""

from itertools import pairwise

import numpy as np
from msgspec.structs import replace

from lifed.analysis.census.objects import fates_under
from lifed.analysis.fingerprints import KEYED, Keys, contents_of, keys_of, offset_of, places_of
from lifed.analysis.neighbours import PLACE_IN_BLOCK
from lifed.analysis.stepping import Work
from lifed.base.geometry import Cell
from lifed.engine.board import Progress
from lifed.engine.cells import Contents, at_origin, bounds_of
from lifed.engine.rules.life_like import spelled
from lifed.engine.rules.rule import Rule
from lifed.engine.rules.two_state import COMPASS, TwoStateRule, images_of
from lifed.formats import apgcode
from lifed.protocol.messages import Identified

_LIVE = 256  # a *situation* is an arrangement of neighbours, plus this for a live cell
_SEEN_FROM = np.array(
    [-offset_of(PLACE_IN_BLOCK[way]) + offset_of((1, 1)) for way in COMPASS] + [0]
)


def with_traits(
    found: Identified, phases: list[Contents], rule: Rule, is_whole: bool, progress: Progress
) -> Work[Identified]:
    """The phases end with the first one again. They are *whole* unless a seam cuts them."""
    corner: Cell = tuple(phases[0].cells[0].tolist()) if len(phases[0].cells) else (0, 0)
    boxes = [bounds_of(cells - corner) for cells, _ in phases]
    if not all(box and KEYED.covers(box) for box in boxes):
        return found
    keys = [np.sort(keys_of(phase, corner)) for phase in phases]
    if len(phases) > 2:
        populations = [int(rule.live_among(states).sum()) for _, states in phases]
        found = replace(found, min_population=min(populations), max_population=max(populations))
        found = yield from _with_heat(found, keys, progress)
    if not is_whole or not rule.is_isotropic or rule.fills_space:
        return found
    if isinstance(rule, TwoStateRule):
        situations = yield from _situations(keys, rule, progress)
        if situations is None:
            return found  # the edge holds it together
        found = _with_rules(found, situations)
    if len(phases) > 2:
        found = replace(found, mod=_mod(keys))
    if rule.states > 2 or any(
        box and max(box.rows, box.cols) > apgcode.LONGEST_SIDE for box in boxes
    ):
        return found
    prefix = {"spaceship": "xq", "oscillator": "xp"}.get(found.kind)
    prefix = f"{prefix}{found.period}" if prefix else f"xs{len(keys[0])}"
    codes = []
    for cells, _ in phases[: found.mod or 1]:
        codes.append(apgcode.code_of(prefix, cells))
        yield progress
    return replace(found, apgcode=apgcode.best(codes))


def _with_heat(found: Identified, phases: list[Keys], progress: Progress) -> Work[Identified]:
    changes, rotor = 0, set()
    for before, after in pairwise(phases):
        changed = set(
            (np.setxor1d(before, after, assume_unique=True) // offset_of((0, 1))).tolist()
        )
        changes += len(changed)
        rotor |= changed
        yield progress
    stator = set((phases[0] // offset_of((0, 1))).tolist()) - rotor
    stays = 0 if found.kind == "spaceship" else len(stator)
    heat, volatility = changes / (len(phases) - 1), len(rotor) / (len(rotor) + stays)
    return replace(found, heat=heat, volatility=volatility, rotor=len(rotor), stator=stays)


def _mod(phases: list[Keys]) -> int:
    """After how many generations it first comes back, turned or flipped or as it was."""
    period = len(phases) - 1
    cells, states = contents_of(phases[0])
    images = {
        np.sort(keys_of(Contents(at_origin(cells[:, ::order] * (down, across)), states))).tobytes()
        for order in (1, -1)
        for down in (1, -1)
        for across in (1, -1)
    }
    for age in (period // parts for parts in (4, 2) if not period % parts):
        cells, states = contents_of(phases[age])
        if keys_of(Contents(at_origin(cells), states)).tobytes() in images:
            return age
    return period


def _situations(
    phases: list[Keys], rule: TwoStateRule, progress: Progress
) -> Work[dict[int, bool] | None]:
    """Each situation that arises, and whether its cell lives; None unless the plane agrees."""
    lives = fates_under(rule)
    arises = np.zeros(2 * _LIVE, np.bool_)
    for before, after in pairwise(phases):
        places, numbers = np.unique(before[:, None] + _SEEN_FROM, return_inverse=True)
        bits = np.tile(1 << np.arange(len(_SEEN_FROM)), len(before))
        situations = np.bincount(numbers.ravel(), bits).astype(np.int64)
        if not np.array_equal(places_of(places[lives[situations]]), places_of(after)):
            return None
        arises[situations] = True
        yield progress
    return {0: False} | {each: bool(lives[each]) for each in np.flatnonzero(arises).tolist()}


def _with_rules(found: Identified, situations: dict[int, bool]) -> Identified:
    """The least and the greatest isotropic rule under which it runs the same."""
    needed: dict[tuple[bool, bool], set[int]] = {}
    for situation, lives in situations.items():
        needed.setdefault((situation >= _LIVE, lives), set()).update(images_of(situation % _LIVE))
    least = [frozenset(needed.get((is_live, True), ())) for is_live in (False, True)]
    most = [
        frozenset(range(_LIVE)).difference(needed.get((is_live, False), ()))
        for is_live in (False, True)
    ]
    min_rule, max_rule = (
        f"B{spelled(born, '')}/S{spelled(stays, '')}" for born, stays in (least, most)
    )
    return replace(found, min_rule=min_rule, max_rule=max_rule)
