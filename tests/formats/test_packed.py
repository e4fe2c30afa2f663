"""Compressed files and workbooks."""

import io
import sys
import tarfile
from zipfile import ZIP_DEFLATED, ZipFile

import fsspec
import pytest

import moveorder as mo

MATE = "7k/8/6K1/8/8/8/8/R7 w - -"
KINDS = ["zip", "gz", "bz2", "xz", "zst"]


def packed(path, text):
    if path.suffix == ".zip":
        path.write_bytes(zipped({path.stem: text}))
    else:
        with fsspec.open(str(path), "wt", compression="infer") as file:
            file.write(text)
    return path


def zipped(members):
    with ZipFile(content := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return content.getvalue()


def workbook(path, *sheets):
    """The least that a spreadsheet opens, as OpenDocument."""

    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        text = f"<text:p>{value}</text:p>"
        return f'<table:table-cell office:value-type="{kind}">{text}</table:table-cell>'

    body = ""
    for number, rows in enumerate(sheets):
        cells = "".join(f"<table:table-row>{''.join(map(cell, r))}</table:table-row>" for r in rows)
        body += f'<table:table table:name="S{number}">{cells}</table:table>'
    members = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet"}
    members |= {"META-INF/manifest.xml": "<a/>", "content.xml": f"<a>{body}</a>"}
    path.write_bytes(zipped(members))
    return path


@pytest.mark.parametrize("kind", KINDS)
def test_a_compressed_file_is_read_within_the_limit(kind, tmp_path, monkeypatch):
    book = packed(tmp_path / f"book.epd.{kind}", f"{MATE} bm Ra8;\n" * 100)
    assert [str(p.best_moves[0]) for p in mo.read_positions("chess", book)] == ["a1a8"] * 100
    counts = packed(tmp_path / f"counts.csv.{kind}", "variant,trial,nodes\na,1,8\nb,1,4\n")
    assert list(mo.analyse(counts, tmp_path / "out", figures=False).trials["nodes"]) == [8, 4]
    monkeypatch.setattr("moveorder.formats.source.MAX_FILE_BYTES", 1000)
    with pytest.raises(mo.FileError, match="the limit is 1,000 bytes, unpacked"):
        mo.read_positions("chess", book)
    book.write_bytes(book.read_bytes()[:30])
    with pytest.raises(mo.FileError, match="cannot unpack"):
        mo.read_positions("chess", book)
    with pytest.raises(mo.FileError, match="only plain text is written"):
        mo.write_positions(book, [])


def test_an_archive_holds_one_file_whose_name_tells_the_format(tmp_path):
    members = {
        "__MACOSX/b/._a.epd": "\0",
        "b/": "",
        "b/a.epd": MATE,
        "README.md": "",
        "LICENSE": "",
        "Thumbs.db": "",
        "plot.py": "",
    }
    (path := tmp_path / "A.ZIP").write_bytes(zipped(members))
    assert mo.read_positions("chess", path).format == "epd"
    path.write_bytes(zipped(members | {"c.epd": MATE}))
    with pytest.raises(mo.FileError, match=r"2 files \(b/a.epd, c.epd\)"):
        mo.read_positions("chess", path)


def test_a_compressed_file_in_an_archive(tmp_path):
    inner = packed(tmp_path / "a.epd.gz", MATE)
    (path := tmp_path / "a.zip").write_bytes(zipped({inner.name: inner.read_bytes()}))
    assert list(mo.read_positions("chess", path)) == [mo.game("chess").parse(MATE)]


@pytest.mark.parametrize("suffix", ["tar", "tgz", "tar.gz", "tar.xz"])
def test_a_tar_archive_is_read_as_a_zip_is(suffix, tmp_path, monkeypatch):
    (folder := tmp_path / "book").mkdir()
    (folder / "a.epd").write_text(f"{MATE}\n" * 100)
    (folder / "README").write_text("A book.")
    mode = "w" if suffix == "tar" else f"w:{suffix[-2:]}"
    with tarfile.open(path := tmp_path / f"book.{suffix}", mode) as archive:
        archive.add(folder, "book")
    stream = mo.read_positions("chess", path)
    assert (stream.format, len(list(stream))) == ("epd", 100)
    monkeypatch.setattr("moveorder.formats.source.MAX_FILE_BYTES", 1000)
    with pytest.raises(mo.FileError, match="the limit is 1,000 bytes"):
        mo.read_positions("chess", path)


def test_a_workbook_is_a_table_or_a_list(tmp_path, monkeypatch):
    pytest.importorskip("python_calamine")
    path = tmp_path / "a.ods"
    rows = [["My counts"], ["variant", "trial", "nodes"], ["NA", 1, 1200], ["b", 1, 900]]
    trials = mo.analyse(
        workbook(path, [], [["Run on day 3"]], rows), tmp_path / "out", figures=False
    ).trials
    assert trials[["variant", "nodes"]].to_numpy().tolist() == [["NA", 1200], ["b", 900]]
    start = mo.game("checkers").start()
    for rows in [["id", "fen"], [1, str(start)]], [[str(start)]]:
        assert list(mo.read_positions("checkers", workbook(path, rows))) == [start]
    with pytest.raises(mo.FileError, match=r"2 sheets of data \(S0, S1\)"):
        mo.read_positions("checkers", workbook(path, rows, rows))
    with pytest.raises(mo.FileError, match="a spreadsheet has rounded"):
        list(mo.read_positions("connect-four", workbook(path, [[1234567123456712]])))
    monkeypatch.setitem(sys.modules, "python_calamine", None)
    with pytest.raises(mo.MissingExtraError, match=r"pip install .moveorder\[workbooks\]"):
        mo.read_positions("checkers", path)
