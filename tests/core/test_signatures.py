"""A node count for each member. Stored results trust revisions, so a count may move only with one.

After raising a revision or adding a member, rewrite the pins: MOVEORDER_PIN=1 pytest tests/core
"""

import json
import os
import zlib
from pathlib import Path

import moveorder as mo
from moveorder.members import registry
from moveorder.studies.draws import Draws
from support import all_games, all_specs, built_in

PINS = Path(__file__).with_name("signatures.json")


def positions(game):
    draws, position = Draws("signature"), game.start()
    for ply in range(13 * game.players):
        if ply % (6 * game.players) == 0:
            yield position
        position = position.play(draws.choice(position.legal_moves()))
        if position.is_over:
            return


def signature(kind, name):
    member, found = registry.find(kind, name), []
    specs = [spec for spec in all_specs(kind) if spec.partition("(")[0] == name]
    if kind == "game":
        searches = [(game, {}) for game in all_games() if game.name == name]
    else:
        games = [mo.game(game) for game in member.games or ("othello", "virus(players=3)")]
        usual = {"ordering": "tt+killer", "algorithm": "alpha-beta(deepening=true, table_bits=12)"}
        searches = [
            (game, {**usual, kind: spec})
            for game in games
            for spec in specs
            if "quiescence" not in spec
        ]
    for game, members in searches:
        searcher = mo.Searcher(game, **members)
        for position in positions(game):
            search = searcher.search(position, 4 if kind != "game" and game.name != "chess" else 3)
            found.append((search.nodes + search.probes, search.value, str(search.move)))
    return f"{sum(row[0] for row in found)} nodes, {zlib.crc32(repr(found).encode()):08x}"


def test_counts_change_only_with_a_revision():
    pinned = json.loads(PINS.read_text())
    current = {
        f"{kind} {name}, revision {member.revision()}": signature(kind, name)
        for kind in registry.KINDS
        for name, member in sorted(built_in(kind).items())
        if name in all_specs(kind)
    }
    moved = [member for member in current if pinned.get(member, current[member]) != current[member]]
    # One member's new revision may move the counts of the others that it is searched with.
    if os.environ.get("MOVEORDER_PIN") and (not moved or pinned.keys() - current.keys()):
        PINS.write_text(json.dumps(pinned := current, indent=1) + "\n")
    assert current == pinned, "raise the edited member's revision, then set MOVEORDER_PIN=1"
