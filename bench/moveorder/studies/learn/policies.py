"""The learner `policy`: which move cuts most cheaply in searches, or is played in records."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Literal, Self

import numpy as np
import pandas as pd

from moveorder.errors import InputError, one_of
from moveorder.games.position import Rules, game
from moveorder.knowledge.weights.policy import LONGEST_SHORTLIST, STAGES, Model, Policy
from moveorder.members.parameters import Between
from moveorder.members.plugins.registering import as_spec
from moveorder.search.parts import build_evaluation
from moveorder.studies.learn.learner import RecordLearner, Step
from moveorder.studies.learn.ranking import Ranker, excess
from moveorder.studies.learn.records import curve_sizes
from moveorder.studies.learn.rows import Rows, SearchRows, played_rows, unpacked
from moveorder.studies.learn.tasks import Arena
from moveorder.studies.search.candidates import CandidateTask
from moveorder.studies.search.keys import MAX_ROUNDS, GeneratorKeys
from moveorder_engines.core import DEEPEST
from moveorder_engines.orderings.policy_inputs import GROUPS, inputs_of

HELD_OUT = 5  # every fifth trial
MOST_TURNS = 10_000  # of records
FEWEST_NODES = 20  # with fewer, a stage also learns from the nodes two plies lower

Rounds = Annotated[int, Between(0, MAX_ROUNDS)]


class PolicyLearner(RecordLearner):
    game: str = ""  # by default, the config's
    evaluation: str = "strength"
    depth: Annotated[int, Between(2, DEEPEST)] = 4
    trials: Annotated[int, Between(HELD_OUT, 100_000)] = 40
    turns: Annotated[int, Between(1, MAX_ROUNDS)] = 3
    lead_in: Rounds = 10  # the longest
    nodes: Annotated[int, Between(1, 10_000)] = 20
    model: Literal["linear", "network"] = "linear"
    without: list[str] = []
    model_depth: Literal[2, 3, 4] = 3
    probe_depth: Literal[0, 2, 3, 4] = 0
    shortlist: Annotated[int, Between(1, LONGEST_SHORTLIST)] = 8
    lookahead: Annotated[int, Between(0, 64)] = 0
    export: bool = False

    @property
    def uses_records(self) -> bool:
        return bool(self.records.files) or self.records.agent is not None

    def for_game(self, rules: Rules) -> Self:
        own = self._rules(rules)
        if not own.move_features:
            raise InputError(f"a policy needs the features of moves, and {own.name} has none")
        if self.uses_records and str(own) != str(rules):
            raise InputError(f"game: records are of the config's game, {rules}")
        if self.records.games and not self.uses_records:
            raise InputError(
                "records: give files or an agent. A policy's own searches are `trials`"
            )
        for name in self.without:
            one_of([*GROUPS, *inputs_of(own.engine)], name, "without: unknown input")
        build_evaluation(self.evaluation, own)
        ready = super().for_game(rules) if self.uses_records else self
        return ready.model_copy(update={"evaluation": as_spec("evaluation", self.evaluation)})

    def untrained(self, rules: Rules) -> Policy:
        return self._policy(self._rules(rules), [])

    def steps(self, arena: Arena) -> Iterator[Step]:
        arena = replace(arena, rules=(rules := self._rules(arena.rules)))
        sizes = self._of_records(arena) if self.uses_records else self._of_searches(arena)
        for games, is_last, training, held_out in sizes:
            if len(training.table) and len(held_out.table):
                step = self._step(games, rules, training, held_out)
                rows = _exported(training, held_out) if self.export and is_last else None
                yield step._replace(rows=rows)
            elif is_last:
                raise InputError(
                    "it found too few choices of moves to learn from. Give it more games or "
                    "trials, or a shorter lead_in"
                )

    def _rules(self, shared: Rules) -> Rules:
        return game(self.game) if self.game else shared

    def _policy(self, rules: Rules, models: Sequence[Model]) -> Policy:
        return Policy(rules.name, rules.players, self.shortlist, self.lookahead, tuple(models))

    def _of_searches(self, arena: Arena) -> Iterator[tuple[int, bool, Rows, Rows]]:
        keys = GeneratorKeys(turns=self.turns).model_dump()
        first = replace(CandidateTask(str(arena.rules), **keys), seed=arena.stream("policy"))
        sources = tuple(replace(first, lead_in=self.lead_in * third // 3) for third in range(4))
        task = SearchRows(sources, self.evaluation, self.depth, self.nodes)
        settings = self.model_dump(include={"evaluation", "depth", "turns", "lead_in", "nodes"})
        found = arena.compute("policy", settings, task, {n: n for n in range(self.trials)})
        parts = [unpacked(found[number]) for number in range(self.trials)]
        held_out = Rows.of(parts[HELD_OUT - 1 :: HELD_OUT], arena.rules)
        del parts[HELD_OUT - 1 :: HELD_OUT]
        for size in curve_sizes(len(parts)):
            yield size, size == len(parts), Rows.of(parts[:size], arena.rules), held_out

    def _of_records(self, arena: Arena) -> Iterator[tuple[int, bool, Rows, Rows]]:
        rules, split = arena.rules, self.records.collect(arena)
        held_out = Rows.of([played_rows(split.held_out, rules, self.evaluation, MOST_TURNS)], rules)
        for size in split.sizes():
            rows = played_rows(split.training[:size], rules, self.evaluation, MOST_TURNS)
            yield size, size == len(split.training), Rows.of([rows], rules), held_out

    def _step(self, games: int, rules: Rules, training: Rows, held_out: Rows) -> Step:
        models, measures = [], []
        fitted: dict[str, list[Ranker]] = {}
        for depth, stage in list(enumerate(STAGES, start=2))[self.model_depth - 2 :]:
            key = "all" if self.uses_records else stage
            probes = 0 < self.probe_depth <= depth
            rows = training if self.uses_records else _of_stage(training, depth, FEWEST_NODES)
            if not len(rows.table):
                continue
            if len(fitted.get(key, [])) <= probes:
                fitted[key] = self._fit(rows, probes)
            models += [
                Model(stage, bool(probed), ranker.outputs.astype(int).tolist(), ranker.tables())
                for probed, ranker in enumerate(fitted[key])
            ]
            tested = held_out if self.uses_records else _of_stage(held_out, depth, 0)
            if len(tested.table):
                measures.append(_measures(tested, fitted[key][0]))
        accuracy, baseline, loss = np.hstack(measures or [np.full((3, 1), np.nan)]).mean(axis=1)
        return Step(games, self._policy(rules, models), "", accuracy, baseline, loss)

    def _fit(self, rows: Rows, probes: bool) -> list[Ranker]:
        """The model for all moves, and then perhaps the one for its shortlist."""
        groups = ("moves.",) if self.uses_records else ("moves.", "recency.")
        plain = [name for name in self._inputs(rows) if name.startswith(groups)]
        rankers = [Ranker.fit(rows, plain, hidden=self.model == "network")]
        if probes:
            rows = rows.where(rows.ranks(rankers[0].scores(rows)) < self.shortlist)
            rows = rows.where(rows.in_node(np.maximum, rows["cuts"]) > 0)
            probed = plain + [name for name in self._inputs(rows) if name.startswith("probes.")]
            rankers.append(Ranker.fit(rows, probed, hidden=self.model == "network"))
        return rankers

    def _inputs(self, rows: Rows) -> list[str]:
        """Which seat loses matters through `swing` alone, as any seat may be the root."""
        return [
            name
            for name in rows.inputs
            if not {name, name.partition(".")[0]} & set(self.without)
            and not (name[:-1] == "moves.loss_" and "moves.swing" in rows.inputs)
            # In a sum, what all moves of a node share changes no order.
            and (self.model == "network" or rows.varies_in_a_node(name))
        ]


def _of_stage(rows: Rows, depth: int, fewest: int) -> Rows:
    depths = rows["depth"]
    same_parity = depths % 2 == depth % 2
    own = rows.where(depths == depth if depth < 4 else same_parity & (depths >= depth))
    return own if len(own.starts) >= fewest or depth < 4 else rows.where(same_parity)


def _measures(rows: Rows, ranker: Ranker) -> np.ndarray:
    """For each node: whether the first move cuts, the chance that any does, and the loss."""
    scores = ranker.scores(rows)
    by_chance = rows.by_node(np.add, rows["cuts"]) / rows.lengths
    return np.array([rows["cuts"][rows.ranks(scores) == 0], by_chance, excess(rows, scores)])


def _exported(training: Rows, held_out: Rows) -> pd.DataFrame:
    table = pd.DataFrame(np.concatenate([training.table, held_out.table]), columns=training.names)
    table.insert(1, "held_out", (table.index >= len(training.table)).astype(int))
    table["node"] += table["held_out"] * len(training.starts)
    return table
