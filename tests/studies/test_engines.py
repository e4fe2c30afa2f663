"""Outside engines in experiments and matches."""

import shutil
import subprocess

import psutil
import pytest

import moveorder as mo
from moveorder.report.figures import Picture
from moveorder.search.building import build_searcher
from moveorder.search.subject import Subject
from moveorder.search.uci import pool
from support.engines import SCRIPTED, SUITE, installed, is_alive, logged, scripted
from support.runs import COMMAND, run, saved, wait_until

pytestmark = pytest.mark.slow

FORK = "r3k3/pp3ppp"  # the suite's second position


@pytest.fixture(autouse=True)
def no_figures(monkeypatch):
    monkeypatch.setattr(Picture, "write", lambda self, folder: b"")


def experiment(folder, *variants, **keys):
    (folder / "suite.epd").write_text(SUITE)
    cases = [{"game": "chess", "positions": "suite.epd"}]
    return saved(folder, {"depth": 2, "variants": list(variants), "cases": cases, **keys})


def said(results):
    return " ".join(str(results).split())


def test_an_engine_judges_and_is_judged_within_a_budget(tmp_path):
    glaurung = {"engine": installed("glaurung"), "options": {"Hash": 4}}
    variants = [{"label": "first move", **scripted()}, {"label": "same", **glaurung}]
    variants += [{"label": "ours", "preset": "classic"}]
    keys = {"node_limit": 5000, "depth": 64, "reference": glaurung | {"node_limit": 5000}}
    results = run(experiment(tmp_path, *variants, metric="regret", **keys), tmp_path / "out")
    totals = results.trials.groupby("variant")[["judged", "agreed", "regret", "solved"]].sum()
    assert totals.loc["same"].tolist() == [8, 8, 0, 7]
    assert totals.loc["first move", "regret"] > totals.loc["ours", "regret"]
    same = results.trials.query("variant == 'same' and solved == 1")
    assert same["work_to_solution"].between(1, same["nodes"]).all()
    assert same["work_to_solution"].median() < 1000


def test_a_worker_has_one_process_a_trial_is_a_new_game_and_a_build_is_a_revision(tmp_path):
    folder, out = tmp_path / "my work", tmp_path / "out"
    folder.mkdir()
    shutil.copy(SCRIPTED, folder / "my engine.py")
    (folder / "net").write_text("1")
    options = {"Log File": "log", "Net": "net"}
    variant = {"options": {"Null Move": [True, False]}}
    config = experiment(folder, variant, engine="my engine.py", options=options)
    results = run(config, out)
    assert list(results.summary["variant"]) == ["Null Move=true", "Null Move=false"]
    assert "different units" not in said(results)
    page = (out / "report.html").read_text() + (out / "timings.md").read_text()
    assert "Overall ratio of time" in page and "CPU time" not in page
    assert "at its best" in page and "in trial" not in page  # positions go by their names
    games = [pid for pid, line in logged(folder / "log") if line == "ucinewgame"]
    assert (len(games), len(set(games))) == (16, 2)
    wait_until(lambda: not any(is_alive(pid) for pid, _ in logged(folder / "log")), 20)

    run(out / "config.toml", out, engine_timeout=500)
    assert [line for _, line in logged(folder / "log")].count("ucinewgame") == 16
    for changed in folder / "net", folder / "my engine.py":
        before = changed.read_text()
        changed.write_text(before + "\n")
        with pytest.raises(mo.StoreError, match=r"another revision of the engine my engine\.py"):
            run(config, out)
        changed.write_text(before)


def test_a_fault_is_an_error_row_and_the_run_goes_on(tmp_path):
    faults = {"crash": "crash", "illegal": "bestmove a1a2"}
    variants = [{"label": name, **scripted(line, only_in=FORK)} for name, line in faults.items()]
    variants += [{"label": "always", **scripted("crash")}]
    variants += [{"label": "mute", **scripted("bestmove {move}")}]
    with pytest.raises(mo.RunError, match=r"10 of the jobs failed.*exit code: 7"):
        run(experiment(tmp_path, {"ordering": "none"}, *variants), tmp_path / "out")
    results = mo.load(tmp_path / "out")
    errors = results.trials[results.trials["status"] == "error"].groupby("variant")["trial"]
    every = list(range(8))
    expected = {"crash": [1], "illegal": [1], "always": every, "mute": every}
    assert errors.apply(list).to_dict() == expected
    assert "mute printed no node count in 8 trials" in said(results)


def test_an_unknown_option_is_refused_before_anything_is_written(tmp_path):
    with pytest.raises(mo.ConfigError, match=r"variant.*no option 'Hush'"):
        run(experiment(tmp_path, scripted(hush=1)), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_no_process_outlives_a_killed_worker_or_runner(tmp_path):
    config = experiment(tmp_path, scripted("hang", log_file="log"))

    def hanging():
        return [pid for pid, line in logged(tmp_path / "log") if line == "hanging"]

    command = [*COMMAND, "run", str(config), "--jobs", "1", "--out", str(tmp_path / "out")]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as runner:
        try:
            wait_until(hanging)
            psutil.Process(hanging()[0]).parent().kill()
            wait_until(lambda: len(hanging()) == 2 and not is_alive(hanging()[0]))
            family = [child.pid for child in psutil.Process(runner.pid).children(recursive=True)]
        finally:
            runner.kill()
    assert hanging()[1] in family
    wait_until(lambda: not any(map(is_alive, family)), 20)


def test_a_worker_that_outlives_the_run_lets_its_engines_go(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "IDLE_SECONDS", 0.05)
    with pool.keeping_engines():
        build_searcher(Subject(**scripted(log_file=tmp_path / "log")), mo.game("chess"))
        pid = logged(tmp_path / "log")[0][0]
        assert is_alive(pid)
    wait_until(lambda: not is_alive(pid), 20)


def test_an_agent_gets_the_whole_game(tmp_path):
    agent = mo.Agent(depth=1, **scripted(log_file=tmp_path / "log"))
    results = mo.play_match("chess(move_limit=8)", agent, "random", openings=1, jobs=1)
    lines = [line for _, line in logged(tmp_path / "log")]
    assert lines.count("ucinewgame") == 2
    games = [[*map(str, game.moves)] for game in results.games()]
    expected = [
        " ".join(["position startpos moves", *moves[:ply]])
        for seat, moves in enumerate(games)
        for ply in range(8 + seat, len(moves), 2)
    ]
    assert [line for line in lines if line.startswith("position")] == expected != []
    assert "different units" in said(results)


def test_a_real_engine_wins_its_match():
    agent = mo.Agent(engine=installed("glaurung"), depth=3, options={"Hash": 4})
    summary = mo.play_match("chess", agent, "depth=1", openings=1, jobs=1).summary
    assert (summary["wins"][0], round(summary["mean_depth"][0])) == (2, 3)


def test_an_engine_that_ignores_nodes_gets_its_budget_in_runs_and_matches(tmp_path):
    keys = {"engine": installed("ethereal-chess"), "node_limit": 2000}
    trials = run(experiment(tmp_path, keys, depth=64, metric="depth"), tmp_path / "out").trials
    assert trials["nodes"].between(1000, 2000).all()
    match = mo.play_match("chess(move_limit=7)", mo.Agent(**keys), "random", openings=1, jobs=1)
    assert match.summary["mean_depth"][0] > 3


def test_a_match_with_no_finished_game_names_the_cause():
    agent = mo.Agent(depth=1, **scripted("bestmove a1a1"))
    with pytest.raises(mo.RunError, match="a1a1"):
        mo.play_match("chess", agent, "random", openings=1, jobs=1)


def test_a_match_without_a_folder_shows_what_was_played_before_its_fault(tmp_path, capsys):
    (tmp_path / "suite.epd").write_text(SUITE)
    agent = mo.Agent(depth=1, **scripted("crash", only_in=FORK))
    keys = {"positions": tmp_path / "suite.epd", "openings": 2, "jobs": 1}
    with pytest.raises(mo.RunError, match="exit code: 7"):
        mo.play_match("chess(move_limit=1)", agent, "random", **keys)
    assert "against random in 2 games" in " ".join(capsys.readouterr().err.split())


def test_engines_with_too_few_openings_are_not_advised_to_break_ties():
    agent = mo.Agent(clock=1, **scripted())
    with pytest.raises(mo.ConfigError, match=r"ask for fewer, or change opening_plies$"):
        mo.play_match("chess", agent, agent, opening_plies=0, openings=2)


@pytest.mark.parametrize("keys", [{"ties": "random"}, {"memory": "m"}, {"random": True}])
def test_an_agents_key_that_an_engine_cannot_honour_is_refused(keys):
    with pytest.raises(mo.SpecError, match=f"cannot honour {next(iter(keys))}"):
        mo.Agent(engine="e", depth=1, **keys)
