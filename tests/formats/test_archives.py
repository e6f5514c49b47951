import gzip
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lifed.base.errors import LifeError
from lifed.formats.reading import read_pattern
from tests.formats.test_files import listed
from tests.oracle import GLIDER

RLE = b"x = 3, y = 3\nbo$2bo$3o!"
README = b"Dear reader,\nthis is a glider.\n"


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, method, 1)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        zipped({"glider.rle": RLE}, zipfile.ZIP_STORED),
        zipped({"ships/": b"", "ships/a.rle": RLE, "__MACOSX/._a.rle": b"\0", ".DS_Store": b"\0"}),
        zipped({"glider.rle.gz": gzip.compress(RLE)}),
        gzip.compress(zipped({"glider.rle": RLE})),
    ],
    ids=["stored", "from a Mac", "gzip inside", "gzip outside"],
)
def test_a_zip_of_one_pattern_opens(content):
    assert (listed(content), read_pattern(content).warnings) == (GLIDER, ())


def test_files_beside_the_pattern_are_named():
    content = zipped({"README": README, "empty": b"", "glider.rle": RLE})
    [warning] = read_pattern(content).warnings
    assert listed(content) == GLIDER
    assert "only 'glider.rle'" in warning and "'README'" in warning


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.rle": RLE, "b.txt": b"1 2"}, "holds 2 files: 'a.rle', 'b.txt'"),
        ({"a.rle": RLE, "b.rle": b"x = 1, y = 1, rule = /2/3\nA!"}, "holds 2 files"),
        ({"README": README, "logo.png": b"\0"}, "holds 2 files: 'README', 'logo.png'"),
        ({}, "holds 0 files"),
        ({"a.txt": b"1 2\n3 x"}, "'a.txt' in the zip: line 2"),
        ({"inner.zip": zipped({"a.rle": RLE})}, "'inner.zip' in the zip"),
        (dict.fromkeys(map(str, range(1001)), b""), "limit of 1,000 files"),
        (dict.fromkeys("abc", bytes(2**24)), "32 MiB"),
        (dict.fromkeys("abc", gzip.compress(bytes(2**24), 1)), "32 MiB"),
    ],
)
def test_another_zip_is_refused_with_its_cause(files, cause):
    with pytest.raises(LifeError, match=cause):
        read_pattern(zipped(files))


def test_a_method_that_cannot_be_bounded_is_refused():
    with pytest.raises(LifeError, match="unpack it first"):
        read_pattern(zipped({"a.rle": RLE}, zipfile.ZIP_BZIP2))


@given(st.lists(st.tuples(st.integers(4, 200), st.integers(0, 255)), max_size=4))
@settings(max_examples=500)
def test_a_damaged_zip_is_its_pattern_or_a_refusal(changes):
    data = bytearray(zipped({"glider.rle": RLE}))
    for place, byte in changes:
        data[place % len(data)] = byte
    try:
        assert listed(bytes(data)) in (GLIDER, set())
    except LifeError as error:
        assert error.code in ("bad_pattern", "too_big", "unsupported")
