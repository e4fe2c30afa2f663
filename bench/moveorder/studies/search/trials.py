"""Which trials a case has: accepted candidates or a file's positions, whole or in two halves."""

from collections.abc import Hashable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from moveorder.errors import RunError
from moveorder.games.traits import traits_of
from moveorder.jobs.session import Series, Session
from moveorder.studies.draws import stable_hash
from moveorder.studies.search.cases import Case

GENERATOR_REVISION = 1
LARGEST_ROUND = 10_000  # candidates, to bound the memory
# Distinct trials have run out after this many candidates in a row that give none...
PATIENCE = 1000
PATIENCE_PER_TRIAL = 20  # ...and this many more for each trial found

# A source game's number decides its half: (first, step).
SOURCES = {"all": (0, 1), "tune": (0, 2), "test": (1, 2)}


@dataclass(frozen=True, slots=True)
class Trial:
    source: str  # the candidate's number, or the place in a file
    positions: Sequence[str]
    moves: Sequence[int]  # how many each position has
    answers: Sequence[Any] = ()  # what a file says of each position
    name: str = field(default="", kw_only=True)  # what it calls the first

    @property
    def key(self) -> int:
        return stable_hash(*self.positions)


@dataclass
class TrialSet:
    """The trials of one case and split, and what was left out on the way."""

    case: Case
    split: str
    trials: list[Trial] = field(default_factory=list)
    ended: int = 0
    repeated: int = 0
    skipped: int = 0  # bad records
    unused: int = 0  # of a file's trials, beyond those wanted
    fruitless: int = 0  # the offers since the last that was accepted
    shared: int = 0  # positions left out of `tune`, as `test` has them
    # For each trial, what its positions have in common with their transpositions.
    identities: set[tuple[Hashable, ...]] = field(default_factory=set)

    @property
    def wanted(self) -> int | None:
        trials = self.case.keys.trials
        return trials and trials * (1 if self.case.keys.paired else len(self.case.variants))

    @property
    def is_full(self) -> bool:
        return len(self.trials) == self.wanted

    @property
    def offers(self) -> int:
        return len(self.trials) + self.ended + self.repeated

    def offer(self, trial: Trial | None, reserved: set[Hashable]) -> None:
        """Accept a trial, less any reserved positions, unless it has ended or is a repeat."""
        self.fruitless += 1
        if trial is None:
            self.ended += 1
            return
        rules, traits = self.case.game, traits_of(self.case.game)
        found = [traits.without_history(rules.parse(text)) for text in trial.positions]
        kept = [at for at, each in enumerate(found) if each not in reserved]
        identity = tuple(found[at] for at in kept)
        if not kept or identity in self.identities:
            self.repeated += 1
            return
        self.fruitless = 0
        self.identities.add(identity)
        self.trials.append(trial if len(kept) == len(found) else _only(trial, kept))
        self.shared += len(found) - len(kept)


def declare_candidates(session: Session, case: Case) -> Series:
    assert case.generator is not None
    settings = {"candidates": GENERATOR_REVISION, **asdict(case.generator)}
    return session.series(f"the trials of {case.label}", settings, case.generator)


def generate(session: Session, sets: list[TrialSet], reserved: dict[str, set[Hashable]]) -> None:
    """Fill the sets, in rounds. Candidates are accepted in order, whoever drew them."""
    while sets := [found for found in sets if not found.is_full]:
        work = [(declare_candidates(session, found.case), _next_round(found)) for found in sets]
        session.run("Making trials", [(series, [(k, k) for k in ks]) for series, ks in work])
        for found, (series, numbers) in zip(sets, work, strict=True):
            candidates = dict(session.store.records(series.id, numbers))
            for k in (k for k in numbers if not found.is_full):
                if k not in candidates:
                    raise RunError(f"making trial {k} of {found.case.label} crashes its worker")
                trial = candidates[k] and Trial(str(k), *zip(*candidates[k], strict=True))
                found.offer(trial, reserved.get(found.case.game.name, set()))
                if found.fruitless >= PATIENCE + PATIENCE_PER_TRIAL * len(found.trials):
                    raise session.config.error(found.case.place, _shortage(found))


def _next_round(found: TrialSet) -> range:
    """Enough candidates to finish at the rate so far, but no more than doubles the work."""
    accepted, seen, (first, step) = len(found.trials), found.offers, SOURCES[found.split]
    expected = ((found.wanted or 0) - accepted) * (seen + 1) // (accepted + 1)
    size = min(max(expected, found.fruitless), max(seen, PATIENCE), LARGEST_ROUND)
    return range(first + step * seen, first + step * (seen + size), step)


def _shortage(found: TrialSet) -> str:
    advice = "a lead-in, such as lead_in = 5, or more turns"
    if found.ended > found.repeated:
        advice = "a shorter lead-in or fewer turns, as most of the games end too soon"
    return (
        f"{found.wanted:,} trials are needed, but only {len(found.trials):,} distinct ones "
        f"exist among {found.offers:,} candidates, of which the last {found.fruitless:,} gave "
        f"nothing new. Ask for fewer trials, or use {advice}"
    )


def _only(trial: Trial, kept: list[int]) -> Trial:
    parts = trial.positions, trial.moves, trial.answers
    positions, moves, answers = ([part[at] for at in kept if part] for part in parts)
    return Trial(trial.source, positions, moves, answers, name=trial.name)  # type: ignore[arg-type]
