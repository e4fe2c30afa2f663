"""From stored games to a row for each opening and agent, and from those to a row for each agent."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from moveorder.games.position import DRAW
from moveorder.report.statistics import ALPHA, floats, holm, level_interval, quotient
from moveorder.studies.match.statistics import (
    ALPHA_ONCE_STOPPED,
    estimate,
    normalised_elo,
    sequential_test,
)
from moveorder.studies.match.tasks import MEASURES
from moveorder.studies.playing.referee import TIME_FORFEIT

COUNTS = ("games", "wins", "draws", "losses", "plies")
TRIAL_COLUMNS = ("match", "trial", "agent", *COUNTS, *MEASURES)

Described = Mapping[str, Any]  # a match, as the store's layout has it


def trial_rows(number: int, match: Described, records: Iterable[tuple[int, Any]]) -> pd.DataFrame:
    """`score` and `margin` are means over an opening's games; the other columns are sums."""
    rows = []
    for item, record in records:
        games = record["games"]
        winners = [None if g["winner"] == DRAW else g["seats"][g["winner"]] for g in games]
        on_time = [
            won for won, g in zip(winners, games, strict=True) if g["reason"] == TIME_FORFEIT
        ]
        plies, draws = sum(game["plies"] for game in games), winners.count(None)
        for at, name in enumerate(match["agents"] if item < match["openings"] else ()):
            score, margin, *efforts = map(sum, zip(*(g["agents"][at] for g in games), strict=True))
            wins = winners.count(at)
            counts = len(games), wins, draws, len(games) - wins - draws, plies
            means = score / len(games), margin / len(games)
            rows.append((number, item + 1, name, *counts, *means, *efforts, on_time.count(1 - at)))
    frame = pd.DataFrame(rows, columns=[*TRIAL_COLUMNS, "time_losses"])
    frame = frame if any(match.get("clocks", ())) else frame.drop(columns="time_losses")
    frame = frame.sort_values("trial", kind="stable", ignore_index=True)
    if match["sprt"]:  # later openings may have been played, but the test never saw them
        frame = frame.head(2 * sequential_test(frame.score[::2], **match["sprt"]).openings)
    return frame


def summary_rows(number: int, match: Described, trials: pd.DataFrame) -> list[dict[str, Any]]:
    rows = []
    for at, name in enumerate(match["agents"] if len(trials) else ()):
        own = trials[trials.agent == name]
        total = own.drop(columns="agent").sum()
        alpha = ALPHA_ONCE_STOPPED if match["sprt"] else ALPHA
        found = estimate(own.score, len(match["agents"]), alpha)
        # The openings that failed may be the lost ones, so the rest give no verdict.
        is_whole = len(own) >= (own.trial.max() if match["sprt"] else match["openings"])
        row = {
            "match": number,
            **{key: match[key] for key in ("group", "label", "game", "players", "timed")},
            "agents": len(match["agents"]),
            "agent": name,
            "against": "; ".join(other for other in match["agents"] if other != name),
            "openings": len(own),
            **{key: int(total[key]) for key in COUNTS[:-1]},
            **found.score.named("score"),
            **found.elo.named("elo"),
            **level_interval(floats(own.margin), alpha).named("margin"),
            "p": found.p if is_whole else np.nan,
            "p_holm": np.nan,
            "mean_plies": total["plies"] / total["games"],
            "mean_depth": quotient(total["depths"], total["searches"]),
            "nodes_per_move": quotient(total["nodes"], total["moves"]),
            "seconds_per_move": quotient(total["seconds"], total["moves"]),
            **{key: int(total[key]) for key in ("lookups", "hits", "leaf_hits")},
            "hit_rate": quotient(total["hits"], total["lookups"]),
            **dict.fromkeys(("elo0", "elo1", "alpha", "beta", "llr"), np.nan),
            "accepted": "",
        }
        if any(engines := match.get("engines", ())):
            row["engine"] = engines[at]
        if any(limits := match.get("time_limits", ())):
            row["time_limit"] = limits[at] or np.nan
        if any(match.get("clocks", ())):
            row["time_losses"] = int(total["time_losses"])
            row |= normalised_elo(own.score, alpha).named("nelo")
        if match["sprt"] and at == 0:
            test = sequential_test(own.score, **match["sprt"])
            row |= {**match["sprt"], "llr": test.llr, "accepted": test.accepted if is_whole else ""}
        rows.append(row)
    return rows


def headline_rows(summary: pd.DataFrame) -> pd.DataFrame:
    """Of two agents only the first, as the other's result is its mirror image."""
    return summary[(summary.agents > 2) | ~summary.duplicated("match")]


def with_holm(summary: pd.DataFrame) -> pd.DataFrame:
    """Adjust within each table. A sequential test has its own error rates, and no p-value."""
    sequential = summary.groupby("match").llr.transform("count") > 0
    summary.loc[sequential, "p"] = np.nan
    for _, rows in headline_rows(summary[~sequential]).groupby(["group", "timed"]):
        summary.loc[rows.index, "p_holm"] = holm(rows.p.tolist())
    summary["p_holm"] = summary.groupby("match").p_holm.ffill()
    return summary
