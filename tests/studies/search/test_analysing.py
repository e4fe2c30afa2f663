"""Anyone's counts."""

import os
import re
import shutil

import pandas as pd
import pytest

import moveorder as mo
from moveorder.cli import main
from support import ROOT
from support.runs import run, small

NODES = [1000, 25_000, 1_200_000, 80, 4500, 61_000, 900, 7000]
TABLE = pd.DataFrame(
    {"variant": variant, "trial": f"WAC.{n:03}", "nodes": nodes * tenths // 10}
    | {"seconds": nodes * tenths / 5e6, "solved": n < solved}
    for variant, tenths, solved in [("old", 10, 1), ("new", 8, 8)]
    for n, nodes in enumerate(NODES)
)


@pytest.fixture
def analysed(tmp_path):
    def analyse(text, **options):
        (tmp_path / "counts.csv").write_text(text, encoding="utf-8")
        return mo.analyse(tmp_path / "counts.csv", tmp_path / "out", figures=False, **options)

    return analyse


def test_three_columns_give_the_statistics_and_write_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = mo.analyse(TABLE[["variant", "trial", "nodes"]])
    row = results.summary.iloc[1]
    assert (row["ratio"], row["wins"], row["p_wilcoxon"]) == pytest.approx((0.8, 8, 2 / 2**8))
    assert "new saves work: it needs 0.800 times the nodes of old" in results.report.blocks[0]
    assert [*tmp_path.iterdir()] == []


def test_our_own_counts_give_our_own_statistics(tmp_path):
    local = shutil.ignore_patterns("store.sqlite*", "figures")  # what a run in the checkout leaves
    ours = mo.load(shutil.copytree(ROOT / "results" / "chess", tmp_path / "chess", ignore=local))
    work = ours.trials[["nodes", "probes", "quiescence_nodes"]].sum(axis=1)
    theirs = mo.analyse(ours.trials[["case", "variant", "trial"]].assign(nodes=work))
    assert theirs.pairs.equals(ours.pairs)
    assert theirs.overall.equals(ours.overall[ours.overall["against"] == "none"])
    assert mo.analyse(ours.trials).trials.equals(ours.trials)


def test_our_own_trials_keep_their_times():
    ours = run(small())
    theirs = mo.analyse(ours.trials, metric="seconds")
    assert theirs.trials[ours.trials.columns].equals(ours.trials)
    assert theirs.summary["ratio"][1] != ours.summary["ratio"][1]


def test_the_command_writes_a_folder_that_opens_again(tmp_path, capsys):
    more = TABLE.assign(trial=TABLE["trial"] + "b", **(TABLE[["nodes", "seconds"]] * 2))
    twice = pd.concat([TABLE, more]).sort_values("variant", ascending=False, kind="stable")
    twice.assign(remark="x").to_csv(tmp_path / "mine.csv", index=False)
    arguments = [tmp_path / "mine.csv", "--out", tmp_path / "out", "--metric", "solved"]
    with pytest.raises(SystemExit, match="0"):
        main(["analyse", *map(str, arguments), "--no-figures"])
    printed = " ".join(capsys.readouterr().out.split())
    assert "new solves more positions than old: 100.0% against 12.5%" in printed
    assert "new alone solves 14 (WAC.001, WAC.002," in printed
    assert "not used: remark" in printed
    loaded = mo.load(tmp_path / "out")
    assert " ".join(str(loaded).split()) == printed
    assert list(loaded.trials["seconds"]) == pytest.approx(list(twice["seconds"]))
    page = (tmp_path / "out" / "report.html").read_text()
    assert not re.search("could not be drawn|Generated trials|CPU (clock|time)", page)


def test_a_metric_and_a_baseline_can_be_chosen():
    slower = TABLE.assign(seconds=TABLE["seconds"] * TABLE["variant"].map({"old": 1, "new": 2}))
    results = mo.analyse(slower.set_index(["variant", "trial"]), metric="seconds", baseline="new")
    assert list(results.summary["variant"]) == ["new", "old"]
    assert results.summary["ratio"][1] == pytest.approx(1 / 1.6)


@pytest.mark.parametrize(("separator", "thousands", "point"), [",,.", ", ,", ";.,", "; ,", "\t'."])
def test_a_spreadsheets_file_is_read_as_a_clean_one(tmp_path, separator, thousands, point):
    saved = TABLE.assign(
        nodes=[f"{n:,}".replace(",", thousands) for n in TABLE["nodes"]],
        solved=TABLE["solved"].map({True: "YES", False: "no"}),
    ).rename(columns=str.title)
    rows = saved.to_csv(sep=separator, decimal=point, index=False)
    path = tmp_path / "counts.csv"
    path.write_text(f"Nodes of my engine\n{separator * 4}\n{rows}\n\n", encoding="utf-8-sig")
    assert mo.analyse(path, tmp_path / "out", figures=False).trials.equals(mo.analyse(TABLE).trials)


@pytest.mark.parametrize(
    "text",
    [
        "trial,old,new\nP1,1200,900\nP2,8100,7000\nTotal,9300,7900\n",
        "Nodes by opening\n\nOpening;depth;old;new;ratio;remark\n"
        "P1;5;1200;900;0,75;\nP2;5;8100;7000;0,86;x",
        ",old,new\nP1,1200,900\nP2,8100,7000\n",
        "trial  old  new\nP1    1200  900\nP2    8100 7000\n",
        "variant,P1,P2\nold,1200,8100\nnew,900,7000\n",
        "trial,old nodes,old time,Nodes (new)\nP1,1200,1,900\nP2,8100,2,7000\n",
        "# Counts\n\n| trial | `old` | new |\n|:--|--:|--:|\n| P1 | 1,200 | **900** |\n"
        "| P2 | 8,100 | 7,000 |\n\nSo new is better, a little.\n",
        "Engine,Position,Nodes\nold,P1,1200\nold,P2,8100\nnew,P1,900\nnew,P2,7000\n",
        "┌─┬─┬─┐\n│ trial │ old │ new │\n├─┼─┼─┤\n│ P1 │ 1200 │ 900 │\n│ P2 │ 8100 │ 7000 │\n",
        "variant | trial | nodes\n--|--|--\nold|P1|1,200\nold|P2|8,100\nnew|P1|900\nnew|P2|7,000",
        "Engine,P1,P2\nold,1200,8100\nnew,900,7000\nTotal,2100,15100\n",
        "No.,old,new,old-new,saved,Grand Total,FEN\n1,1200,900,300,300,2100,P1\n"
        "2,8100,7000,1100,1100,15100,P2\n",
        "P,old nodes,old nodes/s,new nodes searched\nP1,1200,5,900\nP2,8100,5,7000\n",
        "Method,config,Puzzle,Node count\nold,a,P1,1200\n,a,P2,8100\nnew,a,P1,900\n,a,P2,7000\n",
        "P,old,,new,\n,nodes,time,nodes,time\nP1,1200,1,900,1\nP2,8100,1,7000,1\n",
        ",nodes,nodes\nvariant,old,new\ntrial,,\nP1,1200,900\nP2,8100,7000\n",
        "variant   old   new\ntrial\nP1       1200   900\nP2       8100  7000\n",
        '"old" "new"\n"P1" 1200 9e+02\n"P2" 8100 7e+03\n',
        "# trial old new\nP1 1.200000e+03 900\nP2 8100 7000\n",
        "Test position    old    new\nP1    1 200    900\nP2    8 100    7 000\n",
        "Nodes, by engine, on my laptop, today\nP,old,new\nP1,1200,900\nP2,8100,7000\n",
        " trial | old | new\n--+--+--\n P1 | 1200 | 900\n P2 | 8100 | 7000\n(2 rows)\n",
        "\\begin{tabular}{lrr} \\toprule\nP & old & new \\\\ \\midrule\n"
        "P1 & 1{,}200 & \\textbf{900} \\\\\nP2 & $8100$ & 7\\,000 \\\\ % x\n\\end{tabular}\n",
    ],
)
def test_tables_as_people_keep_them(analysed, text):
    rows = analysed(text).trials[["variant", "position", "nodes"]].to_numpy().tolist()
    assert rows == [
        ["old", "P1", 1200],
        ["old", "P2", 8100],
        ["new", "P1", 900],
        ["new", "P2", 7000],
    ]


def test_a_total_is_no_trial(analysed):
    footer = "Total nodes,700,350\nGeo. mean,200,100\nStd dev,153,76\nMax,400,200\nRatio,1,0.5"
    results = analysed(f"P,old,new\nMax Lange,100,50\nRuy,200,100\nSlav,400,200\n{footer}\n")
    assert list(results.trials["position"]) == ["Max Lange", "Ruy", "Slav"] * 2
    assert f"sum up the others: {footer.partition(',')[0]}" in results.config["note"]


@pytest.mark.parametrize("footer", ["Summe,700,350", "Mittelwert,233.3,116.7", ",700,350"])
def test_a_row_that_may_be_a_total_is_asked_about(analysed, footer):
    with pytest.raises(mo.StoreError, match=r"line 5: .* has the sum or the mean"):
        analysed(f"P,old,new\nMax Lange,100,50\nRuy,200,100\nSlav,400,200\n{footer}\n")


@pytest.mark.parametrize("last", ["Slav,7,8", "d,7,7", "Slav 2,7,7"])
def test_a_trial_that_happens_to_be_a_sum_stays(analysed, last):
    assert len(analysed(f"P,old,new\na,1,1\nb,2,2\nc,4,4\n{last}\n").trials) == 8


def test_a_count_that_is_left_out_leaves_its_pair(analysed):
    results = analysed("variant,trial,nodes\na,1,10\na,2,20\na,3,30\nb,3,15\nb,2,\n")
    assert tuple(results.summary.iloc[1][["pairs", "ratio"]]) == (1, pytest.approx(0.5))
    assert "There is no result for b in 2 of 3 trials" in " ".join(str(results).split())
    assert str(mo.load(results.folder)) == str(results)


def test_variants_with_trials_of_their_own_are_unpaired():
    assert "Mann-Whitney" in str(mo.analyse(TABLE.assign(trial=range(len(TABLE)))))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("who,where,nodes\na,1,5", "lacks the columns variant, trial. It needs"),
        ("variant,trial,nodes\n", "has no rows"),
        pytest.param("variant,trial,nodes" + ",x" * 20_000, "16,384 columns", id="too wide"),
        ("", "cannot read"),
        ("engine,ordering,trial,nodes\na,b,1,5", "lacks the column variant"),
        ("variant,trial,nodes,Nodes\na,1,5,6", "two columns called nodes"),
        ("variant,trial,nodes,nodes\na,1,5,6", "two columns called nodes"),
        ("title\nvariant,trial,nodes\n\na,1,1.512", "line 4: nodes cannot be '1.512'"),
        ("variant;trial;nodes\na;1;1,512", "nodes cannot be '1,512'"),
        ("variant,trial,nodes\na,1,1.23E+11", "without thousands marks or an exponent"),
        ("trial old new\nP1 1200 900\nP2      700\n", "line 3: the row has fewer cells"),
        ("P & a & b\nP1 & 5 & $5 \\pm 100$\nP2 & 5 & 6\n", "line 2: nodes cannot be"),
        ("variant,trial,nodes\na,Total,5", "has no rows"),
        ("variant,trial,nodes\na,1,-5", "nodes cannot be '-5'"),
        ("variant,trial,nodes\na,1,1,512", "more cells than the header"),
        ("variant,trial,nodes\nold,1,5\nOld,2,5", "'Old'. An earlier row has 'old'"),
        ("variant,trial,nodes\na,WAC.01,5\nb,wac 1,5", "An earlier row has 'WAC.01'"),
        ("variant,trial,nodes\na,Réti's,5\nb,Reti\u2019s,5", "spell them alike"),
        ("variant,trial,nodes\na-b,1,5\na\u2013b,2,5", "An earlier row has 'a-b'"),
        ("variant,trial,nodes\na,x,5\na,7,5\nb,7.0,5", "An earlier row has '7'"),
        ("variant,trial,nodes,status\na,1,5,hm", "status cannot be 'hm'"),
        ("variant,trial,nodes\na,1,5\nb,1", "line 3: the last row is cut short"),
        ('variant,trial,nodes\na,"1,5\nb,1,5', "quotation marks are amiss"),
        ("variant,trial,nodes\na,1,5\n,2,5", "line 3: variant is empty"),
        ("variant,trial,nodes\na,1,5\na,1.0,6", "line 3: trial cannot be '1.0'. This variant has"),
        ("variant,trial,nodes,seconds\na,1,5,1\na,2,5,", "line 3: seconds is empty"),
        ("variant,trial,nodes,solved\na,1,5,2", "solved cannot be '2'"),
    ],
)
def test_a_wrong_table_is_refused_with_its_cause(analysed, tmp_path, text, message):
    with pytest.raises(mo.InputError, match=re.escape(message)):
        analysed(text)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("column", "fine", "failed"),
    [
        *(("nodes", "110", cell) for cell in ["0", "0.0", "-1", "timeout", "DNF", ">5000", "inf"]),
        ("seconds", "0.1", "T/O"),
        ("solved", "1", "crashed"),
        ("Status", "OK", "TIMED_OUT"),
        ("timed out", "no", "yes"),
        ("error", "", "out of range"),
        ("finished", "true", "false"),
        ("exit_code", "0", "139"),
        ("remark", "no error", "killed after 30 s"),
    ],
)
def test_a_failure_is_no_saving(column, fine, failed):
    rows = [{"variant": "old", "trial": n, column: fine} | {"nodes": "100"} for n in range(4)]
    rows += [{"variant": "new", "trial": n, "nodes": "110", column: fine} for n in range(3)]
    rows += [{"variant": "new", "trial": 3, "nodes": "2", column: failed}]
    results = mo.analyse(pd.DataFrame(rows))
    assert list(results.trials["status"]) == ["ok"] * 7 + ["error"]
    assert tuple(results.summary.iloc[1][["pairs", "ratio"]]) == (3, pytest.approx(1.1))
    assert "cut off: new on 3." in results.config["note"]


def test_a_failure_is_not_solved():
    table = TABLE.assign(solved=True, nodes=[100] * 12 + [0] * 4)
    assert list(mo.analyse(table, metric="solved").summary["solved"]) == [1, 0.5]


def test_settings_and_scores_are_no_failures():
    table = TABLE.assign(timeout=30, time_limit=1, score=-1, bound="fail high", fail_lows=1)
    assert set(mo.analyse(table).trials["status"]) == {"ok"}


def test_unsolved_trials_that_end_at_one_time_were_cut_off():
    table = TABLE.assign(solved=[1] * 14 + [0, 0], seconds=[0.1] * 14 + [30.02, 30.01])
    assert list(mo.analyse(table).trials["status"]) == ["ok"] * 14 + ["error"] * 2


def test_the_guess_of_a_limit_is_told_and_a_status_overrules_it():
    table = TABLE.assign(solved=[1] * 14 + [0, 0], seconds=[0.1] * 14 + [0.2] * 2)
    assert "called status: new on WAC.006, new on WAC.007." in mo.analyse(table).config["note"]
    told = mo.analyse(table.assign(Status="OK"))
    assert set(told.trials["status"]) == {"ok"} and "cut off" not in told.config["note"]


@pytest.mark.parametrize(
    "other",
    [
        {"case": "slow", "variant": "new", "solved": 1},
        {"case": "c", "variant": "third", "solved": 1},
        {"case": "c", "variant": "new", "solved": 0, "remark": "crashed"},
    ],
    ids=["another case", "another variant", "a late crash"],
)
def test_a_limit_is_found_though_other_rows_go_beyond_it(other):
    table = TABLE.assign(case="c", solved=[1] * 14 + [0, 0], seconds=[0.1] * 14 + [30.02, 30.01])
    beyond = pd.DataFrame([{"trial": "x", "nodes": 10**7, "seconds": 99} | other])
    trials = mo.analyse(pd.concat([table, beyond])).trials
    cut = trials[(trials["status"] == "error") & (trials["position"] != "x")]
    assert cut[["variant", "position"]].to_numpy().tolist() == [
        ["new", "WAC.006"],
        ["new", "WAC.007"],
    ]


def test_a_time_of_zero_is_no_saving():
    table = TABLE.assign(seconds=[0.1] * 15 + [0])
    assert mo.analyse(table, metric="seconds").summary["ratio"][1] == pytest.approx(1)


@pytest.mark.parametrize(
    "gap", ["\xa0", "  ", "\u2009", " \u200b", "\xad ", "\ufeff\t", " \u200e", " \x1b[0m"]
)
def test_what_nobody_sees_splits_no_pair(gap):
    names = {"variant": ["a b", "c", f"a{gap}b", "c"], "trial": ["x y", f"x{gap}y", "z", f"z{gap}"]}
    assert list(mo.analyse(pd.DataFrame(names).assign(nodes=5)).summary["pairs"]) == [2, 2]


def test_rows_without_a_pair_are_named(analysed):
    results = analysed(
        "case,variant,trial,nodes\nc,a,x,5\nc,b,x,5\nc,a,one,5\nc,b,onw,5\nd,a,x,5\n"
    )
    assert "no count: a on onw in c, b on one in c." in results.config["note"]
    assert "the case of these: a on x in d." in results.config["note"]


@pytest.mark.skipif(os.name != "posix", reason="no devices or pipes")
def test_what_may_never_end_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in "/dev/zero", tmp_path / "pipe":
        for read in mo.analyse, lambda path: mo.read_positions("chess", path):
            with pytest.raises(mo.FileError, match="not a regular file"):
                read(path)


def test_one_message_lists_all_that_is_missing():
    with pytest.raises(mo.InputError, match="lacks the columns trial, nodes, solved"):
        mo.analyse(TABLE[["variant"]], metric="solved")


def test_only_an_earlier_analysis_is_overwritten(analysed, tmp_path):
    analysed(TABLE.to_csv(index=False))
    analysed("variant,trial,nodes\na,1,10\nA,1,5\n")
    assert not [*(tmp_path / "out").glob("quality*"), *(tmp_path / "out").glob("timings*")]
    assert len(mo.load(tmp_path / "out").trials) == 2
    with pytest.raises(mo.StoreError, match="would overwrite"):
        (tmp_path / "summary.csv").touch()
        mo.analyse(TABLE, tmp_path)
    shutil.copytree(ROOT / "results" / "chess", tmp_path / "run")
    with pytest.raises(mo.StoreError, match="holds the results of a run"):
        mo.analyse(TABLE, tmp_path / "run")
