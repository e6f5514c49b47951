"""No byte of an escape sequence comes out as a character, however it is cut up and delayed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from prompt_toolkit.input.vt100_parser import Vt100Parser
from prompt_toolkit.keys import Keys

from lifeclient.tui.input.key_parser import PAUSE_SECONDS, KeyParser
from lifeclient.tui.input.keyboard import reparsed

# Each sequence, from xterm's "Control Sequences" and its kin, and the key that it is, if any.
SEQUENCES = [
    (b"\x1b[C", "right"),
    (b"\x1bOC", "right"),
    (b"\x1b[1;2A", "s-up"),
    (b"\x1b[3~", "delete"),
    (b"\x1bOS", "f4"),
    (b"\x1b[[C", "f3"),
    (b"\x1b[1;10C", None),
    (b"\x1b[1;3C", None),
    (b"\x1b[1;3S", None),
    (b"\x1b[13;2u", None),
    (b"\x1b[99:67;2u", None),
    (b"\x1b[23$", None),
    (b"\x1b[?2026;2$y", None),
    (b"\x1b[?62;1;2c", None),
    (b"\x1b[12;3R", None),
    (b"\x1b[I", None),
    (b"\x1bO2S", None),
    (b"\x1bOq", None),
    (b"\x1b(B", None),
    (b"\x1b]11;rgb:1c1c/2c2c/3c3c\x07", None),
    (b"\x1b]lcaf\xc3\xa9 \xe2\x9c\x93 c\x1b\\", None),
    (b"\x1bP>|XTerm(390)\x1b\\", None),
    (b"\x1b_Gi=1;OK\x1b\\", None),
    (b"\x9b1;10C", None),
    (b"\xc2\x9bC", "right"),
    (b"\x1b[<1;2M", None),
    (b"\x1b[;;M", None),
    (b"\x1b[M \0c", None),
    (b"\x1b[<16;3;4M", "mouse 16;3;4M"),
    (b"\x1b[48;3;4M", "mouse 16;3;4M"),
    (b"\x1b[M0cq", "mouse 16;67;81M"),
    (b"\x1b[M#cq", "mouse 0;67;81m"),
    (b"\x1b[M \xc3\xa9", "mouse 0;163;137M"),
    (b"\x1b[M`\xffc", "mouse 64;223;67M"),
    (b"\x1b[200~c\x1b[Cq\x1b[201~", "paste c\x1b[Cq"),
    (b"\x1b[200~#C caf\xe9\x1b[201~", "paste #C caf\ufffd"),
]


def name_of(press):
    if press.key is Keys.Vt100MouseEvent:
        return f"mouse {press.data[3:]}"
    if press.key is Keys.BracketedPaste:
        return f"paste {press.data}"
    return getattr(press.key, "value", press.key)


def keys(*pieces, delay=0.0):
    """The keys for pieces that come `delay` apart, with pauses as the application tells them."""
    parser, presses, now = KeyParser(), [], 100.0
    for piece, silence in zip(pieces, [*[delay] * (len(pieces) - 1), 2], strict=True):
        presses += parser.feed(piece, now)
        for count in range(1, int(silence / PAUSE_SECONDS) + 1):
            presses += parser.pause(now + count * PAUSE_SECONDS)
        now += silence
    return [name_of(press) for press in presses if press.key is not Keys.Ignore]


def without_escape(names):
    return [name for name in names if name != "escape"]


def bytes_of(data):
    return [bytes([byte]) for byte in data]


@pytest.mark.parametrize(("sequence", "key"), SEQUENCES)
def test_a_sequence_is_one_key_or_none_wherever_it_is_cut(sequence, key):
    expected = [key, "z"] if key else ["z"]
    assert keys(sequence + b"z") == expected
    assert keys(*bytes_of(sequence + b"z"), delay=0.04) == expected
    assert without_escape(keys(*bytes_of(sequence + b"z"), delay=0.9)) == expected
    for cut in range(1, len(sequence)):
        for delay in (0.15, 0.5, 4):
            found = keys(sequence[:cut], sequence[cut:] + b"z", delay=delay)
            assert without_escape(found) == expected, (cut, delay)


ANY_SEQUENCE = st.from_regex(
    rb"\x1b(\[[0-?]{2,9}[ -#]?[@-}]|O[0-9]?[@-~]|\[M[ -\xff]{3}"
    rb"|\][0-9][ -\xff]*\x07|[PX^_][0-Z][ -\xff]*\x1b\\)",
    fullmatch=True,
)


@given(
    st.lists(ANY_SEQUENCE, min_size=1, max_size=4), st.sets(st.integers(1, 60)), st.floats(0, 0.9)
)
def test_only_the_typed_characters_come_out_of_any_stream(sequences, cuts, delay):
    stream = "é".encode().join(sequences)
    edges = [0, *sorted(cut for cut in cuts if cut < len(stream))]
    pieces = [stream[start:end] for start, end in zip(edges, [*edges[1:], None], strict=True)]
    characters = [name for name in keys(*pieces, delay=delay) if len(name) == 1]
    assert characters == ["é"] * (len(sequences) - 1)


@pytest.mark.parametrize("character", ["c", "C", "1", "\r", "é", "✓"])
def test_alt_and_a_character_is_no_key(character):
    assert keys(*bytes_of(f"\x1b{character}z".encode()), delay=0.09) == ["z"]


def test_escape_is_reported_at_the_first_pause():
    parser = KeyParser()
    assert parser.feed(b"\x1b", 1) == []
    assert [press.key for press in parser.pause(1.1)] == [Keys.Escape]
    assert PAUSE_SECONDS <= 0.1


@pytest.mark.parametrize(
    ("pieces", "delay", "expected"),
    [
        ([b"\x1b", b"c"], 0.3, ["escape", "c"]),
        ([b"\x1b", b"P"], 0.3, ["escape", "P"]),
        ([b"\x1b", b"]", b"]", b"c"], 0.3, ["escape", "]", "]", "c"]),
        ([b"\x1b", b"O", b"A"], 1.5, ["escape", "O", "A"]),
        ([b"\x1b\x1b"], 0, ["escape", "escape"]),
        ([b"\x1b[1;\x03"], 0, ["c-c"]),
        ([b"\x1bPq", b"\x1b", b"c"], 0.3, ["escape", "c"]),
        ([b"\x1b]", b"c"], 6, ["c"]),
        ([b"\x1b[200~q", b"c", b"\x03"], 6, ["c-c"]),
        ([b"\xe9", b"\x1b[C"], 0, ["right"]),
    ],
)
def test_typed_keys_get_through_and_nothing_unfinished_traps_them(pieces, delay, expected):
    assert keys(*pieces, delay=delay) == expected


def test_what_prompt_toolkit_took_apart_on_windows_is_put_together_again():
    taken_apart = []
    theirs = Vt100Parser(taken_apart.append)
    for piece in ("\x1b", "[C\x1b[1;10C\x1b[1;3C\x1b[200~c\ud83d\ude00\x1b[201~é"):
        theirs.feed_and_flush(piece)
    assert "C" in [press.key for press in taken_apart]
    presses = [press for press in reparsed(taken_apart, KeyParser(), 1) if press.key != Keys.Ignore]
    assert list(map(name_of, presses)) == ["right", "paste c\U0001f600", "é"]
