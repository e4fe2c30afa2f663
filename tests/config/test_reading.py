import codecs
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.studies.search.plan import Plan
from support.runs import saved, small


def read(config):
    return Plan(read_config(config), Path("unused"))


@pytest.mark.parametrize(
    ("content", "message"),
    [("trials =\xa05", r"line 1.*'trials =\\xa05'"), ("#" * 2_000_000, "too large")],
)
def test_a_wrong_file_is_named(tmp_path, content, message):
    (tmp_path / "mine.toml").write_text(content)
    with pytest.raises(mo.ConfigError, match=rf"mine\.toml.*({message})"):
        mo.run(tmp_path / "mine.toml")


def test_a_missing_config_suggests_a_shipped_one():
    with pytest.raises(mo.ConfigError, match="Did you mean 'paper'"):
        mo.run("papr")


@pytest.mark.parametrize(
    "save",
    [
        lambda text: codecs.BOM_UTF8 + text.replace("\n", " \r\n").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
    ],
)
def test_a_config_reads_the_same_however_it_was_saved(tmp_path, save):
    path = saved(tmp_path, small(title="Café"))
    clean = read(path).resolved()
    path.write_bytes(save(path.read_text()))
    assert read(path).resolved() == clean
