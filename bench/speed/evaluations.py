"""Nodes for each second of CPU with each feature evaluation, beside the default evaluation."""

import tempfile
from dataclasses import replace
from itertools import combinations_with_replacement
from pathlib import Path
from statistics import median

import moveorder as mo
from moveorder.knowledge.weights.evaluation import FEATURE_SETS
from moveorder.studies.playing.openings import draw_openings

DEPTHS = {"othello": 7, "checkers": 9}
ROUNDS = 5


def positions(game: mo.Rules) -> list[mo.Position]:
    return [
        game.start().play(mo.Move(game, code) for code in opening.moves)
        for opening in draw_openings(game, 20, 20, seed=1)
    ]


def rate(roots: list[mo.Position], depth: int, evaluation: str) -> float:
    found = [mo.search(at, depth, ordering="history-ads", evaluation=evaluation) for at in roots]
    return sum(each.nodes for each in found) / sum(each.seconds for each in found)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for name, depth in DEPTHS.items():
            evaluations = {"strength": "strength"}
            for features in (each for each in FEATURE_SETS.values() if name in each.games):
                weights, path = features.hand_set(), Path(folder, f"{features.name}.toml")
                pairs = combinations_with_replacement(features.names, 2)
                products = {"*".join(pair): (0.0,) for pair in pairs}
                path.write_text(replace(weights, terms={**weights.terms, **products}).text())
                evaluations[features.name] = features.name
                evaluations[f"{features.name} with products"] = f"{features.name}(weights='{path}')"
            roots = positions(mo.game(name))
            for label, evaluation in evaluations.items():
                speed = median(rate(roots, depth, evaluation) for _ in range(ROUNDS))
                print(f"{name:<10}{label:<34}{speed / 1e6:6.1f} million nodes/s")


if __name__ == "__main__":
    main()
