"""Tune every rival with the same tries, and write tuned.csv: make tuned ARGS="[NAME...]"

The leaderboard enters each line of that file, and `policy`, `modern` and `blend` take their
settings from it. So do the learners of experiments/policies.toml, from the lines policies/NAME.
"""

import csv
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import moveorder as mo
from moveorder.report.tables import interval
from moveorder.studies.search.benchmark import suite

TUNED = Path(__file__).with_name("tuned.csv")
POLICIES = Path(__file__).parents[1] / "experiments" / "policies.toml"
TRIES = 96
# The games of the track `plain`, in midgames of their own. The widest are searched less deep.
CASES = [
    {"game": "othello", "depth": 5, "lead_in": 8, "turns": 3, "trials": 12},
    {"game": "relaxed-checkers", "depth": 7, "lead_in": 4, "turns": 3, "trials": 10},
    {"game": "focus(players=2)", "depth": 4, "lead_in": 4, "turns": 2, "trials": 6},
    {"game": "virus(players=4)", "depth": 4, "lead_in": 8, "turns": 6, "trials": 8},
    {"game": "focus(players=4)", "depth": 4, "lead_in": 4, "turns": 2, "trials": 6},
    {"game": "chinese-checkers(players=6)", "depth": 3, "lead_in": 4, "turns": 3, "trials": 6},
    {"game": "chess", "depth": 4, "lead_in": 10, "turns": 2, "trials": 8},
    {"game": "checkers", "depth": 9, "lead_in": 6, "turns": 2, "trials": 12},
    {"game": "connect-four", "depth": 8, "lead_in": 4, "turns": 2, "trials": 8},
]
CONFIG = {"seed": 96, "diagnostics": False, "orderings": ["history-ads"]}

# `policy` learns most where it has no trained head start, and in the searches of the other tracks.
ENGINE, SOLVE = (suite.SETTINGS["tracks"][track]["algorithm"] for track in ("engine", "solve"))
TABLE = {"variants": [{"label": "history-ads", "ordering": "tt+history-ads"}]}
QUIET = {"algorithm": ENGINE.format(quiescence="false"), "turns": 2, **TABLE}
TACTICAL = {"algorithm": ENGINE.format(quiescence="true"), "turns": 2, **TABLE}
SOLVED = {"algorithm": SOLVE, "depth": "end", **TABLE}
OTHELLO = {"game": "othello", "evaluation": "othello-features"}
CHECKERS = {"game": "checkers", "evaluation": "checkers-features"}
POLICY_CASES = [
    {"game": "chess", "depth": 4, "lead_in": 14, "trials": 16, **TACTICAL},
    {"depth": 10, "lead_in": 6, "trials": 40, **CHECKERS, **TACTICAL},
    {"depth": 10, "lead_in": 10, "trials": 30, **CHECKERS, **TACTICAL},
    {"depth": 7, "lead_in": 11, "trials": 20, **OTHELLO, **QUIET},
    {"game": "connect-four", "depth": 10, "lead_in": 4, "trials": 20, **QUIET},
    {"game": "othello", "lead_in": 24, "trials": 30, **SOLVED},
    {"game": "connect-four", "lead_in": 9, "lead_in_depth": 4, "trials": 30, **SOLVED},
    {"depth": 5, "lead_in": 2, "turns": 4, "trials": 24, **OTHELLO},
    {"depth": 5, "lead_in": 10, "turns": 4, "trials": 24, **OTHELLO},
    {"depth": 8, "lead_in": 6, "turns": 3, "trials": 40, **CHECKERS},
    {"game": "connect-four", "evaluation": "own-strength", "depth": 4, "lead_in": 5, "trials": 40},
    {**CASES[1], "trials": 24},
    {**CASES[3], "evaluation": "own-strength"},
    {**CASES[3], "depth": 5},
]
POLICY_CASES = [case | {"label": f"Case {at}"} for at, case in enumerate(POLICY_CASES, start=1)]

SWITCH = "[true, false]"
CREDIT = "credit=[cutoffs, above-alpha, best]"
GRAVITY = "credit=above-alpha, bonus=depth, penalty=200, ceiling=64"
RANGES = {
    # Beyond these ranges the mean is about the same, but checkers or tiny searches lose.
    "policy": (
        "policy(trust=16..48, feature_step=64..144, slope_step=1024..1536, move_step=256..400, "
        "history=560..900, reply_cost=256..400, reply_share=128..256, probe_cost=24..40, "
        "age=2..5, value=3..8, safety=4..12, mobility=128..256)"
    ),
    "blend": (
        "sum(16*stats(credit=best, bonus=tried, penalty=80..250, ceiling=16..128), "
        f"0..24*stats({GRAVITY}), 0..12*stats(key='move ply', {GRAVITY}), "
        f"2..32*stats(after=1, {GRAVITY}), 8..48*stats(after=2, {GRAVITY}), "
        f"4..16*stats(after=3, {GRAVITY}), 2..16*stats(after=4, {GRAVITY}), "
        "20..80*stats(rule=replies, ceiling=4..32), "
        "20..80*stats(rule=replies, key='move ply', ceiling=4), "
        "20..80*stats(rule=replies, after=1, ceiling=2))"
    ),
    "modern": (
        "modern(reply=0..32, follow_up=0..32, distant=0..16, by_ply=0..32, penalty=25..400, "
        "ceiling=4..256)"
    ),
    "history-ads": (
        "history-ads(rule=[move-to-front, transpose, move-ahead], limit=[0, 4, 16, 64], "
        f"lists=[one, side, ply], seats={SWITCH})"
    ),
    "history": (
        "history(weight=[exponential, square, one], credit=[best, cutoffs], ageing=0..7, "
        f"seats={SWITCH})"
    ),
    "killer": f"killer(slots=1..64, seats={SWITCH})",
    "threat-ads+history-ads": "threat-ads(rule=[move-to-front, transpose, move-ahead])+history-ads",
    "relative-history": "relative-history(credit=[best, cutoffs], tries=[credited, all])",
    "continuation": f"continuation(distance=1..4, ceiling=4..4096, penalties={SWITCH})",
    "scan": f"scan({CREDIT}, penalty=25..400, ceiling=2..128)",
    "tromp": f"tromp({CREDIT}, penalty=25..400, ageing=0..4)",
    "static": "static(min_depth=1..4)",
    "fewest-replies": "fewest-replies(min_depth=1..4)",
    "shallow": "shallow(depth=1..3, min_depth=2..4)",
    "probe-recall": (
        f"probe-recall(min_moves=2..64, probe_depth=2..6, mobility=0..32, by_ply={SWITCH}, "
        f"exact={SWITCH})"
    ),
}


def tunings() -> Iterator[tuple[str, str, list[dict[str, Any]]]]:
    """Each name, with its ranges and its cases."""
    for name, ranges in RANGES.items():
        yield name, ranges, POLICY_CASES if name == "policy" else CASES
    for name, learner in tomllib.loads(POLICIES.read_text())["learners"].items():
        case = {"game": learner.get("game", "othello"), "depth": learner.get("depth", 4)}
        case |= {"turns": 3, "trials": min(learner["trials"] // 2, 100)}
        shortlist = ", shortlist=[2, 4, 8]" if "probe_depth" in learner else ""
        cases = [case | {"lead_in": rounds, "label": str(rounds)} for rounds in (1, 6)]
        yield f"policies/{name}", f"policy(lookahead=0..{case['depth'] - 2}{shortlist})", cases


def main(names: list[str]) -> None:
    with TUNED.open("a+") as file:
        file.seek(0)
        rows = {row[0]: row for row in csv.reader(file)}
    rows["name"] = ["name", "best", "tries", "over_defaults", "over_history_ads"]
    every = {name: (ranges, cases) for name, ranges, cases in tunings()}
    for name in names or every:
        ranges, cases = every[name]
        config = CONFIG | {"cases": cases}
        print(found := mo.tune(ranges, config, tries=TRIES, deeper=False, progress=False))
        gains = {row["against"]: row for row in found.effects.to_dict("records")}
        ratios = [interval(gains[other], "ratio") for other in ("defaults", "history-ads")]
        rows[name] = [name, found.best, str(len(found.tries)), *ratios]
        with TUNED.open("w") as file:
            kept = (rows[name] for name in ["name", *every] if name in rows)
            csv.writer(file, lineterminator="\n").writerows(kept)


if __name__ == "__main__":
    main(sys.argv[1:])
