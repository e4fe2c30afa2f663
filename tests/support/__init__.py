"""What several test files share."""

import csv
import random
from itertools import product
from pathlib import Path

import moveorder as mo
from moveorder.members import registry

ROOT = Path(__file__).parents[2]


def reference(name):
    with (ROOT / "tests" / "reference" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def built_in(kind):
    return {name: found for name, found in registry.members(kind).items() if found.plugin is None}


def ready_games():
    """The names of the built-in games that need no argument."""
    return [name for name, member in built_in("game").items() if not member.needs_argument]


def all_games():
    """Every built-in game that needs no argument, with every number of players."""
    return [
        mo.game(name, players=players)
        for name, member in sorted(built_in("game").items())
        if not member.needs_argument
        for players in getattr(member.parameters.get("players"), "choices", [None])
    ]


def all_specs(kind, game=None):
    """Every built-in member that needs no argument, and each of its choices and switches."""
    specs = []
    for name, member in sorted(built_in(kind).items()):
        if member.needs_argument or (game and member.games and game.name not in member.games):
            continue
        specs.append(name)
        for key, parameter in member.parameters.items():
            values = parameter.choices or ((True, False) if parameter.kind is bool else ())
            specs += [f"{name}({key}={value})" for value in values if value != parameter.default]
    return specs


def playout(game, seed, plies=400):
    """The positions of a random game, the start included."""
    draw = random.Random(seed)
    positions = [game.start()]
    while len(positions) <= plies and (moves := positions[-1].legal_moves()):
        positions.append(positions[-1].play(draw.choice(moves)))
    return positions


def sample_positions(game, seeds=(1, 2)):
    """Early, middle and late positions in which the game goes on."""
    games = [[at for at in playout(game, seed) if not at.is_over] for seed in seeds]
    return [
        played[int(share * (len(played) - 1))] for played, share in product(games, (0.1, 0.5, 1))
    ]
