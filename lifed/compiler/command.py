"""`lifed compile`: every kernel, now."""

from pathlib import Path

from lifed.base.errors import LifeError
from lifed.compiler.rehearsals import REHEARSALS
from lifed.console.arguments import Exit, Parser
from lifed.engine.kernels import shelf


def run_compile(words: list[str]) -> int:
    Parser(
        prog="lifed compile",
        description="Compile all the kernels for this processor, in a minute or two. "
        "Otherwise the first daemon does that in the background.",
    ).parse_args(words)
    print(f"the kernels are in {compile_all().parent}")
    return Exit.DONE


def is_complete() -> bool:
    return any(shelf.copies_of(shelf.completion_name()))


def compile_all() -> Path:
    """It gives the file that says that they are complete."""
    for rehearse in REHEARSALS.values():
        rehearse()
    name = shelf.completion_name()
    if not is_complete() and (file := shelf.place_for(name)):
        shelf.save(file, b"")
    if not (file := next(shelf.copies_of(name), None)):
        raise LifeError("storage", "no folder can keep the kernels: name one in NUMBA_CACHE_DIR")
    return file
