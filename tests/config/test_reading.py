import codecs
from pathlib import Path
from typing import Annotated

import pytest

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.config.sections import Section
from moveorder.members.parameters import Between
from moveorder.studies.search.plan import Plan
from support.runs import run, saved, small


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


@pytest.mark.parametrize("part", ["a", '"a"', " 'a' ", '"\\""'])
@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "[[{}]]", "x = {{ {} = 1 }}"])
def test_a_key_of_many_parts_is_refused_at_once(tmp_path, part, form):
    (tmp_path / "c.toml").write_text("title = 'a'\n" + form.format(".".join([part] * 10_000)))
    with pytest.raises(mo.ConfigError, match="line 2: a key can have at most 16 dotted parts"):
        read(tmp_path / "c.toml")
    with pytest.raises(mo.InputError, match="at most 16 dotted parts"):
        mo.search(mo.game("othello").start(), 1, ordering=f"prior(file='{tmp_path / 'c.toml'}')")


@pytest.mark.parametrize("line", ["note = '{}'", 'note = "{}"', 'note = """\n{}"""', "# {}"])
def test_dots_in_a_text_or_a_comment_are_no_key(tmp_path, line):
    path = saved(tmp_path, small())
    path.write_text(line.format(".".join("a" * 40)) + "\n" + path.read_text())
    assert len(read(path).cases) == 1


@pytest.mark.parametrize(
    "config",
    [
        small(cases=[{"game": "othello", "depth": 1, "positions": "~nosuchuser/x"}]),
        small(orderings=["prior(file=~nosuchuser/x)"]),
        small(orderings=["book(file=~nosuchuser/x)"]),
        small(plugins=["~nosuchuser/x.py"]),
        {
            "kind": "match",
            "game": "othello",
            "positions": "~nosuchuser/x",
            "matches": [{"agents": ["random"] * 2}],
        },
        {
            "kind": "match",
            "game": "othello",
            "matches": [{"agents": ["random(book=~nosuchuser/x)"] * 2}],
        },
        {
            "kind": "learn",
            "game": "othello",
            "records": {"files": ["~nosuchuser/x"]},
            "learners": {"prior": {}},
        },
        {"kind": "learn", "game": "othello", "learners": {"reward": {"start": "~nosuchuser/x"}}},
        "~nosuchuser/x",
    ],
)
def test_an_unknown_home_folder_is_a_missing_file(tmp_path, config):
    with pytest.raises(mo.InputError, match="~nosuchuser/x"):
        run(config, tmp_path / "out")


@pytest.mark.parametrize(
    "config", [small(), {"kind": "learn", "game": "othello", "learners": {"prior": {}}}]
)
def test_the_limit_of_the_seed_is_exact(config):
    with pytest.raises(mo.ConfigError, match="seed must be from 0 to 9223372036854775807, not"):
        run(config, seed=2**63)


def test_the_openings_of_all_matches_have_a_limit():
    match = {"game": "othello", "opening_plies": 1, "agents": ["random"] * 2, "seed": [*range(30)]}
    with pytest.raises(mo.ConfigError, match="at most 20,000,000 openings in all"):
        run({"kind": "match", "openings": 10**6, "matches": [match]})


def test_a_range_holds_inside_lists_too():
    class Keys(Section):
        rows: list[list[Annotated[int, Between(0, 9)]]] = []

    assert Keys.read({"rows": [[1, 9.0], []]}).rows == [[1, 9], []]
    with pytest.raises(mo.InputError, match="rows must be from 0 to 9, not -1"):
        Keys.read({"rows": [[1], [2, -1]]})
