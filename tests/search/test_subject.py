import inspect
import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.search.subject import PRESETS, with_preset
from support import all_games
from support.runs import run, small

START = mo.game("othello").start()
DEEPENING = "alpha-beta(deepening=true)"


def counts(result):
    return replace(result, seconds=0)


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_is_its_keys_in_every_game_that_it_is_for(name):
    if name == "solver":
        start = mo.game("connect-four(columns=4, rows=4)").start()
        keys = with_preset({"preset": name})
        assert counts(mo.search(start, preset=name)) == counts(mo.search(start, **keys))
        return
    keys = with_preset({"preset": name, "depth": 3})
    assert mo.Agent(preset=name, depth=3) == mo.Agent(**keys)
    for game in [mo.game("chess")] if name == "selective" else all_games():
        found = mo.search(game.start(), 3, preset=name)
        assert counts(found) == counts(mo.search(game.start(), **keys))


def test_a_key_overrides_the_preset_even_with_its_default_value():
    found = mo.search(START, 5, preset="classic", ordering="none")
    assert counts(found) == counts(mo.search(START, 5, algorithm="pvs(deepening=true)"))
    assert found.nodes != mo.search(START, 5, preset="classic").nodes


def test_a_limit_alone_never_deepens_under_the_label_of_a_search_that_does_not():
    plain = "pvs(deepening=false)"
    with pytest.raises(mo.SpecError, match="needs a depth"):
        mo.search(START, node_limit=500, algorithm=plain)
    swept = [{"algorithm": "pvs(deepening=[false, true])", "node_limit": 500}]
    with pytest.raises(mo.ConfigError, match="needs a depth"):
        run({"variants": swept, "cases": [{"game": "othello"}]})
    assert mo.search(START, 3, node_limit=500, algorithm=plain).depth == 3


@pytest.mark.parametrize("function", [mo.search, mo.search_tree, mo.Searcher, mo.Agent])
def test_help_shows_the_keys_with_their_defaults(function):
    shown = inspect.signature(function).parameters
    assert (shown["ordering"].default, shown["node_limit"].default) == ("none", None)
    assert ("ties" in shown) == (function is mo.Agent)


def test_a_variants_preset_overrides_its_case_and_survives_the_resolved_config(tmp_path):
    variants = [{"preset": "classic"}, {"preset": "classic", "ordering": "killer"}]
    config = small({"algorithm": "scout"}, orderings=["none"], variants=variants)
    for given in config, tmp_path / "config.toml":
        summary = run(given, tmp_path).summary
        assert summary[["variant", "algorithm", "ordering"]].to_numpy().tolist() == [
            ["none", "scout", "none"],
            ["classic", "pvs(deepening=true)", "tt+killer+history"],
            ["classic / killer", "pvs(deepening=true)", "killer"],
        ]


def test_a_budget_without_a_depth_deepens_everywhere():
    expected = counts(mo.search(START, node_limit=3000, algorithm=DEEPENING))
    assert expected.depth > 3
    assert counts(mo.search(START, node_limit=3000)) == expected
    assert counts(mo.Searcher(START.game).search(START, node_limit=3000)) == expected
    assert counts(mo.Searcher(START.game, node_limit=3000).search(START)) == expected
    assert counts(mo.search_tree(START, node_limit=3000).result) == expected
    case = {"game": "othello", "node_limit": 3000, "trials": 1}
    [row] = run({"orderings": ["none"], "cases": [case]}).trials.itertuples()
    assert (row.algorithm, row.values) == (DEEPENING, str(expected.value))


def test_a_budget_with_a_depth_only_stops_the_search():
    searcher = mo.Searcher(START.game)
    searcher.search(START, node_limit=100)
    assert counts(searcher.search(START, 4, node_limit=10**6)) == counts(mo.search(START, 4))


def test_each_search_of_a_searcher_has_its_own_arguments():
    searcher = mo.Searcher(START.game)
    for depth in 3, 3, 2, 1:
        assert counts(searcher.search(START, depth)) == counts(mo.search(START, depth))
    for _ in range(2):
        with pytest.raises(mo.SpecError, match="depth"):
            searcher.search(START, True)
    assert searcher.search(START, 1).depth == 1


def test_a_stop_that_came_early_outlasts_the_turn_to_deepening():
    searcher = mo.Searcher(START.game)
    searcher.stop()
    assert searcher.search(START, node_limit=10**7).status == "stopped"


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({}, "give a depth, a node_limit or a time_limit"),
        ({"depth": 2, "orderng": "killer"}, "Did you mean 'ordering'"),
        ({"depth": 2, "preset": "clasic"}, "Did you mean 'classic'"),
        ({"time_limit": 0}, "time_limit must be above 0"),
        ({"node_limit": 0.5}, "node_limit must be an integer"),
        ({"depth": 2, "ordering": None}, "ordering must be a spec"),
    ],
)
def test_a_wrong_key_is_explained(keys, cause):
    with pytest.raises(mo.InputError, match=cause):
        mo.search(START, **keys)


USES_A_NEW_KEY = """
import inspect, json, pathlib, typer
import moveorder as mo
from moveorder.cli.app import app
from moveorder.config.reading import read_config
from moveorder.studies.kinds import KINDS

def plan(kind, **keys):
    config = read_config({"kind": kind, "game": "othello", "depth": 2, "contempt": 7, **keys})
    return KINDS[kind].plan(config, pathlib.Path("unused"))

mo.search(mo.game("othello").start(), 1, contempt=7)
[case] = plan("search", orderings=["none"], cases=[{}]).cases
flags = {flag.opts[0]: flag.help for flag in typer.main.get_command(app).commands["search"].params}
print(json.dumps([
    "contempt" in inspect.signature(mo.search).parameters,
    case.variants[0].task.settings(0)["contempt"],
    plan("match", matches=[{"agents": ["ties=random", "random"]}]).matches[0].agents[0].contempt,
    str(mo.Agent.of("depth=1, contempt=7")),
    flags["--contempt"],
]))
"""


def test_a_new_key_is_one_edit(tmp_path):
    shutil.copytree(Path(mo.__file__).parent, tmp_path / "moveorder")
    source = tmp_path / "moveorder" / "search" / "subject.py"
    field = '    contempt: Annotated[int, Between(0, 9), "For draws."] = 0\n'
    source.write_text(source.read_text().replace("    ordering: A", f"{field}    ordering: A", 1))
    path = os.pathsep.join([str(tmp_path), *sys.path])
    printed = subprocess.check_output(
        [sys.executable, "-c", USES_A_NEW_KEY], cwd=tmp_path, env={**os.environ, "PYTHONPATH": path}
    )
    assert json.loads(printed) == [True, 7, 7, "depth=1, contempt=7", "For draws.  [default: 0]"]


def test_a_search_starts_from_empty_tables_however_its_searcher_was_used_before():
    later = START.play("f5 d6 c3")
    for keys in {"preset": "classic"}, {"ordering": "policy"}, {"ordering": "best"}:
        fresh = counts(mo.Searcher(START.game, **keys).search(later, 4))
        mo.search(START, 5, **keys)
        mo.search(later, 5, node_limit=50, **keys)
        assert counts(mo.search(later, 4, **keys)) == fresh


def test_a_searcher_that_is_used_again_keeps_no_limit_of_its_last_search():
    plain = counts(mo.Searcher(START.game).search(START, 4))
    assert mo.search(START, 4, node_limit=10).status == "node-limit"
    assert counts(mo.search(START, 4)) == counts(mo.search(START, 4, node_limit=10**6)) == plain
    assert mo.search(START, node_limit=500, ordering="tt").depth > 1
    with pytest.raises(mo.SpecError, match="tt does nothing"):
        mo.search(START, 2, node_limit=500, ordering="tt")
