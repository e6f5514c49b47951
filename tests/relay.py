"""A slow link on loopback."""

import socket
import threading
import time
from contextlib import suppress

_BUFFER_BYTES = 16_384  # kept small, so that the sender feels the link's speed


class Relay:
    """Carries one connection to a port, at so many bytes a second each way."""

    def __init__(self, port, rate):
        self._rate = rate
        self._is_cut = False
        self.carried = 0  # bytes
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._far = socket.socket()
        self._sockets = [self._listener, self._far]
        for link in self._sockets:
            link.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, _BUFFER_BYTES)
        self._far.connect(("127.0.0.1", port))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for link in self._sockets:
            with suppress(OSError):
                link.shutdown(socket.SHUT_RDWR)
            link.close()

    def cut(self):
        """Nothing more is carried and neither end is told, as when a cable is pulled."""
        self._is_cut = True

    def _accept(self):
        with suppress(OSError):
            near, _ = self._listener.accept()
            self._sockets.append(near)
            threading.Thread(target=self._carry, args=(near, self._far), daemon=True).start()
            self._carry(self._far, near)

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(_BUFFER_BYTES):
                if self._is_cut:
                    return
                target.sendall(data)
                self.carried += len(data)
                time.sleep(len(data) / self._rate)
        with suppress(OSError):
            target.shutdown(socket.SHUT_WR)
