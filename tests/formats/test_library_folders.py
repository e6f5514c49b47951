"""A folder of one's own patterns, with subfolders."""

import gzip
import os

import pytest

from lifeclient import LifeError, connect_blocking
from lifed.formats.library import Library, scanning
from tests.harness import IS_WINDOWS, run


def row_of(cells, name="A row"):
    return f"#N {name}\n#O Anon\nx = {cells}, y = 1\n{cells}o!"


@pytest.fixture
def folder(tmp_path):
    root = tmp_path / "patterns"
    files = ["top", "Rows/twin", "Rows/Long/twin", "Rows/Long/only", "Rows/glider", ".git/hidden"]
    for cells, key in enumerate(files, 1):
        (root / key).parent.mkdir(parents=True, exist_ok=True)
        (root / f"{key}.rle").write_text(row_of(cells))
    return root


def own_keys(library):
    return [listing.key for listing in library.search("anon")]


def test_a_key_may_leave_out_its_folders_where_that_leaves_no_doubt(folder):
    library = Library(folder)
    sizes = {"top": 1, "Rows/twin": 2, "rows/long/TWIN": 3, "only": 4}
    assert {key: len(library.get(key).cells) for key in sizes} == sizes
    assert (library.get("glider").name, library.get("Rows/glider").name) == ("Glider", "A row")
    with pytest.raises(LifeError, match=r"2 patterns .*'Rows/twin', 'Rows/Long/twin'"):
        library.get("twin")


@pytest.mark.parametrize("key", ["../outside", "Rows/../top", "hidden", "Rows", "{}/outside"])
def test_a_name_never_becomes_a_path(folder, key):
    (folder.parent / "outside.rle").write_text(row_of(1))
    with pytest.raises(LifeError, match="there is no pattern named"):
        Library(folder).get(key.format(folder.parent))


@pytest.mark.skipif(IS_WINDOWS, reason="making a link needs a privilege")
def test_links_neither_loop_nor_lead_out_of_a_subfolder(folder):
    outside, rows = folder.parent / "outside.rle", folder / "Rows"
    outside.write_text(row_of(9))
    before = own_keys(Library(folder))
    links = {"loop": folder, "up": folder.parent, "out.rle": outside, "self.rle": rows / "self.rle"}
    for name, target in (links | {"in.rle": folder / "top.rle", "../mine.rle": outside}).items():
        (rows / name).symlink_to(target)
    library = Library(folder)
    assert set(own_keys(library)) == {*before, "Rows/in", "mine"}
    assert library.index().warnings == (
        "the library leaves out 'Rows/loop', which is a link to a folder, and 3 more",
    )


def test_files_that_come_and_go_are_noticed(folder):
    for path in (folder, *folder.rglob("*")):
        os.utime(path, (0, 1000))
    library = Library(folder)
    assert len(own_keys(library)) == 5
    (folder / "Rows/Long/new.rle.gz").write_bytes(gzip.compress(row_of(7, "Zipped").encode()))
    assert [listing.key for listing in library.search("zipped")] == ["Rows/Long/new"]
    (folder / "Rows/Long/twin.rle").unlink()
    assert len(library.get("twin").cells) == 2


def test_a_vast_folder_is_cut_short_with_a_warning(folder, monkeypatch):
    monkeypatch.setattr(scanning, "MOST_ENTRIES", 4)
    assert "only its first 4 files" in scanning.Scan(folder).warnings[0]


def test_browsing_and_placing_through_a_daemon(folder, start_daemon):
    url = start_daemon("--patterns", folder).url
    with connect_blocking(url) as game:
        top, rows = game.patterns(folder=""), game.patterns(folder="Rows")
        assert (top.folders, {each.folder for each in top.patterns}) == (("Rows",), {""})
        assert [each.key for each in rows.patterns] == ["Rows/glider", "Rows/twin"]
        assert (rows.folders, rows.total) == (("Rows/Long",), None)
        page = game.patterns("anon", folder="Rows", skip=1, limit=2)
        assert [each.key for each in page.patterns] == ["Rows/twin", "Rows/Long/only"]
        assert page.total == 4
        with pytest.raises(LifeError, match="no folder named"):
            game.patterns(folder="..")
        done = run("lifeclient", "--url", url, "place", "Rows/Long/twin", "--replace")
        assert "population 3" in done.stdout
        assert "#O Anon" in game.export("rle").text
        listed = run("lifeclient", "--url", url, "patterns", "--folder", "Rows", "--limit", "1")
        lines = listed.stdout.splitlines()
        assert [line.split()[0] for line in lines] == ["Rows/Long/", "Rows/glider", "1"]
