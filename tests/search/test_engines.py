"""One search by an outside engine: what it is told, what it prints, and how it fails."""

import json
import shutil
import signal
import subprocess
import sys
import threading
from itertools import accumulate
from types import SimpleNamespace

import psutil
import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.search.building import build_searcher
from moveorder.search.clocks import Clock
from moveorder.search.subject import Limits, Subject, overlay
from moveorder.search.uci import process
from moveorder.search.uci.programs import Program
from moveorder.search.uci.revision import revision_of, seen_of
from support.engines import DEBIAN, SCRIPTED, installed, is_alive, logged, scripted
from support.runs import wait_until

CHESS = mo.game("chess")
START = CHESS.start()
MATE_IN_TWO = CHESS.parse("r5k1/5ppp/8/8/8/8/4RPPP/4R1K1 w - - 0 1")


def facts(found):
    return found.status, found.depth, found.value, str(found.move), found.nodes


def steps(found):
    return [(step.depth, step.work, step.value, step.move) for step in found.iterations]


@pytest.fixture
def scripted_time(monkeypatch):
    """Time passes only when an engine prints `pause SECONDS`, however busy the machine is."""
    pauses, received = [1.0], process._Listener._line_received

    def heard(engine, line):
        if line.startswith("pause"):
            pauses.append(float(line.split()[1]))
        received(engine, line)

    monkeypatch.setattr(process._Listener, "_line_received", heard)
    monkeypatch.setattr(process, "time", SimpleNamespace(perf_counter=lambda: sum(pauses)))


@pytest.mark.parametrize("name", DEBIAN)
def test_real_engines_agree_with_our_scale_and_repeat_themselves(name):
    searcher = build_searcher(Subject(engine=installed(name), options={"hash": 4}), CHESS)

    def fresh(position, depth=64, nodes=0):
        searcher.reset()
        return searcher.search(position, Limits(depth, nodes, 0))

    first, mating = fresh(START, 6), fresh(MATE_IN_TWO, 6)
    assert (mating.value, str(mating.move)) == (mo.search(MATE_IN_TWO, 4).value, "e2e8")
    assert fresh(MATE_IN_TWO.play("e2e8"), 6).value == -9998
    assert (first.status, first.depth) == ("ok", 6)
    assert seen_of(Program(name, "")).id_name.lower().startswith(name[:4])
    assert steps(fresh(START, 6)) == steps(first)
    assert searcher.search(START, Limits(6, 0, 0)).nodes != first.nodes  # its tables have lasted
    budgeted = fresh(START, nodes=3000)  # which Toga and Ethereal ignore
    assert (budgeted.status, budgeted.nodes // 1000) == ("node-limit", 3)
    assert len(steps(budgeted)) > 2 and steps(budgeted)[:3] == steps(first)[:3]
    assert facts(fresh(START, nodes=3000)) == facts(budgeted)
    assert searcher.value_of(MATE_IN_TWO, MATE_IN_TWO.move("e2e8"), Limits(5, 0, 0)) == 9997
    assert 0 < searcher.value_of(MATE_IN_TWO, MATE_IN_TWO.move("h2h3"), Limits(5, 0, 0)) < 9000


def test_bounds_other_lines_and_noise_are_not_the_answer():
    keys = scripted(
        "info depth 1 seldepth 9 score cp 10 nodes 20 pv d2d4",
        "info depth 2 score cp 90 lowerbound nodes 30 pv e2e4",
        "info depth 2 score cp 15 nodes 40 pv d2d4",
        "info depth 2 multipv 1 score cp +25 nodes 50 pv e2e4 h1h8",
        "info depth 2 multipv 2 score cp -70 nodes 55 pv a2a3",
        "info depth 2 multipv 3 score cp -80 nodes 4 pv h2h3",
        "info string depth 30 score cp 999 nodes 99999",
        "depth 40 nodes 88888",
        "info depth 3 score cp -5 upperbound nodes 70 pv e2e4",
        "info nodes 75",
        "bestmove e2e4 ponder nonsense",
    )
    found = mo.search(START, 3, **keys)
    assert facts(found) == ("ok", 2, 25, "e2e4", 75)
    assert steps(found) == [(1, 20, 10, "d2d4"), (2, 55, 25, "e2e4")]


@pytest.mark.parametrize(
    ("score", "value"), [("mate 1", 9999), ("mate -3", -9994), ("cp 31000", 9000), ("cp -7", -7)]
)
def test_scores_come_on_our_scale_even_without_a_node_count(score, value):
    found = mo.search(START, 1, **scripted(f"info depth 1 score {score}", "bestmove e2e4"))
    assert facts(found) == ("ok", 1, value, "e2e4", 0)


def test_a_depth_that_a_budget_cut_is_not_whole():
    whole = "info depth 1 score cp 1 nodes 20 pv d2d4"
    partial = ["info depth 2", "info depth 2 score cp 2 nodes 60 pv e2e4", "info nodes 100"]
    repeated = ["info depth 1 score cp 2 nodes 100 pv e2e4"]
    for lines in partial, repeated:
        found = mo.search(START, node_limit=100, **scripted(whole, *lines, "bestmove e2e4"))
        assert facts(found) == ("node-limit", 1, 2, "e2e4", 100)
        assert steps(found) == [(1, 20, 1, "d2d4")]


DEEPENING = [
    "info depth 1 score cp 1 nodes 20 pv d2d4",
    "info depth 2 score cp 2 nodes 90 pv c2c4",
    "pause 0.5",
    "info depth 3 score cp 3 nodes 120 pv e2e4",
]


@pytest.mark.parametrize("ending", ["until-stop", "info depth 1 nodes 130"])
@pytest.mark.parametrize(
    ("limits", "expected"),
    [
        ({"node_limit": 100}, ("node-limit", 2, 2, "c2c4", 100)),
        ({"node_limit": 90}, ("node-limit", 2, 2, "c2c4", 90)),
        ({"node_limit": 10}, ("node-limit", None, None, "None", 10)),
        ({"depth": 2}, ("ok", 2, 2, "c2c4", 90)),
        ({"depth": 2, "node_limit": 100}, ("ok", 2, 2, "c2c4", 90)),
        ({"depth": 3, "node_limit": 50}, ("node-limit", 1, 1, "d2d4", 50)),
        ({"depth": 3, "time_limit": 0.3}, ("time-limit", 2, 2, "c2c4", 90)),
        ({"node_limit": 500, "time_limit": 0.3}, ("time-limit", 2, 2, "c2c4", 90)),
    ],
)
def test_nothing_past_a_limit_counts(limits, expected, ending, scripted_time):
    lines = [line for line in DEEPENING if "pause" not in line or "time_limit" in limits]
    found = mo.search(START, **limits, **scripted(*lines, ending, "bestmove e2e4"))
    assert facts(found) == expected
    assert found.seconds == 0.5 * ("time_limit" in limits)


def test_an_engine_that_ignores_its_budget_in_silence_is_stopped(scripted_time):
    keys = scripted(*DEEPENING[:2], "pause 3", "until-stop", "bestmove e2e4")
    found = mo.search(START, node_limit=100, engine_timeout=10, **keys)
    assert facts(found) == ("node-limit", 2, 2, "c2c4", 100)


@pytest.mark.parametrize("limits", [{"node_limit": 20_000}, {"time_limit": 30}, {"depth": 8}])
def test_an_engine_that_gives_up_has_neither_finished_nor_spent_its_budget(limits, scripted_time):
    found = mo.search(START, **limits, **scripted(DEEPENING[0], "bestmove d2d4"))
    assert facts(found) == ("stopped", 1, 1, "d2d4", 20)


@pytest.mark.parametrize("name", ["toga2", "ethereal-chess"])
def test_an_engine_that_ignores_nodes_gets_its_budget_and_no_more(name):
    searcher = build_searcher(Subject(engine=installed(name), options={"hash": 4}), CHESS)
    whole = searcher.search(START, Limits(9, 0, 0)).iterations
    searcher.reset()
    # With no reset between them: what it found past one budget must not serve the next search.
    for last, depth in (whole[6], 64), (whole[3], 8), (whole[6], 64):
        found = searcher.search(START, Limits(depth, last.work + 1, 0))
        assert facts(found) == ("node-limit", last.depth, last.value, last.move, last.work + 1)


@pytest.mark.parametrize("name", DEBIAN)
def test_a_reference_values_its_own_move_as_it_does_the_others(name):
    searcher = build_searcher(Subject(engine=installed(name), options={"hash": 4}), CHESS)
    for move in searcher.search(START, Limits(5, 0, 0)).move, START.move("a2a3"):
        searcher.reset()
        after = searcher.search(START.play(move), Limits(4, 0, 0), [START])
        searcher.reset()
        assert searcher.value_of(START, move, Limits(5, 0, 0)) == -after.value


def test_another_thread_can_stop_it():
    searcher = mo.Searcher(CHESS, **scripted("until-stop", "bestmove e2e4"))
    threading.Timer(0.05, searcher.stop).start()
    assert facts(searcher.search(START, 9)) == ("stopped", None, None, "e2e4", 0)


def test_a_finished_game_is_not_sent():
    mated = MATE_IN_TWO.play("e2e8 a8e8 e1e8")
    assert facts(mo.search(mated, 3, **scripted("crash"))) == ("ok", 0, -10000, "None", 0)


@pytest.mark.parametrize(
    ("start", "moves", "word"),
    [
        ("8/8/4k3/8/8/3BK3/8/8 w - - 0 1", "", "(none)"),
        ("8/8/4k3/8/8/4K3/8/8 w - - 0 1", "", "a1a1"),
        ("8/8/4k3/8/8/3RK3/8/8 w - - 100 90", "", "0000"),
        (str(START), "Nf3 Nf6 Ng1 Ng8 " * 2, "none"),
    ],
)
def test_no_move_where_the_rules_draw_is_a_draw(start, moves, word):
    *earlier, position = accumulate(moves.split(), mo.Position.play, initial=CHESS.parse(start))
    keys = scripted("info depth 0 score cp 12", f"bestmove {word}")
    found = build_searcher(Subject(**keys), CHESS).search(position, Limits(5, 100, 0), earlier)
    assert facts(found) == ("ok", 0, 0, "None", 0)


def test_the_command_sends_moves_and_options_to_a_path_with_spaces(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(process, "QUIT_SECONDS", 60)  # a busy machine may be slow to hear `quit`
    log, engine = tmp_path / "a, b.log", shutil.copy(SCRIPTED, tmp_path / "my engine.py")
    options = f"Log File='{log}', null move = FALSE, Script=bestmove g1f3"
    flags = ["--engine", str(engine), "--options", options, "--moves", "1. e4 e5", "--json"]
    with pytest.raises(SystemExit, match="0"):
        main(["search", "chess", "--depth", "3", *flags])
    assert json.loads(capsys.readouterr().out)["move"] == "g1f3"
    assert {line for _, line in logged(log)} >= {
        "setoption name Null Move value false",
        "ucinewgame",
        "position startpos moves e2e4 e7e5",
        "go depth 3",
        "with 1 threads, book false",
        "quit",
    }
    assert not is_alive(logged(log)[0][0])


@pytest.mark.parametrize(
    "asked", [{}, {"Mood": "sad", "Scale": 1.5, "Style": "Very wild", "Use max string": 1}]
)
def test_an_odd_option_is_left_alone_or_set_as_asked(asked, tmp_path):
    options = {"Log File": tmp_path / "log", **asked}
    assert mo.search(START, 1, engine=SCRIPTED, options=options).nodes == 9
    sent = [line for _, line in logged(tmp_path / "log") if line.startswith("setoption")]
    assert sent == [f"setoption name {key} value {value}" for key, value in options.items()]


@pytest.mark.parametrize(
    ("asked", "sent"),
    [
        ("search type=slow", "Search type value Slow"),
        ("Search type=Fast", "Search type value Fast"),
        ("ponder=False, MultiPV=1, style=very wild", "Style value Very wild"),
    ],
)
def test_an_option_is_sent_as_the_engine_spells_it(asked, sent, tmp_path):
    mo.search(START, 1, engine=SCRIPTED, options=f"Log File='{tmp_path / 'log'}', {asked}")
    assert f"setoption name {sent}" in [line for _, line in logged(tmp_path / "log")]


@pytest.mark.parametrize(
    ("first", "before", "after"),
    [
        (b"\xef\xbb\xbf", b"", b"\r"),
        (b"", b"", b" J\xfcrgen"),
        (b"\x1b[1;32mA banner\n", b"\x1b[0m", b"\x1b[K"),
    ],
)
def test_marks_colours_and_other_encodings_lose_no_line(first, before, after, tmp_path):
    def dressed(*lines):
        return b"".join(before + line + after + b"\n" for line in lines)

    answers = {
        "uci": first + dressed(b"id name Odd", b"option name Net type string default") + b"uciok\n",
        "isready": b"readyok\n",
        "go": dressed(b"info depth 1 score cp 3 nodes 400 string", b"bestmove e2e4"),
    }
    engine = tmp_path / "odd.py"
    engine.write_text(
        f"import os, sys\nfor line in sys.stdin: os.write(1, {answers}.get(line.split()[0], b''))"
    )
    found = mo.search(START, 1, engine=engine, options="Net=a")
    assert facts(found) == ("ok", 1, 3, "e2e4", 400)
    assert seen_of(Program(str(engine), "")).id_name.split()[0] == "Odd"


def test_on_a_clock_counts_that_restart_are_added_up():
    lines = [f"info depth {depth} nodes {nodes}" for depth, nodes in enumerate([20, 900, 300], 1)]
    searcher = build_searcher(Subject(**scripted(*lines, "bestmove e2e4")), CHESS)
    clocks = [Clock(600)] * 2
    assert searcher.search(START, Limits(64, 0, 0), clocks=clocks).nodes == 1200
    with pytest.raises(mo.RunError, match="restarts"):
        searcher.search(START, Limits(64, 1000, 0), clocks=clocks)


@pytest.mark.parametrize("runner", ["", f'"{sys.executable}" -B '])
def test_arguments_reach_the_engine_without_a_shell(runner, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(SCRIPTED, "my engine.py")
    engine = f"{runner}'./my engine.py' --uci 'a b' $HOME * > made"
    assert mo.search(START, 1, engine=engine, options={"Log File": "log"}).nodes == 9
    given = ["--uci", "a b", "$HOME", "*", ">", "made"]
    assert f"arguments {given}" in [line for _, line in logged(tmp_path / "log")]


def test_threads_can_be_asked_for(tmp_path):
    mo.search(
        START, node_limit=5, **scripted("bestmove e2e4", threads=2, log_file=tmp_path / "log")
    )
    assert {"go depth 64 nodes 5", "with 2 threads, book false"} <= {
        x for _, x in logged(tmp_path / "log")
    }


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("crash", "exit code: 7.*out of cheese"),
        ("hang", "no progress for 0.3 s.*engine_timeout"),
        ("chatter|bestmove e2e4", "no progress for 0.3 s"),
        ("info depth 1 nodes 900|info depth 2 nodes 300|bestmove e2e4", "restarts.*900 to 300"),
        ("info depth 1 nodes 90|info nodes 0|info nodes 900|bestmove e2e4", "restarts"),
        ("info depth 1 score cp 1|info depth 3 score cp 2|bestmove e2e4", "printed no `pv`"),
        ("bestmove e2e5", "illegal move 'e2e5'"),
        ("bestmove banana", "banana"),
        ("bestmove (none)", "no move"),
        ("bestmove 0000", "no move"),
    ],
)
def test_a_fault_is_named_and_leaves_no_process(line, cause, tmp_path):
    keys = scripted("spawn" if line == "hang" else "", line, log_file=tmp_path / "log")
    with pytest.raises(mo.RunError, match=f"rnbqkbnr.*{cause}"):
        mo.search(START, 2, engine_timeout=0.3 if "progress" in cause else None, **keys)
    wait_until(lambda: not any(map(is_alive, processes(tmp_path / "log"))), 10)


def processes(log):
    lines = logged(log)
    return {lines[0][0], *(int(x.split()[1]) for _, x in lines if x.startswith("spawned"))}


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["kill", "interrupt"])
def test_a_hung_engine_and_its_children_end_with_their_owner(ending, tmp_path):
    if ending == "interrupt" and sys.platform == "win32":
        pytest.skip("Windows sends Ctrl-C only to a whole console")
    keys = scripted("spawn", "hang", log_file=str(log := tmp_path / "log"))
    script = f"import moveorder as mo; mo.search(mo.game('chess').start(), 2, **{keys!r})"
    with subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.DEVNULL) as owner:
        wait_until(lambda: "hanging" in [line for _, line in logged(log)])
        family = {child.pid for child in psutil.Process(owner.pid).children(recursive=True)}
        assert processes(log) < family
        owner.kill() if ending == "kill" else owner.send_signal(signal.SIGINT)
    wait_until(lambda: not any(map(is_alive, family)), 10)


def test_a_searcher_that_is_left_open_keeps_no_program_alive(tmp_path):
    keys = scripted(log_file=str(tmp_path / "log"))
    script = f"import moveorder as mo; kept = mo.Searcher(mo.game('chess'), **{keys!r})"
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert not is_alive(logged(tmp_path / "log")[0][0])


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (scripted(nul_move=False), "no option 'Nul Move'. Did you mean 'Null Move'"),
        (scripted(null_move="no"), "true or false, not 'no'"),
        (scripted(threads=9), "at most 8"),
        (scripted(effort=21), "at most 20"),
        (scripted(threads=1.5), "expected integer"),
        (scripted(ponder=True), "not a subject's to set"),
        (scripted(clear_hash=True), "not a subject's to set"),
        (scripted(net="a\nquit"), "UCI cannot set"),
        (scripted(net=[1, 2]), "must be a number, text or a switch"),
        ({"engine": "x", "options": "Hash"}, "expected NAME=VALUE"),
        ({"engine": "x", "options": "Hash=1, hash=2"}, "given twice"),
        ({"engine": "no-such-engine"}, "there is no file .* nor a program"),
        ({"engine": __file__.replace("test_engines.py", "../reference/README.md")}, "cannot run"),
        ({"engine": "./absent --uci"}, "there is no file .*absent$"),
        ({"engine": "it's"}, "there is no file .*it's"),
        ({"engine": " "}, "there is no file"),
        ({"engine": ""}, "engine is empty"),
        ({"engine": "x", "ordering": "killer"}, "cannot honour ordering"),
        ({"engine": "x", "preset": "classic"}, "cannot honour"),
        ({"engine": "x", "selectivity": "lmr"}, "cannot honour selectivity"),
        ({"engine": "x", "depth": "end"}, "depth must be from 1 to 64, not 'end'"),
        ({"engine": "x", "depth": 0}, "depth must be from 1"),
        ({"options": {"Hash": 1}}, "options is for an engine"),
    ],
)
def test_a_wrong_key_is_explained(keys, cause):
    with pytest.raises(mo.SpecError, match=cause):
        mo.search(START, **{"depth": 2} | keys)


def test_a_program_that_is_no_engine_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(process, "START_SECONDS", 0)
    (tmp_path / "ends.py").write_text("print('usage: ends FILE')")
    with pytest.raises(mo.RunError, match=r"as it started.*usage: ends FILE"):
        mo.search(START, 2, engine=tmp_path / "ends.py")
    (tmp_path / "mute.py").write_text("import sys; sys.stdin.read()")
    with pytest.raises(mo.RunError, match="uciok did not come"):
        mo.search(START, 2, engine=tmp_path / "mute.py", engine_timeout=0.1)


RUN = f'"{sys.executable}"'
LOAD = "exec(open('real.py').read())"
# The engine, its options, its scripts, and the file that it depends on.
DEPENDING = {
    "nested scripts": (
        "a.sh",
        "",
        {"a.sh": 'sh "$(dirname "$0")/bin/b.sh"', "bin/b.sh": f"{RUN} real.py"},
        "real.py",
    ),
    "a computed name": ("a.sh", "", {"a.sh": "exec $(echo bin/g*)"}, "bin/glaurung"),
    "an argument": ("real.py --net=bin/w --log heard", "", {}, "bin/w"),
    "an interpreter": (f"{RUN} real.py", "", {}, "real.py"),
    "a module": ("a.py", "", {"a.py": f"from bin import m; {LOAD}", "bin/m.py": ""}, "bin/m.py"),
    "a script's data": ("a.py", "", {"a.py": f"open('/'.join(['bin', 'w'])); {LOAD}"}, "bin/w"),
    "a default": ("real.py", "", {}, "usual.net"),
    "an option": ("real.py", "Catalog=bin/w, Log File=heard", {}, "bin/w"),
    "a folder": ("real.py", "Net=bin", {}, "bin/w"),
    "outputs": (
        "a.sh",
        "",
        {"a.sh": f"A=starts B=heard\necho >> $A\ntee $B | {RUN} real.py  # see other"},
        "real.py",
    ),
}


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="the scripts are for sh")
@pytest.mark.parametrize("kind", DEPENDING)
def test_the_revision_follows_what_an_engine_runs_and_reads(kind, tmp_path, monkeypatch):
    engine, options, scripts, needed = DEPENDING[kind]
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bin").mkdir()
    shutil.copy(installed("glaurung"), "bin")
    shutil.copy(SCRIPTED, "real.py")
    for name, text in {"bin/w": "", "usual.net": "", "other": "", **scripts}.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    program = Program(engine, options)
    first = revision_of(program)
    mo.search(START, 1, engine=engine, options=options)
    (tmp_path / "other").write_text("changed")
    assert revision_of(program) == first
    with (tmp_path / needed).open("ab") as file:
        file.write(b"\n")
    assert revision_of(program) != first


def test_other_games_and_trees_are_refused():
    with pytest.raises(mo.SpecError, match="UCI is for chess, not othello"):
        mo.search(mo.game("othello").start(), 2, **scripted())
    with pytest.raises(mo.SpecError, match="looks inside a search"):
        mo.search_tree(START, 2, **scripted())


def test_options_have_one_spelling_and_nearer_ones_are_merged_in():
    table = {"Skill  Level": 3, "Hash": 16.0, "Path": 'C:\\a, "b"', "On": True}
    agent = mo.Agent(engine="e", depth=1, options=table)
    assert agent.options == 'Hash=16, On=true, Path="C:\\\\a, \\"b\\"", Skill Level=3'
    assert mo.Agent.of(str(agent)) == agent
    merged = overlay({"options": {"Hash": 1, "A": 1}}, {"options": {"hash": [2, 3]}})
    assert merged == {"options": ["A=1, hash=2", "A=1, hash=3"]}
