import json
import os
import subprocess
import sys

import pytest

import moveorder as mo
from moveorder.cli import main
from moveorder.report.figures import Picture
from support.runs import RECENT, command, saved, small


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Picture, "write", lambda self, folder: b"")

    def call(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main([*map(str, arguments)])
        return stopped.value.code, *capsys.readouterr()

    return call


def test_search_agrees_with_python(cli, tmp_path):
    (tmp_path / "mine.py").write_text(RECENT)
    start = mo.game("othello").start()
    arguments = [
        "--position",
        start,
        "--moves",
        "f5 d6",
        "--ordering",
        "recent",
        "--plugin",
        "mine.py",
    ]
    code, out, _ = cli("search", "othello", "--depth", 5, *arguments, "--json")
    found, printed = mo.search(start.play("f5 d6"), 5, ordering="history-ads"), json.loads(out)
    assert (code, printed["value"], printed["move"], printed["nodes"]) == (
        0,
        found.value,
        str(found.move),
        found.nodes,
    )


def test_search_names_its_ordering_since_a_plug_in_does_not_choose_one(cli, tmp_path):
    (tmp_path / "mine.py").write_text(RECENT)
    arguments = "search", "othello", "--depth", 2, "--plugin", "mine.py"
    assert "ordering none" in " ".join(cli(*arguments)[1].split())
    assert "tt+killer+history" in cli(*arguments, "--preset", "classic")[1]


def test_the_help_cuts_no_sentence_short(cli):
    assert "...\n" not in cli("--help")[1].partition("Commands:")[2]


def test_a_config_without_its_suffix_is_suggested(cli, tmp_path):
    saved(tmp_path, small(), "mine.toml")
    assert "Did you mean 'mine.toml'?" in cli("run", "mine")[2]


def test_a_match_on_a_clock_opens_with_its_verdict_and_shows_its_elo(cli, tmp_path):
    agents = [f"clock=60+0.1, depth={depth}, ordering=history-ads" for depth in (3, 1)]
    options = "--openings", 8, "--jobs", 1, "--sprt", 0, 5, "--out", "duel"
    _, out, said = cli("match", "othello", *agents, *options)
    row = mo.load("duel").summary.iloc[0]
    assert f"{row.elo:,.0f} [{row.elo_low:,.0f}, " in out
    assert f"{row.nelo:,.1f} [{row.nelo_low:,.1f}, " in out
    assert "needs more openings" in " ".join(out.split()) and "are in duel" in said
    page = (tmp_path / "duel/report.html").read_text()
    assert out.startswith(agents[0]) and page.split("<p>")[1].startswith(agents[0])


def test_perft_divides(cli):
    assert cli("perft", "othello", "--depth", 2, "--divide")[1] == "d3 3\nc4 3\nf5 3\ne6 3\n12\n"


def test_list_shows_parameters_and_experiments(cli):
    assert all(text in cli("list")[1] for text in ("slots=2", "= probe-recall", "six tables"))
    assert "killer" not in cli("list", "games")[1]
    algorithms = " ".join(cli("list", "algorithms")[1].split())
    assert algorithms.count("table_bits=") == 2  # for alpha-beta, and for expectimax
    assert "the parameters of alpha-beta tests=deep deep | all trend=false" in algorithms


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("search otello --depth 1", "Did you mean 'othello'?"),
        ("search othello --depth 99", "from 0 to 64"),
        ("search othello --depth 1 --moves f5f5", "move 2: f5 is illegal"),
        ("search othello --depth 1 --position XO", "expected 64 squares"),
        ("search focus --depth 1 --players 5", "players cannot be 5"),
        ("search othello --depth 1 --plugin absent.py", "cannot read the plug-in"),
        ("search othello --depth 1 --algorithm pvs(quiescence=true)", "no quiescence"),
        ("search othello --depth 1 --ordering lmr", "Give it as the selectivity"),
        ("search othello --depth 1 --preset selective", "preset selective: give another algorithm"),
        ("search virus --depth 1 --preset selective --ordering tt", "give another algorithm"),
        ("search chess --depth 1 --preset fast --selectivity lmr", "comes with the preset fast"),
        ("search chess --depth 1 --preset fast --engine any", "cannot honour preset = 'fast'"),
        ("solve othello --selectivity lmr", "a selective search proves nothing"),
        ("solve chess --preset selective", "a selective search proves nothing"),
        ("run absent.toml", "neither a file nor a shipped experiment"),
        ("run quick --jobs 0", "jobs must be"),
        ("run quick --trials 0", "trials must be from 1"),
        ("report .", "holds no results"),
        ("report absent", "it is no folder"),
        ("paper", "Try: moveorder run paper"),
        ("mine.toml", "Try: moveorder run mine.toml"),
        ("search othello --depth 1 --ordering mine", "--plugin FILE"),
        ("search othello --depth 1 --evaluation ../mine.pyx", "is a file: give it as --plugin"),
        ("benchmark mine.py", "is a file: give it as --plugin"),
        ("benchmark stats+2*killer", "a weight belongs in a sum"),
        ("match chess stockfish random", "'engine=stockfish, clock=10+0.1'"),
        ("list gmaes", "Did you mean 'games'?"),
        ("new ordering killer", "already exists"),
        ("new ordering ../x", "a name is"),
    ],
)
def test_bad_input_exits_with_one_message(cli, tmp_path, arguments, message):
    code, out, said = cli(*arguments.split())
    assert (code, out, said.count("\n")) == (2, "", 1)
    assert message in said
    assert list(tmp_path.iterdir()) == []


def test_a_dry_run_times_a_grid_by_a_sample_and_counts_all_of_it(cli, tmp_path):
    grid = f"killer(slots={[*range(1, 21)]})"
    saved(tmp_path, small(orderings=[grid], trials=5000), "grid.toml")
    *_, trials, variants, left, seconds = (
        cli("run", "grid.toml", "--dry-run")[1].splitlines()[3].split()
    )
    assert (trials, variants, left) == ("5,000", "20", "100,000") and float(seconds) > 0


def test_run_report_and_compare(cli, tmp_path):
    saved(tmp_path, small(), "mine.toml")
    assert "Left to run" in cli("run", "mine.toml", "--dry-run")[1]
    assert not (tmp_path / "results").exists()
    code, out, _ = cli("run", "mine.toml", "--jobs", 1)
    assert (code, out) == cli("report", "results/mine")[:2]
    assert cli("run", "mine.toml", "--dry-run", "--trials", 10)[1].splitlines()[3].split()[
        -4:-1
    ] == ["10", "2", "8"]
    saved(tmp_path, small({"depth": 2}), "other.toml")
    cli("run", "other.toml")
    assert cli("compare", "results/mine", "results/mine", "--check")[0] == 0
    assert cli("compare", "results/mine", "results/other", "--check")[0] == 1


@pytest.mark.parametrize(
    "arguments", ["search othello --depth 1", "perft chess --depth 1", "--help"]
)
def test_quick_commands_import_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "moveorder", *arguments.split()]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert imported & {"typer", "numpy", "pandas", "scipy", "matplotlib", "pydantic", "rich"} == {
        "typer"
    }


def test_a_label_prints_in_any_locale(tmp_path):
    (tmp_path / "mine.py").write_text(RECENT.replace("    name =", '    "Café."\n    name ='))
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = command("list", "orderings", "--plugin", tmp_path / "mine.py", env=environment)
    assert r"Caf\xe9." in done.stdout
