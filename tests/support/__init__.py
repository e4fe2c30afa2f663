"""What several test files share."""

import csv
import random
from contextlib import suppress
from itertools import product
from pathlib import Path

import moveorder as mo
from moveorder.members import registry
from moveorder.search.fitting import objection_of_chance
from moveorder.search.idle import idle_in_game
from moveorder.search.subject import Subject

ROOT = Path(__file__).parents[2]


def reference(name):
    with (ROOT / "tests" / "reference" / f"{name}.csv").open() as file:
        return list(csv.DictReader(file))


def built_in(kind):
    return {name: found for name, found in registry.members(kind).items() if found.plugin is None}


def ready_games():
    """The names of the built-in games that need no argument."""
    return [name for name, member in built_in("game").items() if not member.needs_argument]


def all_games(chance=False):
    """Every built-in game that needs no argument, with every number of players.

    Those with chance come only if asked for, as alpha-beta, trees and knowledge refuse them.
    """
    games = [
        mo.game(name, players=players)
        for name, member in sorted(built_in("game").items())
        if not member.needs_argument
        for players in getattr(member.parameters.get("players"), "choices", [None])
    ]
    return [game for game in games if chance or not game.has_chance]


def all_specs(kind, game=None):
    """Every built-in member that needs no argument, and each of its choices and switches."""
    specs = []
    for name, member in sorted(built_in(kind).items()):
        if member.needs_argument or (game and member.games and game.name not in member.games):
            continue
        if game and idle_in_game(Subject(**{kind: name}), game):
            continue
        if game and objection_of_chance(Subject(**{kind: name}), game):
            continue
        specs.append(name)
        for key, parameter in member.parameters.items():
            values = parameter.choices or ((True, False) if parameter.kind is bool else ())
            specs += [f"{name}({key}={value})" for value in values if value != parameter.default]
    return [*filter(None, (made_to_act(kind, spec) for spec in specs))]


def made_to_act(kind, spec):
    """With the other parameters that its one needs in a search to some depth. None if none do."""
    others = {
        "algorithm": [{"table": True}, {"deepening": True}, {"deepening": True, "width": 2}],
        "ordering": [{"rule": "move-ahead"}],
    }
    for more in {}, *others.get(kind, []):
        with suppress(mo.SpecError):
            choice = registry.resolve(kind, spec, **more)
            has_table = kind == "algorithm" and choice.build().has_table
            if kind != "algorithm" or not any(choice.idle(solves=False, has_table=has_table)):
                return str(choice) if more else choice.build() and spec
    return None


def algorithm_for(ordering, name="alpha-beta"):
    """Some orderings need a table, or deepening."""
    needs_more = {"tt", "refutation"} & set(ordering.split("+"))
    return f"{name}(deepening=true, table_bits=10)" if needs_more else name


def after_table(algorithm, ordering):
    """The ordering, behind the table's move if the algorithm has a table."""
    has_table = getattr(registry.resolve("algorithm", algorithm).build(), "has_table", False)
    return f"tt+{ordering}" if has_table else ordering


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
