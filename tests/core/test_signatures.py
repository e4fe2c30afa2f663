"""Node counts for each member. Stored results trust revisions, so a count may move only with one.

Every value of a choice or a switch has a signature, and every number a second one. The searches go
deep enough for lookaheads, re-searches and replaced entries, with and without limits.

After raising a revision or adding a member, rewrite the pins: MOVEORDER_PIN=1 pytest tests/core
"""

import json
import os
import zlib
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.members import registry
from moveorder.members.switches import AIDS
from moveorder.studies.playing.games import play_game
from moveorder.studies.playing.player import Player
from moveorder.studies.playing.teaching import teach
from support import (
    ROOT,
    after_table,
    algorithm_for,
    all_games,
    all_specs,
    built_in,
    made_to_act,
    playout,
)

PINS = Path(__file__).with_name("signatures.json")
DEPTHS = {"othello": 6, "checkers": 7, "relaxed-checkers": 6, "virus": 6, "chess": 4}
DEPTHS |= {"connect-four": 7, "einstein": 5, "uniform-tree": 4}
WITH_CHANCE = "einstein", "uniform-tree(outcomes=3)"
GAMES = ("othello", "virus(players=4)")
WIDE_GAMES = {"probe-recall": ("othello", "virus(players=2)")}  # where it looks ahead
WIDE_GAMES["patterns"] = ("othello",)  # whose tables are shipped
WIDE_GAMES["threat-ads"] = ("virus(players=4)",)
WIDE_GAMES |= dict.fromkeys(("expectimax", "star1", "star2"), WITH_CHANCE)
DEEPENING = "alpha-beta(deepening=true, table_bits=12)"
LIMIT = 3000
HAS_OPENSPIEL = bool(find_spec("pyspiel"))  # the checks of other platforms go without extras
SPIEL_GAMES = "openspiel(name=mancala)", "openspiel(name=amazons, board_size=6)"

# What only parameters together, or members together, reach.
COMBINATIONS = {
    "ordering": [
        "history-ads(rule=move-ahead, k=3, limit=8)",
        "history-ads(rule=pos, k=3, limit=8)",
        "threat-ads(rule=pos, k=1)",
        "feature(name=gain)+tromp+scan",
        "sum(3*stats(rule=recency, half_life=4), stats(key='gain lead', after=2, earlier=target))",
        "probe-recall(min_moves=2, probe_depth=2)",
        "tt+static+killer+history+random",
        "killer+probe-recall(min_moves=2)",
    ],
    "algorithm": ["alpha-beta(table_bits=4, table=true)", "mtd(quiescence=true, reuse=deeper)"],
}


@cache
def positions(game):
    """The start, the middle and the end of a game, where passes and wins are in sight."""
    played = [at for at in playout(game, 1, 70) if not at.is_over]
    return played[0], played[len(played) // 3], played[-min(len(played), 8)]


def signature(found):
    return f"{sum(row[0] for row in found)} nodes, {zlib.crc32(repr(found).encode()):08x}"


def searches(game, depth, **keys):
    """Diagnostics take another path through the search, and show where a limit stopped it."""
    for limit in None, LIMIT:
        searcher = mo.Searcher(game, diagnostics=bool(limit), **keys)
        for position in positions(game):
            found = searcher.search(position, depth, node_limit=limit)
            counts = found.nodes, found.probes, found.quiescence_nodes, found.researches
            by_ply = limit and found.diagnostics.nodes_by_ply
            yield sum(counts[:3]), *counts, by_ply, found.value, str(found.move)


def member_searches(kind, spec):
    first = registry.resolve_stack(kind, spec)[0].member
    games = ["chess"] if "quiescence" in spec else first.games or WIDE_GAMES.get(first.name, GAMES)
    for game in map(mo.game, games):
        depth = DEPTHS[game.name]
        if kind == "ordering":
            keys = {"ordering": spec, "algorithm": algorithm_for(spec)}
            yield from searches(game, depth - (first.name in ("minimal", "oracle")), **keys)
            if first.name != "minimal":
                yield from searches(game, depth - 2, ordering=spec, algorithm=DEEPENING)
        elif kind == "selectivity":
            keys = {"ordering": "tt+killer", "algorithm": DEEPENING, "selectivity": spec}
            yield from searches(game, depth, **keys)
        elif kind == "evaluation":
            depth -= 3 * (first.name == "playouts")
            yield from searches(game, depth - 1, evaluation=spec, ordering="static+killer")
        else:
            depth -= 1 + (first.name in ("minimax", "maxn", "expectimax")) + ("quiescence" in spec)
            deepening = str(registry.resolve(kind, spec, deepening=True))
            for algorithm in spec, deepening:
                depth = 1 if algorithm.startswith("minimax") and "quiescence" in spec else depth
                ordering = after_table(algorithm, "killer")
                yield from searches(game, depth, algorithm=algorithm, ordering=ordering)


def solutions(switch="", **keys):
    for game, left in ("othello", 14), ("connect-four(columns=5, rows=5)", 18):
        if switch.removesuffix("=true") in set(AIDS) - set(mo.game(game).engine.aids()):
            continue
        for position in (playout(mo.game(game), seed) for seed in (1, 2)):
            root = next(at for at in position if at.game.engine.moves_left(at.state) <= left)
            found = mo.solve(root, **keys)
            yield found.nodes + found.probes, found.probes, found.value, [*map(str, found.line)]


def specs_of(kind):
    specs = all_specs(kind)
    for name, member in sorted(built_in(kind).items()):
        for key, parameter in member.parameters.items() if name in specs else ():
            if parameter.kind in (int, float) and not parameter.choices:
                usual = parameter.default or 0
                other = usual + 1 if parameter.kind is int else usual / 2
                specs.append(made_to_act(kind, f"{name}({key}={other})"))
    return [*filter(None, specs), *COMBINATIONS.get(kind, [])]


def label(kind, spec):
    revisions = (choice.revision() for choice in registry.resolve_stack(kind, spec))
    return f"{kind} {spec}, revision {'+'.join(revisions)}"


def signatures_of_files(folder):
    files = {"prior": ("othello", ROOT / "tests" / "fixtures" / "prior-v1.toml")}
    for name, kind, game in [
        ("library", mo.MoveLibrary, "checkers"),
        ("book", mo.OpeningBook, "othello"),
        ("memory", mo.PositionMemory, "othello"),
    ]:
        knowledge = kind(mo.game(game))
        teach(knowledge, "depth=2, ties=random", 20, opening_plies=1)
        knowledge.save(folder / name)
        files[name] = game, folder / name
    for name, (game, file) in files.items():
        found = searches(mo.game(game), 5, ordering=f"{name}(file='{file}')")
        yield f"ordering {name}, revision {registry.find('ordering', name).revision()}", [*found]


def agents_game(**keys):
    players = [Player(mo.Agent(depth=3, **keys), mo.game("chess")) for _ in range(2)]
    played = play_game(players, seed=[1])
    return [(sum(effort.nodes for effort in played.efforts), played.codes)]


def signatures(folder):
    for game in all_games():
        depth = DEPTHS.get(game.name, 4) - (game.players > 3)
        found = [*searches(game, depth, ordering="history"), *searches(game, 3, algorithm="mtd")]
        yield label("game", str(game)), found
    for game in *WITH_CHANCE, *["openspiel(name=pig)"] * HAS_OPENSPIEL:
        found = searches(mo.game(game), 3, ordering="shallow(depth=1, min_depth=2)")
        yield label("game", game).partition("-openspiel-")[0], [*found]
    for game in SPIEL_GAMES if HAS_OPENSPIEL else ():
        found = searches(mo.game(game), 3, preset="classic", evaluation="playouts(games=1)")
        yield label("game", game).partition("-openspiel-")[0], [*found]  # in any version of theirs
    for kind in "evaluation", "ordering", "algorithm", "selectivity":
        for spec in specs_of(kind):
            yield label(kind, spec), [*member_searches(kind, spec)]
    for switch in "start=quickest", "bounds=true", "safe_moves=true", "mirrors=true", "finish=true":
        spec = f"mtd(table_bits=14, {switch})"
        yield f"{label('algorithm', spec)}, to the end", [*solutions(switch, algorithm=spec)]
    yield "preset solver", [*solutions(), *solutions(wdl=True)]
    yield "preset selective", [*searches(mo.game("chess"), 7, preset="selective")]
    for game in "checkers", "focus(players=3)":
        found = searches(mo.game(game), 2, algorithm="paranoid(quiescence=true)")
        yield f"{label('game', game)}, with quiescence", [*found]
    yield from signatures_of_files(folder)
    yield "agent ties=random", agents_game(ties="random")
    yield "agent ties=first", agents_game()


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    return {name: signature(found) for name, found in signatures(tmp_path_factory.mktemp("files"))}


def test_every_member_has_a_signature(current):
    signed = {tuple(name.replace("(", " ").replace(",", " ").split()[:2]) for name in current}
    unsigned = {(kind, name) for kind in registry.KINDS for name in built_in(kind)} - signed
    assert unsigned == (set() if HAS_OPENSPIEL else {("game", "openspiel")})


def test_counts_change_only_with_a_revision(current):
    pinned = json.loads(PINS.read_text())
    if not HAS_OPENSPIEL:
        current = current | {name: pinned[name] for name in pinned if "game openspiel(" in name}
    moved = [member for member in current if pinned.get(member, current[member]) != current[member]]
    # One member's new revision may move the counts of the others that it is searched with.
    if os.environ.get("MOVEORDER_PIN") and (not moved or pinned.keys() - current.keys()):
        PINS.write_text(json.dumps(pinned := current, indent=1) + "\n")
    assert current == pinned, "raise the edited member's revision, then set MOVEORDER_PIN=1"
