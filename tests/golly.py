"""Golly's command line, as an outside oracle."""

import re
import subprocess

from tests.harness import PATIENCE, required


def bgolly(folder, text, generations, suffix=".rle"):
    """Golly's RLE of a file, so many generations on."""
    source, target = folder / f"source{suffix}", folder / "target.rle"
    source.write_text(text)
    engine = "HashLife" if suffix == ".mc" else "QuickLife"
    options = ["-q", "-q", "-a", engine, "-m", str(generations), "-o", target, source]
    subprocess.run(
        [required("bgolly"), *options], check=True, capture_output=True, timeout=PATIENCE
    )
    return target.read_text()


def plain_rle(cells, rows, cols, rule):
    body = "$\n".join(
        "".join("o" if (row, col) in cells else "b" for col in range(cols)) for row in range(rows)
    )
    return f"x = {cols}, y = {rows}, rule = {rule}\n{body}!\n"


def read_rle(text):
    """The rule and cells of what Golly wrote, read without lifed."""
    rule, body = re.search(r"rule = (\S+)\n(.*)!", text, re.DOTALL).groups()
    rows = re.sub(r"(\d+)(.)", lambda run: run[2] * int(run[1]), body.replace("\n", "")).split("$")
    return rule, {
        (row, col) for row, line in enumerate(rows) for col, char in enumerate(line) if char == "o"
    }
