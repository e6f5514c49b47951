"""Where an escape sequence ends, and which key it is. The shapes are those of ECMA-48."""

import re

from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

ESCAPE = b"\x1b"
PASTE_START, PASTE_END = b"\x1b[200~", b"\x1b[201~"
STRING_STARTS = (b"\x1b]", b"\x1bP", b"\x1bX", b"\x1b^", b"\x1b_")  # OSC, DCS, SOS, PM and APC
OLD_MOUSE_START = b"\x1b[M"

_UNFINISHED = re.compile(
    rb"""\x1b(
        \[ (?![0-9]+\$\Z) [ -?]*   # CSI; but rxvt ends its shifted keys with a dollar
      | \[\[                       # a function key of the Linux console
      | \[M .{0,2}                 # an X10 mouse report, whose three bytes may be any
      | [NO] [0-9;]*               # SS2 and SS3
      | [ -/]+                     # intermediate bytes
      | [\xc2-\xdf] | [\xe0-\xef].? | [\xf0-\xf4].{0,2}  # Alt and a character of UTF-8
    )""",
    re.VERBOSE | re.DOTALL,
)
_SGR_MOUSE = re.compile(rb"\x1b\[<[0-9]{1,3}(;[1-9][0-9]{0,4}){2}[Mm]")
_URXVT_MOUSE = re.compile(rb"\x1b\[([0-9]{1,3});([0-9]{1,5});([0-9]{1,5})M")
_OLD_MOUSE_OFFSET = 32
_BUTTON_BITS, _MOTION_OR_WHEEL = 0b11, 0b1100000


def is_finished(sequence: bytes) -> bool:
    """Whether a sequence of two or more bytes, other than a string, has its last byte."""
    return not _UNFINISHED.fullmatch(sequence)


def ignored(reason: str) -> KeyPress:
    """A key that does nothing but tell the person why."""
    return KeyPress(Keys.Ignore, reason)


def key_of(sequence: bytes) -> KeyPress:
    """The one key that a finished sequence stands for. It is never a character."""
    if _SGR_MOUSE.fullmatch(sequence):
        return KeyPress(Keys.Vt100MouseEvent, sequence.decode())
    if sequence.startswith(OLD_MOUSE_START):
        code, column, line = (byte - _OLD_MOUSE_OFFSET for byte in sequence[-3:])
        return _old_mouse_report(code, column, line)
    if match := _URXVT_MOUSE.fullmatch(sequence):
        code, column, line = map(int, match.groups())
        return _old_mouse_report(code - _OLD_MOUSE_OFFSET, column, line)
    key = ANSI_SEQUENCES.get(sequence.decode("latin-1"))
    if isinstance(key, Keys) and key is not Keys.Ignore:
        return KeyPress(key, "")  # a prompt would insert the data of a key that it does not know
    return ignored("Ignored a key that means nothing here")


def _old_mouse_report(code: int, column: int, line: int) -> KeyPress:
    """The report in SGR's form, the only one in which prompt_toolkit knows Ctrl and Alt."""
    if code < 0 or column < 1 or line < 1:
        return ignored("This terminal cannot report the mouse so far out")
    is_release = code & (_BUTTON_BITS | _MOTION_OR_WHEEL) == _BUTTON_BITS
    if is_release:
        return KeyPress(Keys.Vt100MouseEvent, f"\x1b[<{code & ~_BUTTON_BITS};{column};{line}m")
    return KeyPress(Keys.Vt100MouseEvent, f"\x1b[<{code};{column};{line}M")
