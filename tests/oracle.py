"""Life as a set of cells: slow, plain, and independent of the engines."""

import random
from collections import Counter

AROUND = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


def picture(text):
    """The cells of rows of X and dots, separated by white space."""
    rows = text.split() if isinstance(text, str) else text
    return {
        (row, col) for row, line in enumerate(rows) for col, char in enumerate(line) if char == "X"
    }


U_SHAPE = picture("X.....X " * 5 + "XXXXXXX")
GLIDER = picture(".X. ..X XXX")
R_PENTOMINO = picture(".XX XX. .X.")


def moved(cells, down, across):
    return {(row + down, col + across) for row, col in cells}


def at_origin(cells):
    if not cells:
        return set()
    return moved(cells, -min(row for row, _ in cells), -min(col for _, col in cells))


def soup(rows, cols, seed, density=0.4):
    chance = random.Random(seed)
    return {(row, col) for row in range(rows) for col in range(cols) if chance.random() < density}


def step(cells, generations=1, rows=None, cols=None, edge="unbounded", born=(3,), stays=(2, 3)):
    rim = 1 if edge == "infertile" else 0
    for _ in range(generations):
        near = [(row + down, col + across) for row, col in cells for down, across in AROUND]
        counts = Counter(
            ((row % rows, col % cols) for row, col in near) if edge == "wrap" else near
        )
        everywhere = soup(rows, cols, 0, density=1) if 0 in born else counts.keys() | cells
        cells = {
            (row, col)
            for row, col in everywhere
            if counts[row, col] in (stays if (row, col) in cells else born)
            and (edge == "unbounded" or (rim <= row < rows - rim and rim <= col < cols - rim))
        }
    return cells


def cells_of(board):
    return set(map(tuple, board.cells().tolist()))
