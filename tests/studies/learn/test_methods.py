"""The arithmetic of each learner, on data whose right answer is known."""

import random
from collections import Counter

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import moveorder as mo
from moveorder.knowledge.weights.evaluation import FEATURE_SETS
from moveorder.studies.draws import dice_for
from moveorder.studies.learn import fitting
from moveorder.studies.learn.fitting import Discriminant, Regression
from moveorder.studies.learn.genetic import Genetic, offspring, roulette
from moveorder.studies.learn.priors import Choices
from moveorder.studies.learn.records import Record
from moveorder.studies.learn.reward import Habits, Reward
from moveorder.studies.learn.samples import Sample
from moveorder.studies.learn.tasks import Outcome

CHECKERS = mo.game("checkers")
OTHELLO = mo.game("othello")


def learner(kind, game=CHECKERS, **keys):
    return kind.read({"method": "", **keys}).for_game(game)


def sample_of(features, results, pieces=10):
    """Five features of checkers, to which the tempo is added."""
    count = len(results)
    table = np.column_stack([features, np.ones(count)]).astype(np.int16)
    return Sample(np.broadcast_to(pieces, count), table, np.array(results, float), np.arange(count))


def two_clouds():
    draw = np.random.default_rng(1)
    won = draw.normal(1, 3, (600, 5)) @ draw.normal(size=(5, 5))
    lost = draw.normal(-1, 2, (400, 5)) @ draw.normal(size=(5, 5))
    return sample_of(np.concatenate([won, lost]).round(), [1] * 600 + [0] * 400)


def random_record(game, seed):
    draw, position, codes = random.Random(seed), game.start(), []
    while moves := position.legal_moves():
        codes.append((move := draw.choice(moves)).code)
        position = position.play(move)
    return Record(game.start().state, codes, position.winner)


def test_positions_are_labelled_for_the_seat_to_move():
    position, codes = OTHELLO.start(), []
    for text in ("e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"):
        codes.append(position.move(text).code)
        position = position.play(text)
    start = OTHELLO.start().state
    records = [Record(start, codes, winner, opening=5) for winner in (0, None, mo.DRAW)]
    sample = Sample.of(records, FEATURE_SETS["othello-features"], OTHELLO)
    assert sample.results.tolist() == [0, 1, 0, 1, 0.5, 0.5, 0.5, 0.5]
    assert sample.pieces.tolist() == [9, 10, 11, 12] * 2
    assert sample.games.tolist() == [0] * 4 + [2] * 4


def test_regression_recovers_the_weights_of_each_phase():
    draw = np.random.default_rng(2)
    truth = np.array([[60, -40, 0, 20, 10, 30], [-30, 50, 20, 0, -10, -20]])
    features, late = draw.integers(-3, 4, (40_000, 5)), draw.random(40_000) < 0.5
    odds = np.sum(sample_of(features, late).features * truth[late.astype(int)], axis=1) / 100
    won = draw.random(40_000) < 1 / (1 + np.exp(-odds))
    sample = sample_of(features, won, pieces=np.where(late, 12, 11))
    weights = learner(Regression, phases=[0, 12, 20]).fit(sample)
    found = np.array([*weights.terms.values()]).T
    assert found[:2] == pytest.approx(truth, abs=5)
    whole_game = learner(Regression).fit(sample)
    assert found[2].tolist() == [row[0] for row in whole_game.terms.values()]
    assert sample.log_loss(weights) < sample.log_loss(whole_game) < np.log(2)
    assert sample.accuracy(weights) == pytest.approx(np.mean((odds > 0) == won), abs=0.01)


def test_a_draw_is_half_a_win():
    sample = sample_of(np.zeros((400, 5)), [1] * 150 + [0.5] * 200 + [0] * 50)
    weights = learner(Regression, penalty=1e-6).fit(sample)
    assert weights.terms["tempo"][0] == pytest.approx(100 * np.log(250 / 150), abs=0.001)


def test_the_discriminant_is_the_log_ratio_of_two_normal_densities():
    sample = two_clouds()
    rows = sample.features[:, :5]

    def log_density(part):
        covariance = np.cov(part.T, bias=True) + np.eye(5) / 12
        return multivariate_normal(part.mean(axis=0), covariance).logpdf(rows) + np.log(len(part))

    expected = log_density(rows[:600]) - log_density(rows[600:])
    assert sample.log_odds(learner(Discriminant).fit(sample)) == pytest.approx(expected, abs=0.02)


def test_with_a_shared_covariance_it_is_the_linear_discriminant(monkeypatch):
    monkeypatch.setattr(fitting, "LEAST_VARIANCE", 0)
    sample = two_clouds()
    rows = sample.features[:, :5].astype(float)
    model = LinearDiscriminantAnalysis(solver="lsqr").fit(rows, sample.results)
    weights = learner(Discriminant, covariance="shared").fit(sample)
    assert not weights.has_products
    assert sample.log_odds(weights) == pytest.approx(model.decision_function(rows), abs=0.001)


def test_the_core_computes_what_was_fitted():
    records = [random_record(OTHELLO, seed) for seed in range(30)]
    fitter = learner(Discriminant, OTHELLO, phases=3)
    weights = fitter.fit(Sample.of(records, fitter.feature_set, OTHELLO))
    engine = weights.engine()
    engine.attach(OTHELLO.engine)
    states = [state for state, _ in records[0].turns(OTHELLO)]
    values = [engine.value(state, OTHELLO.engine.turn(state)) for state in states]
    fitted = Sample.of(records[:1], fitter.feature_set, OTHELLO).log_odds(weights)
    assert values == pytest.approx(100 * fitted, abs=1.01)


def test_reward_follows_the_winner_as_far_as_the_result_surprises():
    def change(result, men):
        before = Habits([[men, 0, 0, 0, 0, 0], [0] * 6], [[1.0] * 6] * 2)
        game = sample_of([[2, -1, 0, 0, 0]], [result])
        after = learner(Reward, phases=[0, 20]).after_game(before, game)
        return np.subtract(after.weights, before.weights)

    assert np.sign(change(1, 0)).tolist() == [[1, -1, 0, 0, 0, 1], [0] * 6]
    assert (change(0, 0) == -change(1, 0)).all()
    assert not change(0.5, 0).any()
    assert 0 < change(1, 200)[0, 0] < change(1, 0)[0, 0] < -change(0, 200)[0, 0] < 5


def test_the_prior_recovers_strengths_whatever_the_company():
    """Move 1 meets only the strongest and move 2 only the weakest, yet they are equal."""
    draw, strengths = random.Random(3), [10, 1, 1, 0.1]
    lists = [[0, 1], [2, 3], [0, 3]] * 4000 + [[0, 1, 2, 3]] * 500
    chosen = [draw.choices(moves, [strengths[move] for move in moves])[0] for moves in lists]
    choices = Choices(np.concatenate(lists), np.array([*map(len, lists)]), np.array(chosen), {})
    ratings = choices.fit(5)
    assert ratings[:4] - ratings[1] == pytest.approx([400, 0, 0, -400], abs=50)
    assert ratings[4] == 0
    assert choices.accuracy(np.zeros(5)) == pytest.approx((6000 + 125) / 12500)
    assert choices.accuracy(ratings) == np.mean(np.array(chosen) == [moves[0] for moves in lists])


def test_roulette_is_in_proportion_to_fitness_above_the_lowest():
    draws = dice_for(1)
    picked = Counter(roulette([-5, -4, -2, -5], draws) for _ in range(4000))
    assert picked == pytest.approx({1: 1000, 2: 3000}, abs=100)
    assert {roulette([3, 3, 3], draws) for _ in range(50)} == {0, 1, 2}


def test_crossover_cuts_once_and_keeps_both_halves():
    draws, cuts = dice_for(2), set()
    for _ in range(100):
        first, second = offspring([(1,) * 5, (2,) * 5], [0, 0], 0, draws)
        assert np.count_nonzero(np.diff(first)) <= 1
        assert len({*np.add(first, second)}) == 1
        cuts |= {*np.flatnonzero(np.diff(first))}
    assert cuts == {0, 1, 2, 3}


def test_mutation_replaces_its_share_of_the_genes():
    children = np.array(offspring([(500,) * 100] * 21, [0] * 21, 0.1, dice_for(3)))
    assert children.shape == (21, 100)
    assert np.mean(children != 500) == pytest.approx(0.1, abs=0.02)
    assert 90 < np.abs(children[children != 500]).max() <= 100


class SumArena:
    """A game that the larger sum of weights wins, by the difference."""

    def __init__(self):
        self.generations = []

    def stream(self, purpose):
        return 4

    def play(self, purpose, sides, opponent, openings):
        sums = [total(side.weights) for side in sides]
        to_beat = total(opponent.weights) if opponent.weights else None
        if purpose.startswith("generation"):
            self.generations.append((sums, to_beat))
        margins = [each - (to_beat or 0) for each in sums]
        return [[[Outcome(float(margin > 0), margin, 0, True, [])]] for margin in margins]


def total(weights):
    return sum(row[0] for row in weights.terms.values())


def test_on_a_plateau_the_champion_becomes_the_opponent_of_a_new_population():
    arena = SumArena()
    steps = list(learner(Genetic, generations=150, patience=10).steps(arena))
    sums, opponents = zip(*arena.generations, strict=True)
    restarts = [at for at in range(1, 150) if opponents[at] != opponents[at - 1]]
    assert opponents[0] is None
    assert len(restarts) >= 2
    assert {len(population) for population in sums} == {8}
    for at in restarts:
        assert opponents[at] == max(sums[at - 1])
        assert len(set(sums[at])) >= 7
    assert np.mean([sums[at - 1] for at in restarts]) > 200 > np.mean([sums[at] for at in restarts])
    results = [total(step.learned) for step in steps]
    assert results == sorted(results)
    assert results[-1] >= max(opponents[at] for at in restarts)
