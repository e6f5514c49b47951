import os

import pytest

from lifed.base.errors import LifeError
from lifed.console.files import write_file


def test_a_failed_save_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    path = tmp_path / "board.txt"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", disk_full)
    with pytest.raises(LifeError, match="No space left"):
        write_file(path, b"new")
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_saving_keeps_a_link_and_a_private_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.touch(0o600)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (
        True,
        "new",
        0o600,
    )
