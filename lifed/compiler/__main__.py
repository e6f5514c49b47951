"""A daemon's compiler process. Its input has one order, or none for all the kernels, and then stays
open for as long as the daemon lives.
"""

import os
import pickle
import signal
import sys
import threading
from typing import BinaryIO


def _end_with(orders: BinaryIO) -> None:
    orders.read()
    os._exit(1)


def _main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the daemon
    # On Windows, a library cannot be loaded while a thread is reading the standard input.
    orders = os.fdopen(os.dup(0), "rb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    niceness, order = pickle.load(orders)
    if sys.platform != "win32":
        os.nice(niceness)  # before any other thread, since on Linux each has its own
    threading.Thread(target=_end_with, args=[orders], daemon=True).start()
    if order:
        from lifed.engine.kernels.jit import compile_order

        compile_order(order)
    else:
        from lifed.base.compiling import Compiler
        from lifed.compiler.command import compile_all

        Compiler.current.is_warming_itself = True
        compile_all()
    os._exit(0)


_main()
