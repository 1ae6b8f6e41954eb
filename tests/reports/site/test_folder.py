import pytest

from clusterproof.reports.site import folder
from clusterproof.reports.site.folder import MANIFEST, InTheWay, write_files

FIRST = {"index.html": b"one", "pages/a.html": b"a", "pages/b.html": b"b"}
SECOND = {"index.html": b"two", "pages/a.html": b"A"}


def contents(root):
    paths = (path for path in root.rglob("*") if path.is_file() and path.name != MANIFEST)
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in paths}


def test_a_new_site_replaces_the_old_and_nothing_else(tmp_path):
    write_files(tmp_path, FIRST)
    own = {"notes.txt": b"mine", "pages/copy.html": b"b"}
    for name, content in own.items():
        (tmp_path / name).write_bytes(content)
    write_files(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | own


@pytest.mark.parametrize("name", ["index.html", "pages/b.html", "pages", MANIFEST])
def test_a_users_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).parent.mkdir(exist_ok=True)
    (tmp_path / name).write_bytes(b"mine")
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(InTheWay, match="not from an earlier report"):
        write_files(tmp_path, FIRST)
    assert sorted(tmp_path.rglob("*")) == before
    assert (tmp_path / name).read_bytes() == b"mine"


def test_an_edited_file_is_neither_overwritten_nor_removed(tmp_path):
    write_files(tmp_path, FIRST)
    (tmp_path / "pages/b.html").write_bytes(b"edited")
    with pytest.raises(InTheWay, match="was edited"):
        write_files(tmp_path, FIRST)
    write_files(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND | {"pages/b.html": b"edited"}


@pytest.mark.parametrize(("link", "target"), [("index.html", "away/file"), ("pages", "away")])
def test_links_are_not_followed(tmp_path, link, target):
    for name in ("away", "site"):
        (tmp_path / name).mkdir()
    (tmp_path / "site" / link).symlink_to(tmp_path / target)
    with pytest.raises(InTheWay):
        write_files(tmp_path / "site", FIRST)
    assert contents(tmp_path / "away") == {}


def test_a_manifest_cannot_name_a_file_outside(tmp_path):
    write_files(tmp_path / "site", FIRST)
    (tmp_path / "b.html").write_bytes(b"b")
    manifest = tmp_path / "site" / MANIFEST
    manifest.write_text(manifest.read_text().replace("pages/b.html", "../b.html"))
    write_files(tmp_path / "site", SECOND)
    assert (tmp_path / "b.html").exists()


def test_a_write_that_is_cut_short_can_be_repeated(tmp_path, monkeypatch):
    write_files(tmp_path, FIRST)
    write = folder.write_atomically

    def until_full(path, content):
        if path.name == "a.html":
            raise OSError("disk full")
        write(path, content)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_atomically", until_full)
        with pytest.raises(OSError, match="disk full"):
            write_files(tmp_path, SECOND)
    write_files(tmp_path, SECOND)
    assert contents(tmp_path) == SECOND
