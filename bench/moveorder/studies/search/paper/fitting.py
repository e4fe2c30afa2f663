"""The search for the reading that comes closest to all 48 rows of the paper's tables."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import tomli_w

from moveorder.config.reading import read_config
from moveorder.formats.files import write_file
from moveorder.games.position import game
from moveorder.jobs.progress import say
from moveorder.jobs.session import RunOptions
from moveorder.report.csv_files import write_csv
from moveorder.studies.search.paper.published import TABLES, TRIALS, log_errors, published
from moveorder.studies.search.running import SEARCH

SEED = 2  # the fitted experiment then runs on other trials
# A ratio that is off by 1.3 weighs about as much as a count that is off by 1.8.
WEIGHTS = {"ratio": 1, "count": 0.5, "spread": 0.25}
WIDEST_MISS = 4  # a setting is out if its unordered count is off by more than this factor
HEATS = {1: 6, 3: 2}  # from the trials of a heat to the settings of each table that go on
SHALLOWEST = 3

# The readings that the paper's text allows, where it does not say what was done.
# In every table: a shuffle at each position, tables that last a turn, identities without seats.
VARIANTS = [
    {"label": "none", "ordering": "random"},
    *(
        {"label": name, "ordering": f"{name}(seats=false)", "reset": "turn", "tie_break": "random"}
        for name in ("history-ads", "history", "killer")
    ),
]
_WORTHS = [(2, 3), (1, 1), (0, 0), (1, 0), (0, 1)]
_FOCUS = "focus(players={}, reserve_worth={}, capture_worth={})"
_VIRUS = "virus(players={}, size={}, own_squares={}, random_start={})"
GAMES = {
    1: ["othello"],
    2: ["relaxed-checkers"],
    3: [_FOCUS.format(2, *worths) for worths in _WORTHS],
    4: [_VIRUS.format(*rules) for rules in product((3, 4), (5, 6), ("true", "false"), (0, 2))],
    5: [_FOCUS.format(n, *worths) for n, worths in product((3, 4), _WORTHS)],
    6: [f"chinese-checkers(players={n})" for n in (3, 4, 6)],
}
EVALUATIONS = ("strength", "own-strength", "lead")


class Setting(NamedTuple):
    """What may differ from table to table."""

    table: int
    game: str
    evaluation: str
    depth: int

    def case(self) -> dict[str, Any]:
        """With the paper's turns and lead-ins. The measured seat plays what its search finds."""
        rules = game(self.game)
        name = rules.name.replace("-", " ").title()
        return {
            "label": f"{name} for {rules.players}" if len(GAMES[self.table]) > 1 else name,
            "paper_table": self.table,
            "game": self.game,
            "evaluation": self.evaluation,
            "depth": self.depth,
            "guide_depth": self.depth,
            "turns": TABLES[self.table].turns,
            "lead_in": [0, TABLES[self.table].lead_in],
        }


def settings_at(depth: int) -> Iterator[Setting]:
    for table, specs in GAMES.items():
        for spec, evaluation in product(specs, EVALUATIONS):
            if evaluation != "lead" or game(spec).players > 2:  # with two, it is `strength`
                yield Setting(table, str(game(spec)), evaluation, depth)


class Fit:
    """Depths of the right size, and then heats among those settings, with more trials in each."""

    def __init__(self, options: RunOptions, trials: int, tables: Iterable[int] = GAMES) -> None:
        self._out, self._trials, self._tables = options.out, trials, [*tables]
        self._options = replace(options, out=options.out / "runs", writes_report=False)
        self._tried: list[pd.DataFrame] = []

    def run(self) -> str:
        """Writes every reading that was tried, and returns the config of the closest."""
        settings = self._sized()
        for trials, places in [*HEATS.items(), (self._trials, 1)]:
            settings = self._heat(settings, trials, places)
        write_csv(self._out / "readings.csv", pd.concat(self._tried))
        write_file(self._out / "paper.toml", text := config_of(settings))
        return text

    def _sized(self) -> list[Setting]:
        """By one unordered trial from the start at each depth, until it is above the paper's."""
        unordered = published().query("variant == 'none' and phase == 'initial'")
        counts = unordered.set_index("table")["paper_mean_nodes"]
        waiting = [found for found in settings_at(SHALLOWEST) if found.table in self._tables]
        kept: list[Setting] = []
        while waiting:
            say(f"Sizing {len(waiting)} settings at depth {waiting[0].depth}.")
            cases = [setting.case() | {"lead_in": 0, "guide_depth": 2} for setting in waiting]
            for case in cases:
                limit = int(WIDEST_MISS * counts[case["paper_table"]] / case["turns"])
                case |= {"variants": VARIANTS[:1], "node_limit": limit}
            rows = self._search(cases, 1)
            shares = (
                rows["nodes"].to_numpy() / counts[[found.table for found in waiting]].to_numpy()
            )
            sized = [*zip(waiting, shares, rows["status"] == "ok", strict=True)]
            kept += [found for found, share, whole in sized if whole and share > 1 / WIDEST_MISS]
            waiting = [
                at._replace(depth=at.depth + 1) for at, share, whole in sized if whole and share < 1
            ]
        return kept

    def _heat(self, settings: list[Setting], trials: int, places: int) -> list[Setting]:
        """So many of each table go on."""
        say(f"Measuring {len(settings)} readings on {trials} trials each.")
        cases, described = [], []
        for number, setting in enumerate(settings):
            case = setting.case() | {"variants": VARIANTS}
            for phase, lead_in in zip(("initial", "midgame"), case["lead_in"], strict=True):
                cases.append(case | {"lead_in": lead_in})
                described.append({"reading": number, "table": setting.table, "phase": phase})
        nodes = self._search(cases, trials).groupby(["case", "variant"])["nodes"]
        ours = nodes.agg(mean_nodes="mean", sd_nodes="std").reset_index()
        both = ours.join(pd.DataFrame(described), on="case").merge(published())
        errors = log_errors(both, ["case"]).groupby(both["reading"]).mean()
        weights = WEIGHTS | ({"spread": 0} if places > 1 else {})  # too few trials to judge one
        distances = (errors.fillna({"spread": np.log(WIDEST_MISS)}) * weights).sum(axis=1)
        factors = np.exp(errors).add_suffix("_factor")  # type: ignore[attr-defined]
        tried = pd.DataFrame(settings).assign(trials=trials, **factors, distance=distances)
        self._tried.append(tried)
        ranked = tried.sort_values(["table", "distance"], kind="stable")
        return [settings[at] for at in ranked.groupby("table").head(places).index]

    def _search(self, cases: list[dict[str, Any]], trials: int) -> pd.DataFrame:
        """A row for each trial and variant, with its case's number."""
        tables = [case | {"label": str(at)} for at, case in enumerate(cases)]
        config = {"seed": SEED, "trials": trials, "diagnostics": False, "cases": tables}
        return SEARCH.run(read_config(config), self._options).trials.astype({"case": int})


def config_of(settings: list[Setting]) -> str:
    keys = {
        "title": "Polk and Oommen's six tables",
        "note": "The settings that the paper does not give are a fit to all its 48 rows. "
        "The fit ran on other trials than these.",
        "seed": 1,
        "trials": TRIALS,
        "diagnostics": False,
        "variants": VARIANTS,
        "cases": [setting.case() for setting in settings],
    }
    return f"# Written by `moveorder fit-paper`.\n{tomli_w.dumps(keys)}"
