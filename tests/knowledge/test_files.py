"""Knowledge files: whole or not at all, and never misread."""

import pickle
import subprocess
import sys

import pytest

import moveorder as mo
from moveorder.knowledge import storage
from moveorder.knowledge.book import OpeningBook
from moveorder.knowledge.endgame import EndgameTable
from moveorder.knowledge.kinds import KINDS
from moveorder.knowledge.library import MoveLibrary
from moveorder.studies.playing.teaching import teach
from support import ROOT

FIXTURES = ROOT / "tests" / "fixtures" / "knowledge-1"


@pytest.fixture(scope="module")
def library():
    taught = MoveLibrary("checkers", pieces=4)
    teach(taught, "random", 10)
    return taught


def test_files_of_format_1_still_open():
    found = {kind: KINDS[kind].load(FIXTURES / f"{kind}.knowledge") for kind in KINDS}
    checkers, othello, virus = (found[kind].game for kind in ("library", "memory", "book"))
    rated = found["library"].moves(checkers.parse("W:WK29,K30:BK1,K2,3"))
    assert {str(move): rating for move, rating in rated.items()} == {"30-26": 2}
    position = othello.start().play("f5 d6")
    assert found["memory"].moves(position) == {position.move("c4"): (-3, 5)}
    assert found["book"].moves(virus.start()) == {virus.start().move("b1"): (1, 2)}
    assert found["endgame"].endings.dump() == EndgameTable(checkers, 2).endings.dump()


def test_a_file_and_a_copy_for_a_worker_hold_everything(tmp_path, library):
    library.save(tmp_path / "new" / "file")
    for copy in MoveLibrary.load(tmp_path / "new" / "file"), pickle.loads(pickle.dumps(library)):
        assert copy.facts() == library.facts() and len(copy) > 10
        assert [*copy.table.rows()] == [*library.table.rows()]


def test_every_changed_byte_and_every_truncation_is_refused(library):
    whole = bytes(library)
    for at in range(len(whole)):
        for mangled in whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]:
            with pytest.raises(mo.FileError):
                MoveLibrary._restore(storage.unpack(mangled, "file"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a moveorder knowledge file"),
        (pickle.dumps({}), "not a moveorder knowledge file"),
        (bytes(MoveLibrary("checkers"))[:-1], "is damaged"),
        (b"moveorder knowledge 2\n", "needs a newer moveorder"),
        (bytes(OpeningBook("checkers")), "of kind 'book', not library"),
        (bytes(MoveLibrary("relaxed-checkers")), "is for 'relaxed-checkers', not checkers"),
    ],
    ids=["empty", "pickle", "cut", "newer", "book", "other game"],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_alone(tmp_path, library, content, cause):
    path = tmp_path / "file"
    path.write_bytes(content)
    with pytest.raises(mo.FileError, match=cause):
        MoveLibrary.load(path, library.game)
    with pytest.raises(mo.FileError, match=f"{cause}.*left as it is"):
        library.save(path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [content]


@pytest.mark.parametrize(
    "header",
    [
        ("library", "go", {}),
        ("library", "checkers", {"pieces": "3"}),
        ("library", "checkers", {"colour": 1}),
        ("library", "checkers", []),
        ("library", "checkers", {}),
        ("endgame", "checkers", {"pieces": 2}),
        ("endgame", "othello", {"pieces": 2}),
    ],
)
def test_nonsense_under_a_right_checksum_is_refused(header):
    with pytest.raises(mo.FileError, match=r"^file "):
        whole = storage.pack(storage.Header(*header), b"nonsense")
        KINDS[header[0]]._restore(storage.unpack(whole, "file"))


def test_a_file_of_a_plug_in_s_game_asks_for_the_plug_in():
    whole = storage.pack(storage.Header("book", "go", {}), b"")
    with pytest.raises(mo.FileError, match=r"unknown game 'go'.*needs its plug-in"):
        OpeningBook._restore(storage.unpack(whole, "file"))


def test_a_save_that_is_killed_leaves_the_old_file(tmp_path, library):
    path = tmp_path / "file"
    library.save(path)
    script = f"""
import os
from moveorder.knowledge.library import MoveLibrary
os.fsync = lambda _: os.kill(os.getpid(), 9)
MoveLibrary("checkers").save({str(path)!r})"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert len(MoveLibrary.load(path)) == len(library)


def test_a_shared_file_is_read_again_once_it_changes(tmp_path, library):
    MoveLibrary("checkers").save(tmp_path / "file")
    first = MoveLibrary.shared(tmp_path / "file", library.game)
    assert MoveLibrary.shared(tmp_path / "file", library.game) is first
    library.save(tmp_path / "file")
    assert len(MoveLibrary.shared(tmp_path / "file", library.game)) == len(library)


def test_another_kind_of_file_is_refused_by_its_first_bytes(tmp_path, monkeypatch):
    (tmp_path / "long").write_bytes(bytes(1000))
    monkeypatch.setattr(storage, "MAX_BYTES", 500)
    with pytest.raises(mo.FileError, match="not a moveorder knowledge file"):
        mo.OpeningBook.load(tmp_path / "long")
