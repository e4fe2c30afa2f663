"""What a case's reference makes of each variant's moves, from a store and its plan."""

import math
from collections.abc import Iterator
from typing import Any

from moveorder.jobs.store import Store
from moveorder.studies.draws import stable_hash
from moveorder.studies.search.analysis.stored import searches
from moveorder_engines.core import LARGEST_EVALUATION, WIN_VALUE

BLUNDER = math.inf

Entry = dict[str, Any]  # a case or a variant, as the stored plan has it
Question = tuple[str, str, int]  # the value of a position's move, to a depth


def positions(case: Entry) -> dict[int, str]:
    return {stable_hash(text): text for trial in case["trials"] for text in trial[2]}


class Judge:
    """Where a variant differs from the reference, both moves are valued in the same way."""

    def __init__(self, store: Store, case: Entry) -> None:
        self._store, self._case = store, case
        (whole, single), texts = case["reference"]["series"], positions(case)
        found = {texts[item]: row for item, [row] in searches(store, whole, texts)}
        self._best = {text: row for text, row in found.items() if row.move and row.plies}
        self._values = {item: value for item, [value] in store.records(single)}
        leads = (abs(_points(row.value)) for row in found.values() if row.value is not None)
        self.cap = int(case["reference"]["cap"] or max(leads, default=0) or 1)  # on a move's regret

    def questions(self) -> Iterator[Question]:
        for variant in self._case["variants"]:
            for _, choices in self._choices(variant):
                yield from (each for choice in choices for each in self._disputed(*choice))

    def totals(self, variant: Entry) -> Iterator[tuple[int, dict[str, int]]]:
        """By trial. A search is left out if the reference has no verdict on it."""
        for key, choices in self._choices(variant):
            regrets = [found for choice in choices if (found := self._regret(*choice)) is not None]
            columns = {
                "judged": len(regrets),
                "agreed": sum(move == self._best[text].move for text, move in choices),
                "mistakes": sum(regret > 0 for regret in regrets),
                "blunders": regrets.count(BLUNDER),
                "regret": int(sum(min(regret, self.cap) for regret in regrets)),
            }
            yield key, columns

    def _choices(self, variant: Entry) -> Iterator[tuple[int, list[tuple[str, str | None]]]]:
        """For each finished trial, the variant's moves wherever the reference has named one."""
        texts = {trial[0]: trial[2] for trial in self._case["trials"][slice(*variant["share"])]}
        for key, rows in searches(self._store, variant["series"][0], texts):
            made = zip(texts[key], rows, strict=True)
            yield key, [(text, row.move) for text, row in made if text in self._best]

    def _disputed(self, text: str, move: str | None) -> list[Question]:
        best = self._best[text]
        moves = [best.move, move] if best.move and move and move != best.move else []
        return [(text, each, best.plies) for each in moves]

    def _regret(self, text: str, move: str | None) -> float | None:
        values = [self._values.get(stable_hash(*each)) for each in self._disputed(text, move)]
        if not values:
            return 0 if move else BLUNDER
        best, chosen = values
        return None if best is None or chosen is None else regret_of(best, chosen)


def regret_of(best: int, chosen: int) -> float:
    """Giving up a win, or walking into a loss, is a blunder. A slower win is as good as a quick."""
    if _outcome(best) != _outcome(chosen):
        return BLUNDER if best > chosen else 0
    return max(_points(best) - _points(chosen), 0)


def _points(value: int) -> int:
    """Of a win or a loss only the final margin counts, which lies beyond the value of a win."""
    return _outcome(value) * max(abs(value) - WIN_VALUE, 0) if _outcome(value) else value


def _outcome(value: int) -> int:
    return (value > LARGEST_EVALUATION) - (value < -LARGEST_EVALUATION)
