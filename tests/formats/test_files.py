"""Saving never harms what is on disk, and opening takes what people have."""

import errno
import gzip
import os
import subprocess
import sys
import time

import pytest

import bnstudio as bn
from bnstudio.formats import disk
from tests.support import INPUTS

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, modes and links")
SAVE_ALARM = "import sys, bnstudio as bn; bn.save(bn.load('alarm'), sys.argv[1])"


@pytest.fixture
def old_file(tmp_path):
    bn.save(bn.load("asia"), path := tmp_path / "model.bnstudio")
    return path


def assert_untouched(path):
    assert list(path.parent.iterdir()) == [path]
    assert bn.load(path) == bn.load("asia")


@pytest.mark.parametrize("step", ["fsync", "replace"])
@pytest.mark.parametrize("fault", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()], ids=repr)
def test_a_failing_save_leaves_the_old_file_and_no_litter(old_file, monkeypatch, step, fault):
    def fail(*_):
        raise fault

    monkeypatch.setattr(os, step, fail)
    with pytest.raises(bn.FileError if isinstance(fault, OSError) else KeyboardInterrupt):
        bn.save(bn.load("alarm"), old_file)
    assert_untouched(old_file)


@posix_only
def test_a_disk_that_fills_halfway_through_the_write(old_file):
    limit = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)); "
    done = subprocess.run([sys.executable, "-B", "-c", limit + SAVE_ALARM, old_file], capture_output=True)
    assert b"Nothing on disk was changed" in done.stderr
    assert_untouched(old_file)


def test_a_process_that_dies_while_saving_leaves_the_old_file(old_file):
    death = "import os; os.fsync = lambda _: os._exit(9); "
    assert subprocess.run([sys.executable, "-c", death + SAVE_ALARM, old_file]).returncode == 9
    assert bn.load(old_file) == bn.load("asia")


@posix_only
def test_saving_keeps_links_and_permissions(old_file):
    old_file.chmod(0o640)
    (link := old_file.with_name("link.bnstudio")).symlink_to(old_file)
    bn.save(bn.load("alarm"), link)
    assert link.is_symlink()
    assert old_file.stat().st_mode & 0o777 == 0o640
    assert len(bn.load(old_file)) == 37


def test_a_newer_file_is_neither_opened_nor_replaced_unasked(old_file):
    old_file.write_text(newer := '{"format": "bnstudio", "version": 99, "nodes": {"new": "shape"}}')
    with pytest.raises(bn.FormatError, match="newer BN Studio"):
        bn.load(old_file)
    with pytest.raises(bn.WouldOverwrite, match="newer BN Studio"):
        bn.save(bn.load("asia"), old_file)
    assert old_file.read_text() == newer
    bn.save(bn.load("asia"), old_file, overwrite_newer=True)
    assert_untouched(old_file)


def test_what_could_not_be_opened_again_is_not_saved(old_file, monkeypatch):
    with pytest.raises(bn.FileError, match="not valid Unicode"):
        bn.save(bn.Project(title="\ud800"), old_file)
    monkeypatch.setattr(disk, "MOST_BYTES", 8000)
    with pytest.raises(bn.FileError, match="more than 8 kB"):
        bn.save(bn.load("alarm"), old_file)
    assert_untouched(old_file)


@pytest.mark.parametrize(
    "name", ["absent/model.bif", "folder.bif", "x" * 300 + ".bnstudio", "model.txt", "."]
)
def test_a_bad_place_is_explained(tmp_path, name):
    (tmp_path / "folder.bif").mkdir()
    with pytest.raises(bn.FileError, match=name[:20]):
        bn.load(tmp_path / name)
    with pytest.raises(bn.FileError, match=name[:20]):
        bn.save(bn.load("asia"), tmp_path / name)


@pytest.mark.parametrize("name", ["model.bif.gz", "model.bnstudio.gz", "MODEL.BIF.GZ"])
def test_gzip(tmp_path, name):
    bn.save(network := bn.load("asia"), path := tmp_path / name)
    content = path.read_bytes()
    assert b"smoke" in gzip.decompress(content)
    assert bn.load(path) == network
    for damaged in (content[:-20], content[:50] + bytes(20) + content[70:], b"plain text"):
        path.write_bytes(damaged)
        with pytest.raises(bn.FileError, match="damaged or is no gzip file"):
            bn.load(path)


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("utf-8", "≥7.5"), ("utf-8-sig", "≥7.5"), ("utf-16", "≥7.5"), ("cp1252", "Größe"), ("cp1252", "fièvre")],
)
def test_encodings(tmp_path, encoding, name):
    (path := tmp_path / "model.bif").write_text(
        (INPUTS / "asia.bif").read_text().replace("smoke", name), encoding
    )
    assert name in bn.load(path).names


@pytest.mark.parametrize("name", ["model.bif", "model.bif.gz"])
def test_a_file_past_the_limit_is_refused(tmp_path, monkeypatch, name):
    disk.write_atomically(path := tmp_path / name, b" " * 2_000_000)
    monkeypatch.setattr(disk, "MOST_BYTES", 1_000_000)
    with pytest.raises(bn.FileError, match="more than 1 MB"):
        bn.load(path)


def many_parents(count):
    variables = "".join(f"variable V{i} {{ type discrete [2] {{ a, b }}; }}\n" for i in range(count + 1))
    return (
        variables
        + f"probability ( V{count} | {', '.join(f'V{i}' for i in range(count))} ) {{ default 1, 0; }}"
    )


MANY = 200_000
A = "variable A { type discrete [2] { a, b }; }\n"
MONSTERS = {
    "nested arrays.bnstudio": '{"format": "bnstudio", "version": 1, "x": ' + "[" * MANY + "]" * MANY + "}",
    "nested objects.bnstudio": '{"a":' * MANY,
    "long number.bnstudio": '{"format": "bnstudio", "version": ' + "9" * MANY + "}",
    "nested braces.bif": "variable A " + "{" * MANY + "}" * MANY,
    "nested brackets.bif": A + "probability ( A ) {" + "(" * MANY + ")" * MANY + "}",
    "open brackets.bif": A + "probability ( A ) {" + '(";" ;' * MANY + "}",
    "quotes.bif": "variable A {" + '"' * (MANY + 1),
    "comments.bif": "/* " * MANY,
    "wide property.bif": "variable A { property title a" + " " * MANY + "b; }",
    "wide type.bif": "variable A { type discrete [2] { a, b }" + " " * MANY + "x }",
    "many states.bif": "variable A { type discrete [999999999] { a }; }",
    "many cells.bif": many_parents(40),
    "many parents.bif": many_parents(100),
    "binary.bif": "".join(map(chr, range(256))) * 1000,
}


@pytest.mark.parametrize("name", MONSTERS)
def test_a_monstrous_file_is_refused_quickly_and_briefly(tmp_path, name):
    (path := tmp_path / name).write_text(MONSTERS[name], "latin-1")
    start = time.process_time()
    with pytest.raises(bn.FormatError) as refusal:
        bn.load(path)
    assert time.process_time() - start < 3
    assert len(refusal.value.cause) < 300
