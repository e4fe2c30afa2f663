import pytest

import moveorder as mo
from moveorder.studies.draws import dice_for, stable_hash
from support.runs import run, small


def positions(results):
    return [trials for _, trials in results._rows.positions.values()]


def test_the_generator_is_splitmix64():
    dice = dice_for()
    dice.state = (dice.state - stable_hash() + 1234567) % 2**64
    assert [dice.draw(), dice.draw()] == [6457827717110365317, 3203168211198807973]


def test_a_trial_is_the_sum_of_its_searches_with_lasting_tables():
    results = run(
        small(variants=[{"label": "forgetful", "ordering": "history-ads", "reset": "turn"}])
    )
    game, nodes = mo.game("othello"), results.trials.groupby("variant")["nodes"].agg(list)
    for number, texts in enumerate(positions(results)[0]):
        searcher = mo.Searcher(game, ordering="history-ads")
        roots = [game.parse(text) for text in texts]
        assert nodes["history-ads"][number] == sum(searcher.search(at, 3).nodes for at in roots)
        assert nodes["forgetful"][number] == sum(
            mo.search(at, 3, ordering="history-ads").nodes for at in roots
        )


@pytest.mark.parametrize("seat", [0, 1])
def test_the_seat_follows_its_guide_after_the_lead_in(seat):
    game = mo.game("othello")
    for texts in positions(run(small({"seat": seat, "guide_depth": 2})))[0]:
        first, second = map(game.parse, texts)
        assert (first.turn, sum(first.strengths)) == (seat, 4 + 8 + seat)
        guided = first.play(mo.search(first, 2, ordering="history-ads").move)
        assert second in [guided.play(move) for move in guided.legal_moves()]


def test_trials_depend_on_the_seed_and_the_position_settings_alone():
    [usual] = positions(run(small()))
    other = small({"depth": 2}, trials=9, orderings=["killer"])
    other["cases"].insert(0, {"game": "virus", "depth": 1, "lead_in": 3})
    assert positions(run(other, jobs=2))[1][:6] == usual
    assert positions(run(small(seed=2))) != [usual]


def test_repeats_and_early_endings_are_dropped_and_counted():
    cases = [
        {"game": "othello", "turns": 3},
        {"game": "checkers", "lead_in": 25, "lead_in_random": 1},
    ]
    results = run(small(cases=cases, trials=8, depth=1))
    assert all(len({tuple(trial) for trial in trials}) == 8 for trials in positions(results))
    othello, virus = results.cases.to_dict("records")
    assert othello["repeated"] > 0 == othello["ended"] < virus["ended"]
    last = results.trials.groupby("case", sort=False)["source"].last().astype(int)
    assert list(last) == [7 + case["ended"] + case["repeated"] for case in (othello, virus)]


def test_running_out_of_trials_says_how_many_exist():
    with pytest.raises(mo.ConfigError, match=r"only 3 distinct ones exist.*lead_in"):
        run(small({"lead_in": 0}))


def test_tune_and_test_share_no_position():
    results = run(small({"lead_in": 0, "turns": 5}, split="both"))
    tune, test = ({text for trial in trials for text in trial} for trials in positions(results))
    assert not tune & test
    assert str(mo.game("othello").start()) in test
    parities = results.trials.groupby("split")["source"].agg(lambda k: set(k.astype(int) % 2))
    assert parities.to_dict() == {"tune": {0}, "test": {1}}
    assert positions(run(small({"lead_in": 0, "turns": 5}, split="tune"))) == positions(results)[:1]


def test_select_reports_each_familys_best_of_tune_on_test():
    config = small(
        {"depth": 4}, select=True, orderings=["none", "killer(slots=[1, 2, 8])", "reverse"]
    )
    config["cases"].append({"game": "checkers", "depth": 3, "lead_in": 5, "split": "test"})
    summary = run(config).summary
    tuned = summary[(summary["split"] == "tune") & (summary["family"] == "killer")]
    assert list(tuned["slots"]) == [1, 2, 8]
    best = tuned["variant"][tuned["ratio"].idxmin()]
    assert list(summary[summary["split"] == "test"]["variant"]) == ["none", best, "reverse"] * 2


def test_unpaired_variants_get_trials_of_their_own():
    results = run(small(paired=False))
    assert results.trials["key"].nunique() == 12
    row = results.summary.iloc[1]
    assert row["ratio_low"] < row["ratio"] < row["ratio_high"]
    assert results.summary["p_wilcoxon"].isna().all()


def test_unpaired_trials_are_dealt_in_turn_so_more_trials_keep_the_first():
    """Runs of trials would not be alike: a file may be sorted, and late candidates are rarer."""
    dealt = run(small(trials=12)).trials["key"].unique()
    for trials in 4, 6:
        keys = run(small(paired=False, trials=trials)).trials.groupby("variant", sort=False)["key"]
        assert [[*own] for _, own in keys] == [[*dealt[at::2][:trials]] for at in (0, 1)]


def test_exported_trials_read_back(tmp_path):
    first = run(small(), tmp_path)
    [path] = (tmp_path / "positions").iterdir()
    assert len(list(mo.read_positions("othello", path))) == 12
    second = run(small(cases=[{"game": "othello", "depth": 3, "turns": 2, "positions": path}]))
    assert second.trials[["key", "nodes"]].equals(first.trials[["key", "nodes"]])


def file_case(path, **keys):
    return small(cases=[{"game": "othello", "depth": 2, "positions": path, **keys}])


def test_a_bad_record_stops_the_run_unless_it_is_skipped(tmp_path):
    path = tmp_path / "games.txt"
    path.write_text("f5 d6 c3\nf5 a1\nf5 d6 c4\nf5\nf5 f6 e6\n")
    with pytest.raises(mo.ConfigError, match=r"games\.txt, line 2.*a1"):
        run(file_case(path), tmp_path / "out")
    assert not (tmp_path / "out").exists()
    [case] = run(file_case(path, skip_bad=True, ply=2)).cases.to_dict("records")
    assert [case[name] for name in ("trials", "skipped", "repeated", "ended")] == [2, 1, 1, 1]


def test_the_share_solved_is_reported(tmp_path):
    position = mo.game("othello").start().play("f5 d6")
    problems = [position, position.play("c3"), position.play("c4")]
    best = [mo.search(problem, 2).move for problem in problems]
    best[2] = next(move for move in problems[2].legal_moves() if move != best[2])
    path = tmp_path / "problems.obf"
    path.write_text("".join(f"{at}; {move}:+2;\n" for at, move in zip(problems, best, strict=True)))
    assert run(file_case(path)).summary["solved"][0] == pytest.approx(2 / 3)


def test_finished_games_suggest_a_ply(tmp_path):
    (tmp_path / "games.txt").write_text("e6f4e3f6g5d6e7f5c5\n")
    with pytest.raises(mo.ConfigError, match="add ply = N"):
        run(file_case(tmp_path / "games.txt"))


def test_select_keeps_a_baseline_that_its_family_beats():
    orderings = ["killer(slots=[1, 4])", "reverse"]
    summary = run(small({"depth": 5}, select=True, orderings=orderings)).summary
    on_test = list(summary[summary["split"] == "test"]["variant"])
    assert on_test == ["killer(slots=1)", "killer(slots=4)", "reverse"]


def test_transpositions_are_one_trial_and_stay_out_of_tune(tmp_path):
    pytest.importorskip("pyspiel")
    case = {"game": "openspiel(name=tic_tac_toe)", "lead_in": 2, "lead_in_random": 1, "depth": 1}
    config = {"trials": 100, "split": "both", "orderings": ["none"], "cases": [case]}
    run(config, tmp_path, figures=False)
    lines = [line for path in tmp_path.glob("positions/*") for line in path.read_text().split("\n")]
    games = [line.split() for line in lines if line and not line.startswith("#")]
    assert len({(frozenset(moves[::2]), frozenset(moves[1::2])) for moves in games}) == 200


def test_a_setting_is_refused_only_if_it_does_nothing_in_every_case(capsys):
    config = small(orderings=["none", "threat-ads"])
    with pytest.raises(mo.ConfigError, match="threat-ads has no effect in othello"):
        run(config)
    run(config, cases=[*config["cases"], {"game": "virus(players=3)", "depth": 2, "lead_in": 2}])
    assert "warning: threat-ads has no effect in othello" in capsys.readouterr().err
