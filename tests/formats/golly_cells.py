"""Where Golly has each cell of a file, and in which state, found without lifed."""

import subprocess

from tests.harness import PATIENCE, required


def converted(folder, text, algorithm, suffix, generations=0):
    """The file as Golly saves it, so many generations on. Rule files are sought in the folder."""
    source, target = folder / "source", folder / f"target{suffix}"
    source.write_text(text)
    options = ["-q", "-q", "-a", algorithm, "-s", f"{folder}/", "-m", str(generations), "-i", "1"]
    command = [required("bgolly"), *options, "-o", target, source]
    subprocess.run(command, check=True, capture_output=True, timeout=PATIENCE)
    return target.read_text()


def states_in_macrocell(text):
    """The state at each of Golly's (y, x), from a file whose lowest nodes are of level 1."""
    nodes, level = [{}], 1
    for line in text.splitlines():
        if not line[:1].isdigit():
            continue
        level, *quarters = map(int, line.split())
        half, cells = 2 ** (level - 1), {}
        for place, quarter in enumerate(quarters):
            inner = {(0, 0): quarter} if level == 1 and quarter else nodes[quarter]
            for (row, col), state in inner.items():
                cells[row + place // 2 * half, col + place % 2 * half] = state
        nodes.append(cells)
    half = 2 ** (level - 1)
    return {(row - half + 1, col - half): state for (row, col), state in nodes[-1].items()}


def states_of(contents):
    """The state at each (row, col) of a pattern's or a board's `Contents`."""
    return dict(zip(map(tuple, contents.cells.tolist()), contents.states.tolist(), strict=True))


def from_middle(states, shape):
    """With a bounded side counted from its middle, as Golly counts it."""
    rows, cols = shape[:2] if shape else (0, 0)
    return {(row - rows // 2, col - cols // 2): state for (row, col), state in states.items()}
