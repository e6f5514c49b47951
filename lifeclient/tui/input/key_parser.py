"""From a terminal's bytes to keys. It has no I/O and no clock.

Letters are commands, so no byte of an escape sequence may come out as a character, however the
sequence is cut up on its way. A lone ESC is reported as Escape after a short pause, but it is not
forgotten: what comes next may still prove to be the rest of a sequence.
"""

import codecs
from enum import Enum, auto

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from lifeclient.tui.input import sequences
from lifeclient.tui.input.sequences import ESCAPE, PASTE_END, PASTE_START, STRING_STARTS, ignored

PAUSE_SECONDS = 0.1  # a silence after which ESC is the Escape key
ALT_SECONDS = 0.25  # after an ESC that ended nothing, a character so soon was sent with Alt
_DOUBT_SECONDS = 1  # so soon after Escape, an opener waits as long again for the rest
_ABANDON_SECONDS = 5  # a silence after which an unfinished sequence is given up

_OPENERS = b"[O]PX^_()\\"  # after ESC; most of them are keys as well
_INTERRUPT, _BELL = b"\x03", b"\x07"
_EIGHT_BIT_OPENERS = (0x8F, 0x90, 0x9B, 0x9D, 0x9E, 0x9F)  # each is ESC and the byte 64 lower
_UNDECODED = range(0xDC80, 0xDD00)  # where Python keeps bytes that are not text


class _State(Enum):
    """What the bytes so far have begun."""

    TEXT = auto()
    ESCAPE = auto()  # ESC, not yet reported
    AFTER_ESCAPE = auto()  # ESC, reported as Escape
    DOUBT = auto()  # then an opener, which is a key if nothing follows it
    SEQUENCE = auto()
    STRING = auto()  # a sequence that runs until a terminator
    PASTE = auto()


class KeyParser:
    """Holds whatever is unfinished between one read and the next. Times are in seconds."""

    def __init__(self, encoding: str = "utf-8") -> None:
        self._encoding = encoding
        self._decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self._state = _State.TEXT
        self._held = bytearray()  # the sequence, or the pasted bytes
        self._last_byte_at = 0.0
        self._doubt_until = 0.0
        self._keys: list[KeyPress] = []

    @property
    def is_in_doubt(self) -> bool:
        """Whether a later `pause` will give a key, even if no more bytes come."""
        return self._state is _State.DOUBT

    def feed(self, data: bytes, now: float) -> list[KeyPress]:
        """The keys that these bytes complete."""
        if not data:
            return []
        if now - self._last_byte_at > _ABANDON_SECONDS:
            self._abandon(data)
        position = 0
        while position < len(data):
            if self._state is _State.PASTE:
                data, position = self._take_paste(data[position:]), 0
            else:
                self._take(data[position : position + 1], now)
                position += 1
        self._last_byte_at = now
        return self._taken_keys()

    def pause(self, now: float) -> list[KeyPress]:
        """The keys that follow from nothing having come for `PAUSE_SECONDS`."""
        if self._state is _State.ESCAPE:
            self._keys.append(KeyPress(Keys.Escape, ""))
            self._state = _State.AFTER_ESCAPE
        elif self._state is _State.DOUBT and now >= self._doubt_until:
            self._take_text(bytes(self._held[1:]))
        elif self._state is _State.STRING:
            self._keys.append(ignored("Skipping an unfinished escape sequence: Escape ends it"))
        return self._taken_keys()

    def _taken_keys(self) -> list[KeyPress]:
        keys, self._keys = self._keys, []
        return keys

    def _abandon(self, data: bytes) -> None:
        """Only Ctrl-C gives up a paste, since the rest of it would be many keys."""
        gives_up_paste = self._state is _State.PASTE and data == _INTERRUPT
        if gives_up_paste or self._state in (_State.SEQUENCE, _State.STRING):
            self._state = _State.TEXT

    def _take(self, byte: bytes, now: float) -> None:
        match self._state:
            case _State.AFTER_ESCAPE if byte in _OPENERS:
                is_soon = now - self._last_byte_at < _DOUBT_SECONDS
                self._doubt_until = now + _DOUBT_SECONDS if is_soon else now
                self._held += byte
                self._state = _State.DOUBT if byte != b"\\" else _State.TEXT  # it ends a string
            case _State.TEXT | _State.AFTER_ESCAPE:
                self._take_text(byte)
            case _State.ESCAPE if byte == ESCAPE:
                self._keys.append(KeyPress(Keys.Escape, ""))
            case _State.ESCAPE:
                self._extend(byte)
            case _State.DOUBT if byte < b" " or bytes(self._held[1:] + byte) in (b"]]", b"__"):
                self._take_text(bytes(self._held[1:]) + byte)  # no sequence goes on like this
            case _State.DOUBT | _State.STRING if self._held[:2] in STRING_STARTS:
                self._take_string(byte)
            case _:
                self._take_sequence(byte)

    def _take_text(self, data: bytes) -> None:
        self._state = _State.TEXT
        for char in self._decoder.decode(data):
            is_undecoded = ord(char) in _UNDECODED
            code = ord(char) & 0xFF if is_undecoded else ord(char)
            if char == "\x1b":
                self._state, self._held = _State.ESCAPE, bytearray(ESCAPE)
            elif code in _EIGHT_BIT_OPENERS:
                self._held = bytearray(ESCAPE)
                self._extend(bytes([code - 64]))
            elif is_undecoded:
                self._keys.append(ignored(f"Ignored a byte that is not {self._encoding} text"))
            else:
                key = ANSI_SEQUENCES.get(char)
                self._keys.append(KeyPress(key if isinstance(key, Keys) else char, char))

    def _take_sequence(self, byte: bytes) -> None:
        is_far_mouse = byte == b"\0" and self._held.startswith(sequences.OLD_MOUSE_START)
        if byte < b" " and not is_far_mouse:
            self._take_text(byte)  # a control key cuts a sequence short
        else:
            self._extend(byte)

    def _extend(self, byte: bytes) -> None:
        self._held += byte
        sequence = bytes(self._held)
        if sequence == PASTE_START:
            self._state, self._held = _State.PASTE, bytearray()
        elif sequence in STRING_STARTS:
            self._state = _State.STRING
        elif sequences.is_finished(sequence):
            self._state = _State.TEXT
            self._keys.append(sequences.key_of(sequence))
        else:
            self._state = _State.SEQUENCE

    def _take_string(self, byte: bytes) -> None:
        """The usual terminator, ESC and a backslash, is read as a sequence of its own."""
        if byte in (ESCAPE, _INTERRUPT):
            self._take_text(byte)
        elif byte == _BELL and self._held == b"\x1b]":
            self._state = _State.TEXT
        else:
            self._state = _State.STRING

    def _take_paste(self, data: bytes) -> bytes:
        """Returns what comes after the paste."""
        searched = max(0, len(self._held) - len(PASTE_END))
        self._held += data
        end = self._held.find(PASTE_END, searched)
        if end < 0:
            return b""
        pasted, rest = self._held[:end], self._held[end + len(PASTE_END) :]
        self._keys.append(KeyPress(Keys.BracketedPaste, pasted.decode(self._encoding, "replace")))
        self._state, self._held = _State.TEXT, bytearray()
        return bytes(rest)
