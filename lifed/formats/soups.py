"""The soups of apgsearch and Catagolue, each of which is known by a seed and a symmetry.

The 256 bits of the seed's SHA-256 digest are cells, in reading order. A larger symmetric soup has
those 16 × 16 cells at its lower right, and images of them in its other quarters.
"""

import hashlib
import re
from collections.abc import Sequence
from types import MappingProxyType

import numpy as np

from lifed.base.errors import LifeError
from lifed.base.text import quoted
from lifed.engine.cells import Bitmap, as_cells
from lifed.formats.pattern import Pattern

ASYMMETRIC = "C1"
_SIDE = 16
_STRIPS = MappingProxyType({"8x32": 8, "4x64": 4, "2x128": 2, "1x256": 1})  # their rows
# The rows and columns of the soups that have images. With 31, two halves share the middle line.
_SIZES = MappingProxyType(
    {
        "C2_1": (31, 31),
        "C2_2": (31, 32),
        "C2_4": (32, 32),
        "C4_1": (31, 31),
        "C4_4": (32, 32),
        "D2_+1": (31, 16),
        "D2_+2": (32, 16),
        "D4_+1": (31, 31),
        "D4_+2": (31, 32),
        "D4_+4": (32, 32),
        "D4_x1": (31, 31),
        "D4_x4": (32, 32),
        "D8_1": (31, 31),
        "D8_4": (32, 32),
    }
)
SYMMETRIES = (ASYMMETRIC, *sorted([*_SIZES, "D2_x"]), *_STRIPS)
_UNTURNED_PREFIX = "l_"  # apgsearch transposes the C2_2 soup of every other seed
_SEED = re.compile(r"[!-.0-~]{1,200}")


def soup_named(name: str) -> Pattern:
    """The soup of a name such as `shared_12`, or with a symmetry, `D2_+1/shared_12`."""
    symmetry, slash, seed = name.rpartition("/")
    check_seed(seed)
    (bitmap,) = soup_bitmaps([seed], symmetry if slash else ASYMMETRIC)
    return Pattern(as_cells(np.argwhere(bitmap)), name=name)


def soup_name(seed: str, symmetry: str) -> str:
    """What `soup_named` takes."""
    return seed if symmetry == ASYMMETRIC else f"{symmetry}/{seed}"


def check_seed(seed: str) -> None:
    if not _SEED.fullmatch(seed):
        wanted = "1 to 200 printable ASCII characters, with no space or /"
        raise LifeError("bad_request", f"{quoted(seed)} cannot name a soup: use {wanted}")


def soup_bitmaps(seeds: Sequence[str], symmetry: str) -> Bitmap:
    """A bitmap for each seed, all of one size."""
    if symmetry not in SYMMETRIES:
        known = ", ".join(SYMMETRIES)
        raise LifeError("bad_request", f"{quoted(symmetry)} is not a symmetry: choose from {known}")
    digests = b"".join(hashlib.sha256(seed.encode()).digest() for seed in seeds)
    bits = np.unpackbits(np.frombuffer(digests, np.uint8)).view(np.bool_)
    rows = _STRIPS.get(symmetry, _SIDE)
    soups = bits.reshape(len(seeds), rows, _SIDE**2 // rows)
    if symmetry == "D2_x":
        return _upper_half_mirrored(soups)
    if symmetry == "C2_2":
        unturned = np.array([seed.startswith(_UNTURNED_PREFIX) for seed in seeds], np.bool_)
        soups = np.where(unturned[:, None, None], soups, soups.mT)
    return _with_images(soups, symmetry) if symmetry in _SIZES else soups


def _upper_half_mirrored(squares: Bitmap) -> Bitmap:
    """Each square's cells on and above its diagonal, and their reflection in it."""
    upper = np.triu(squares)
    return upper | upper.mT


def _with_images(squares: Bitmap, symmetry: str) -> Bitmap:
    """The `corner` fills the lower right and upper left, and `beside` the other two quarters."""
    corner = beside = squares
    if symmetry.startswith("C2"):
        beside = np.zeros_like(squares)
    elif symmetry.startswith("C4"):
        beside = squares.mT
    elif symmetry.startswith("D4_x"):
        corner, beside = _upper_half_mirrored(squares), _upper_half_mirrored(squares.mT)
    elif symmetry.startswith("D8"):
        corner = beside = _upper_half_mirrored(squares)
    soups = np.zeros((len(squares), *_SIZES[symmetry]), np.bool_)
    soups[:, -_SIDE:, -_SIDE:] = corner
    soups[:, :_SIDE, -_SIDE:] |= beside[:, ::-1]
    if symmetry.startswith("D2"):
        return soups
    return soups | soups[:, ::-1, ::-1]
