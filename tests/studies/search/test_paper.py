import math
import re
import tomllib

import pandas as pd
import pytest

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.jobs.session import RunOptions
from moveorder.report.tables import number
from moveorder.studies.search.analysis.differences import differences
from moveorder.studies.search.paper import fitting
from moveorder.studies.search.paper.published import log_errors, published
from support import ROOT
from support.runs import run


def test_an_error_is_a_factor_in_either_direction():
    rows = published().query("table == 1 and phase == 'initial'").assign(case="a")
    rows["mean_nodes"] = rows["paper_mean_nodes"] * [2, 2, 6, 0.5]
    rows["sd_nodes"] = rows["paper_sd_nodes"] * 2
    factors = log_errors(rows, ["case"]).map(math.exp)
    assert factors["count"].tolist() == pytest.approx([2, 2, 6, 2])
    assert factors["ratio"].tolist()[1:] == pytest.approx([1, 3, 4])
    assert factors["spread"].tolist() == pytest.approx([1, 1, 3, 4])


def test_the_report_gives_the_distance_from_the_paper():
    tables = (ROOT / "results" / "paper-natural" / "tables.md").read_text()
    assert "| Midgame | 2.01 (at worst" in tables
    assert "| Both | 1.85 (at worst" in tables


def report_of(folder, **keys):
    case = {"game": "othello", "depth": 4, "paper_table": 1, "turns": 5, "lead_in": 10}
    config = {"orderings": ["none", "history-ads", "history", "killer"], "cases": [case], **keys}
    results = mo.run(config, folder, jobs=1, progress=False, figures=False)
    return results, (folder / "tables.md").read_text()


def test_the_report_first_says_whether_the_paper_reproduced(tmp_path):
    results, tables = report_of(tmp_path, trials=50)
    first, claims = tables.split("\n\n")[1], results.claims
    held = claims["verdict"] == "holds"
    assert first.startswith("Did the paper reproduce?")
    assert f"{held.sum()} of 5 hold" in first
    assert [claim in first for claim in claims["claim"]] == [*~held]
    assert "The paper's settings: turns 5; midgame lead-in 10; trials 50. Our settings" in tables


def test_too_few_trials_cannot_tell_and_are_our_setting(tmp_path):
    _, tables = report_of(tmp_path, trials=2)
    assert "these trials cannot tell: taken case by case, 0 of 5 hold" in tables
    assert re.search(r"midgame lead-in 10\. Our settings: game othello;.*; trials 2\.", tables)


@pytest.mark.slow
def test_the_fit_finds_its_closest_reading(tmp_path, monkeypatch):
    monkeypatch.setattr(fitting, "SHALLOWEST", 4)
    config = tomllib.loads(fitting.Fit(RunOptions(tmp_path, jobs=1), trials=4, tables=[1]).run())
    settings = closest_of(pd.read_csv(tmp_path / "readings.csv"), trials=4)
    assert config == tomllib.loads(fitting.config_of(settings))
    runs = mo.load(tmp_path / "runs").config["cases"]
    assert {case["lead_in"] for case in runs} == {0, 10}
    assert config["seed"] not in {case["seed"] for case in runs}
    assert len(run(config, trials=2).summary) == 8


def closest_of(tried, trials):
    finals = tried[tried["trials"] == trials]
    chosen = finals.loc[finals.groupby("table")["distance"].idxmin(), [*fitting.Setting._fields]]
    return [fitting.Setting(*row) for row in chosen.to_numpy().tolist()]


def test_the_shipped_fit_is_the_closest_reading_that_was_recorded():
    tried = pd.read_csv(ROOT / "results" / "paper" / "readings.csv")
    written = fitting.config_of(closest_of(tried, trials=6))
    assert (ROOT / "experiments" / "paper.toml").read_text() == written


@pytest.mark.slow
def test_the_committed_tables_come_from_the_shipped_config():
    committed, keys = mo.load(ROOT / "results" / "paper"), read_config("paper").keys
    fresh = run(keys, trials=1, variants=keys["variants"][1::2])
    found = differences(committed, fresh).frame
    assert (len(found), found["changed"].sum(), found["values_changed"].sum()) == (24, 0, 0)
    tables = (ROOT / "results" / "paper" / "tables.md").read_text()
    for _, nodes in committed.trials.groupby(["case", "variant"])["nodes"]:
        assert len(nodes) == keys["trials"]
        assert f"| {number(nodes.mean())} | {number(nodes.std())} |" in tables
