"""Gzip and zip. Both are untrusted, so nothing is inflated past the file limit."""

import gzip
import io
import zipfile
import zlib
from pathlib import PurePosixPath

from lifed.base.errors import LifeError
from lifed.base.limits import MAX_TEXT_BYTES
from lifed.base.text import quoted
from lifed.console.files import GZIP_MARK

_MOST_MEMBERS = 1000
_ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")  # the second begins an empty one
_DIRECTORY_ENTRY = b"PK\x01\x02"
_ENCRYPTED = 1  # a bit of a member's flags
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)


def inflated(data: bytes) -> bytes:
    """The content of gzip data. Any other data is returned as it is."""
    if not data.startswith(GZIP_MARK):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_TEXT_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise LifeError("bad_pattern", "the gzip data is damaged or cut short") from None
    _check_size(len(content))
    return content


def is_zip(data: bytes) -> bool:
    return data.startswith(_ZIP_MARKS)


def files_in(data: bytes) -> list[tuple[str, bytes]]:
    """The name and content of each file in a zip, less the hidden ones that systems add."""
    # Opening a zip lists all its entries, whatever number it declares, so they are counted first.
    if data.count(_DIRECTORY_ENTRY) > _MOST_MEMBERS:
        raise LifeError("too_big", f"the zip is over the limit of {_MOST_MEMBERS:,} files")
    files, size = [], 0
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = list(filter(_is_visible_file, archive.infolist()))
            _check_size(sum(member.file_size for member in members))
            for member in members:
                content = inflated(_content(archive, member))
                size += len(content)
                _check_size(size)
                files.append((member.filename, content))
    except _DAMAGE:
        raise LifeError("bad_pattern", "the zip is damaged or cut short") from None
    return files


def _is_visible_file(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename).name
    return not member.filename.endswith("/") and not name.startswith(".")


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    name = quoted(member.filename)
    if member.flag_bits & _ENCRYPTED:
        raise LifeError("unsupported", f"{name} in the zip needs a password: unpack it first")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile cannot stop the other methods at a given size.
        raise LifeError("unsupported", f"{name} in the zip is not deflated: unpack it first")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _check_size(size: int) -> None:
    if size > MAX_TEXT_BYTES:
        raise LifeError("too_big", f"it inflates past the file limit of {MAX_TEXT_BYTES >> 20} MiB")
