"""Sidawy's genetic algorithm: weight sets breed by how they fare against a fixed opponent."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from statistics import fmean
from typing import Annotated, Literal

from moveorder.members.parameters import Between
from moveorder.studies.draws import dice_for
from moveorder.studies.learn.learner import Step, WeightLearner
from moveorder.studies.learn.records import Count
from moveorder.studies.learn.tasks import Arena, Side
from moveorder_engines.dice import Dice

Genes = tuple[int, ...]  # the weights, phase by phase

LARGEST_GENE = 100


def random_gene(dice: Dice) -> int:
    return dice.below(2 * LARGEST_GENE + 1) - LARGEST_GENE


def roulette(fitness: Sequence[float], dice: Dice) -> int:
    """An index, in proportion to its fitness above the lowest; any, if all are equal."""
    edges = list(accumulate(value - min(fitness) for value in fitness))
    if edges[-1] == 0:
        return dice.below(len(fitness))
    return bisect_right(edges, dice.uniform() * edges[-1], hi=len(edges) - 1)


def offspring(
    population: Sequence[Genes], fitness: Sequence[float], mutation: float, dice: Dice
) -> list[Genes]:
    """Each pair of parents is cut at one point, and gives both ways of joining the parts."""
    children: list[Genes] = []
    while len(children) < len(population):
        first, second = (population[roulette(fitness, dice)] for _ in range(2))
        cut = 1 + dice.below(len(first) - 1)
        children += [first[:cut] + second[cut:], second[:cut] + first[cut:]]
    return [
        tuple(random_gene(dice) if dice.uniform() < mutation else gene for gene in child)
        for child in children[: len(population)]
    ]


class Genetic(WeightLearner):
    generations: Count = 100
    population: Annotated[int, Between(2, 1000)] = 8
    openings: Count = 10  # for each set in each generation, played from both seats
    fitness: Literal["margin", "score"] = "margin"
    mutation: Annotated[float, Between(0, 1)] = 0.05  # the chance for each weight
    patience: Count = 20  # generations without a better mean fitness that make a plateau
    opponent: str = "strength"  # until the first plateau
    every: Count = 10  # generations between points of the curve
    title_openings: Count = 50

    def plan(self) -> list[tuple[Side, int]]:
        bouts = self.generations * (1 / self.every + 1 / self.patience)
        openings = self.generations * self.population * self.openings + bouts * self.title_openings
        typical = self.against(self.features)
        return [(self.against(self.opponent), 0), (typical, 2 * round(openings))]

    def steps(self, arena: Arena) -> Iterator[Step]:
        dice = dice_for(arena.stream("breeding"))
        opponent, population = self.against(self.opponent), self._founders(dice)
        holder: Genes | None = None
        games, plateaus, best_mean, stalled = 0, 0, -math.inf, 0
        for generation in range(1, self.generations + 1):
            fitness = self._fitness(arena, generation, population, opponent)
            games += 2 * self.openings * len(set(population))
            champion = population[fitness.index(max(fitness))]
            stalled = 0 if fmean(fitness) > best_mean else stalled + 1
            best_mean = max(best_mean, fmean(fitness))
            is_plateau = stalled >= self.patience or len(set(population)) == 1
            is_point = generation % self.every == 0 or generation in (1, self.generations)

            # A fresh population need not reach the last one's level, so the result is not the
            # latest champion, but whichever has held its own against those that came after it.
            if holder is None:
                holder = champion
            elif (is_plateau or is_point) and champion != holder:
                games += 2 * self.title_openings
                holder = self._winner(arena, generation, champion, holder)

            if is_plateau:
                opponent, population = self.side(champion), self._founders(dice)
                plateaus, best_mean, stalled = plateaus + 1, -math.inf, 0
            else:
                population = offspring(population, fitness, self.mutation, dice)
            if is_point:
                remark = f"generation {generation:,}, plateaus {plateaus:,}"
                yield Step(games, self.weights(holder), remark)

    def _fitness(
        self, arena: Arena, generation: int, population: list[Genes], opponent: Side
    ) -> list[float]:
        sides = [self.side(genes) for genes in population]
        played = arena.play(f"generation {generation}", sides, opponent, self.openings)
        return [
            fmean(getattr(game, self.fitness) for pair in pairs for game in pair)
            for pairs in played
        ]

    def _winner(self, arena: Arena, generation: int, challenger: Genes, holder: Genes) -> Genes:
        [played] = arena.play(
            f"title {generation}", [self.side(challenger)], self.side(holder), self.title_openings
        )
        return challenger if fmean(game.score for pair in played for game in pair) > 0.5 else holder

    def _founders(self, dice: Dice) -> list[Genes]:
        length = len(self.from_pieces) * len(self.feature_set.names)
        return [tuple(random_gene(dice) for _ in range(length)) for _ in range(self.population)]
