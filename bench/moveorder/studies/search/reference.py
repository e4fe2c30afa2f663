"""A case's reference: the subject that judges the variants' moves. Nobody is charged for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from moveorder.config.sweeps import Keys, expand, shown
from moveorder.errors import InputError
from moveorder.games.position import Position, Rules
from moveorder.jobs.session import Series, Session
from moveorder.jobs.tasks import Job
from moveorder.search.building import AnySearcher
from moveorder.search.subject import Limits, algorithm_of, limits_of, overlay
from moveorder.studies.search.analysis import judging
from moveorder.studies.search.tasks import SearchTask
from moveorder.studies.search.variants import make_variants

BUDGETS_FOR_A_MOVE = 4  # so that a poor move nearly always reaches the depth of the whole search


@dataclass(frozen=True)
class MoveTask(SearchTask):
    """From (position, move, depth) to the value of that move, from empty tables."""

    def settings(self, repeat: int) -> dict[str, Any]:
        return {**super().settings(repeat), "budgets_for_a_move": BUDGETS_FOR_A_MOVE}

    def _search(self, rules: Rules, searcher: AnySearcher, job: Sequence[Any]) -> list[Any]:
        state, move, depth = job
        position, whole = Position(rules, state), limits_of(self.subject)
        limits = Limits(depth, whole.nodes * BUDGETS_FOR_A_MOVE, whole.seconds * BUDGETS_FOR_A_MOVE)
        searcher.reset()
        return [searcher.value_of(position, position.move(move), limits)]


@dataclass(frozen=True)
class Reference:
    label: str
    task: SearchTask

    def declare(self, session: Session, case: str) -> list[Series]:
        """Its searches of positions, and those of single moves."""
        tasks = self.task, MoveTask(**vars(self.task))
        return [session.series(f"the reference of {case}", t.settings(0), t) for t in tasks]


def make_reference(table: Keys, case: Keys, game: Rules) -> Reference:
    """It takes the case's evaluation, and none of its limits or ways to search."""
    if len([*expand(table)]) > 1:
        raise InputError("it is one subject, so it takes no lists")
    [(own, _)] = expand(table)
    inherits = "evaluation" in case and "engine" not in own
    keys = overlay({"evaluation": case["evaluation"]} if inherits else {}, own)
    [variant] = make_variants(keys, {}, game, diagnostics=False, leaders=False)
    if algorithm_of(variant.task.subject).member.name == "maxn":
        raise InputError("maxn cannot value a single move: use best-reply or paranoid")
    return Reference(", ".join(f"{key}={shown(keys[key])}" for key in keys), variant.task)


def position_jobs(rules: Rules, case: dict[str, Any]) -> list[Job]:
    """`case` is an entry of the stored plan."""
    return [(item, [rules.engine.parse(text)]) for item, text in judging.positions(case).items()]


def move_jobs(session: Session, rules: Rules, case: dict[str, Any]) -> list[Job]:
    """Where a variant differs from the reference, both moves are valued in the same way."""
    best, wanted = judging.best_moves(session.store, case), {}
    for variant in case["variants"]:
        for choices in judging.choices(session.store, case, variant).values():
            for text, move in choices:
                if move and text in best and move != best[text].move:
                    for each in move, best[text].move:
                        item = judging.move_item(text, each, best[text].depth)
                        wanted[item] = rules.engine.parse(text), each, best[text].depth
    return list(wanted.items())
