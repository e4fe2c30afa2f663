"""Orderings from parts, against a plain Python twin, and their specs."""

import csv
import random
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import moveorder as mo
from moveorder.members import registry, spec
from moveorder.members.sums import Modern
from support import ROOT, playout

WHOLE = 2**28
DEPTHS = {"othello": 4, "checkers": 5, "chess": 3, "virus(players=3)": 4}


def toward_zero(top, bottom):
    return abs(top) // bottom * (1 if top >= 0 else -1)


class Table:
    """With a dictionary, so no two keys ever share an entry."""

    def __init__(self, part):
        self.part, self.values, self.tries, self.clock = part, Counter(), Counter(), 0

    def key(self, node, move):
        own = dict(node.features()) | dict(node.features(move))
        key = [self.words(self.part.key, own, move, node.ply, node.depth)]
        if after := self.part.after:
            seen = node.earlier_features(after)
            words = self.part.earlier or self.part.key
            earlier = seen is not None and node.previous[-after]
            key.append(earlier and self.words(words, seen, earlier, node.ply - after, node.depth))
        return tuple(key)

    def words(self, text, features, move, ply, depth):
        action = move.identity % 2**move.game.engine.action_bits
        known = {"move": move.identity, "action": action, "seat": move.seat}
        return tuple({**features, **known, "ply": ply, "depth": depth}[w] for w in text.split())

    def score(self, node, move):
        part, key = self.part, self.key(node, move)
        value = self.values[key]
        if part.rule == "feature":
            return WHOLE * key[0][0]
        if part.rule == "recency":
            return value and WHOLE * part.half_life // (part.half_life + self.clock - value)
        if part.rule == "replies":
            return 2**8 * value
        if part.rule == "ratio":
            return 2**8 * ((value << 20) // (self.tries[key] + 1))
        return value * (WHOLE // (256 * (part.ceiling if part.rule == "gravity" else 1024)))

    def update(self, node, best, cutoff):
        part, rank, depth = self.part, node.tried.index(best), node.depth
        credits = {"cutoffs": cutoff, "above-alpha": node.value > node.alpha, "best": True}
        bonuses = {"one": 1, "depth": depth, "square": depth**2, "exponential": 2**depth}
        gain, loss = bonuses.get(part.bonus, rank), bonuses.get(part.bonus, 1)
        if part.rule == "ratio" and (credits[part.credit] or part.tries == "all"):
            self.values[self.key(node, best)] += gain * credits[part.credit]
            for move in node.tried:
                self.tries[self.key(node, move)] += gain
        elif part.rule == "recency" and credits[part.credit]:
            self.values[self.key(node, best)] = self.clock = self.clock + 1
        elif part.rule in ("gravity", "sum") and credits[part.credit]:
            for move in node.tried[:rank]:
                self.add(self.key(node, move), -(256 * loss * part.penalty // 100))
            self.add(self.key(node, best), 256 * gain)

    def add(self, key, bonus):
        if self.part.rule == "gravity":
            ceiling = 256 * self.part.ceiling
            bonus = max(-ceiling, min(bonus, ceiling))
            bonus -= toward_zero(self.values[key] * abs(bonus), ceiling)
        self.values[key] += bonus


class Twin(mo.Ordering):
    def __init__(self, parts):
        self.tables, self.usual, self.keys = [Table(part) for part in parts], {}, {}
        self.counting = [table for table in self.tables if table.part.rule == "replies"]

    def start_search(self, root):
        for table in self.tables:
            for counts in table.values, table.tries:
                for key in counts:
                    counts[key] = toward_zero(counts[key], 2**table.part.ageing)

    def score_all(self, node, moves):
        if node.ply and (keys := self.keys.get(node.ply - 1, {}).get(node.previous[-1])):
            count, usual = 256 * len(moves), self.usual.get(node.ply, 256 * len(moves))
            usual = self.usual[node.ply] = usual + toward_zero(count - usual, 4)
            fewer = toward_zero(2**20 * (usual - count), usual + count)
            for table, key in zip(self.counting, keys, strict=True):
                table.values[key] += toward_zero(fewer - table.values[key], table.part.ceiling)
        self.keys[node.ply] = {move: [t.key(node, move) for t in self.counting] for move in moves}
        return [sum(t.part.weight * t.score(node, move) for t in self.tables) for move in moves]

    def update(self, node, best, cutoff):
        for table in self.tables:
            table.update(node, best, cutoff)


def trial(name, ordering, algorithm="alpha-beta"):
    game = mo.game(name)
    searcher = mo.Searcher(game, ordering=ordering, algorithm=algorithm)
    found = [searcher.search(at, DEPTHS[name]) for at in playout(game, 2)[12 : 19 : game.players]]
    return [(search.value, search.move, search.nodes) for search in found]


def twin_of(text, name):
    return Twin(registry.resolve("ordering", text).build().parts(mo.game(name).engine))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("othello", "scan"),
        ("virus(players=3)", "tromp"),
        ("checkers", "stats(key='action ply', rule=sum, bonus=exponential, penalty=35, ageing=1)"),
        ("othello", "stats(key='flips seat empty', rule=ratio, tries=all, bonus=depth, ageing=2)"),
        ("othello", "stats(key='move depth', rule=ratio, credit=best)"),
        ("virus(players=3)", "stats(key='seat gain', credit=best, penalty=0, ceiling=50)"),
        ("checkers", "stats(key='frees blocks', after=2, earlier='piece target', weight=-1)"),
        ("checkers", "sum(3*stats(rule=recency, half_life=3), 2*stats, -1*feature(name=exposed))"),
        ("othello", "sum(stats(rule=recency, credit=best), 50*tromp, stats(rule=ratio))"),
        ("chess", "sum(stats(key='checks piece', after=1), feature(name=exchange))"),
        ("othello", "stats(key='flips ply', rule=replies, ceiling=3)"),
        ("chess", "modern"),
        ("othello", "modern(recency=4)"),
        ("checkers", "blend"),
    ],
)
@pytest.mark.slow
def test_a_sum_searches_what_its_twin_does(name, text, monkeypatch):
    parts = Modern.parts  # whose five hashed tables would share a few entries
    monkeypatch.setattr(
        Modern, "parts", lambda *to: [replace(p, table_bits=24) for p in parts(*to)]
    )
    assert trial(name, text) == trial(name, twin_of(text, name)) != trial(name, "none")


def test_it_does_so_with_a_table_and_tests_too():
    algorithm, twin = "pvs(deepening=true, tests=all)", twin_of("modern", "checkers")
    assert trial("checkers", "modern", algorithm) == trial("checkers", twin, algorithm)


@pytest.mark.parametrize("name", DEPTHS)
def test_recency_is_history_ads_and_a_plain_sum_is_history(name):
    assert trial(name, "stats(rule=recency)") == trial(name, "history-ads")
    summed = "stats(rule=sum, credit=best, bonus=exponential, penalty=0)"
    assert trial(name, summed) == trial(name, "history")


@pytest.mark.parametrize("name", DEPTHS)
def test_only_features_cost_glances(name):
    def glances(ordering):
        return mo.search(mo.game(name).start(), 4, ordering=ordering).glances

    blind = [
        "blend",
        "scan",
        "tromp",
        "modern(captures=false)",
        "stats(key='action seat ply', after=2)",
    ]
    sighted = ["stats(key=target)", "stats(key='move lead')", "stats(after=1, earlier=target)"]
    assert not any(map(glances, blind))
    assert all(map(glances, sighted))


def test_the_largest_sum_saturates_and_keeps_its_order():
    part = "1000*stats(rule=sum, bonus=exponential, penalty=1000)"
    position, found = mo.game("connect-four(columns=4, rows=4)").start(), []
    for ordering in f"sum({', '.join([part] * 16)})", f"sum({part})":
        searcher = mo.Searcher(position.game, ordering=ordering, diagnostics=True)
        found.append(searcher.search(position, 40).diagnostics)
    assert found[0] == found[1]
    assert max(abs(score) for rows in searcher.learned().values() for _, score in rows) == 2**38


def test_the_shipped_settings_are_those_that_tuning_found():
    with (ROOT / "bench" / "tuned.csv").open() as file:
        best = {row["name"]: row["best"] for row in csv.DictReader(file)}
    for name in "modern", "blend", "policy":
        assert registry.spelling("ordering", best[name]) == registry.spelling("ordering", name)


def test_a_sum_has_one_spelling():
    terms = ["2 * stats(key='target  piece', after=1)", "scan", "feature(weight=-3, name=checks)"]
    spellings = set()
    for seed in range(6):
        random.Random(seed).shuffle(terms)
        spellings.add(registry.spelling("ordering", f"tt + sum( {' , '.join(terms)}, )"))
    [text] = spellings
    assert text == registry.spelling("ordering", text)
    assert text == (
        "tt+sum(-3*feature(name=checks), stats(credit=above-alpha, bonus=one, ceiling=32), "
        '2*stats(key="piece target", after=1))'
    )


def test_lists_sweep_the_terms_of_a_sum():
    swept = dict(spec.sweep("sum([1, 2]*stats(ceiling=[8]), [0, 3]*stats(after=1))"))
    assert len(swept) == 4
    wanted = {"stats.1.weight": 2, "ceiling": 8, "stats.2.weight": 0}
    assert swept["sum(2*stats(ceiling=8), 0*stats(after=1))"] == wanted
    config = {"cases": [{"game": "othello", "depth": 4, "trials": 3, "lead_in": 3}]}
    orderings = ["stats", "sum(stats, [0, 1]*stats(after=1))"]
    nodes = mo.run(config, jobs=1, progress=False, orderings=orderings).summary["mean_nodes"]
    assert nodes[0] == nodes[1] != nodes[2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sum", "it needs terms"),
        ("sum(killer, stats)", "each must be stats or feature"),
        ("sum(sum(stats))", "expected '='"),
        ("sum(stats+killer)", r"expected ',' or '\)'"),
        ("sum(0.5*stats)", "weight must be an integer"),
        ("sum(2*stats(weight=3))", "weight is given twice"),
        ("sum(0*stats)", "weights are all 0"),
        (f"sum({'stats, ' * 17})", "at most 16 terms"),
        ("killer(stats)", "expected a parameter"),
        ("stats(weight=2)", "weight does nothing"),
        ("sum(stats(rule=sum, ceiling=9))", "ceiling does nothing"),
        ("stats(rule=recency, penalty=0)", "penalty does nothing"),
        ("stats(half_life=3)", "half_life does nothing"),
        ("stats(earlier=target)", "earlier does nothing"),
        ("stats(key='move seat')", "do nothing beside move"),
        ("stats(key='ply empty')", "the same for all moves"),
        ("stats(key='')", "the same for all moves"),
        ("stats(key=flps)", "in othello: .*no feature 'flps'.*flips"),
        ("feature(name=move)", "not one feature"),
        ("feature(name='flips gain')", "not one feature"),
        ("stats(ceiling=1..64)", "a range is for `moveorder tune`"),
    ],
)
def test_what_cannot_act_is_refused(text, message):
    with pytest.raises(mo.SpecError, match=message):
        mo.search(mo.game("othello").start(), 2, ordering=text)


class Following(mo.Ordering):
    """It reads whole rows, and each earlier move's from the position where that was made."""

    def __init__(self, feature):
        self.feature = feature

    def score(self, node, move):
        earlier = node.earlier_features(2)
        assert (earlier is None) == (node.ply < 2)
        wanted = 3 if earlier is None else earlier[self.feature]
        return -abs(node.features(move)[self.feature] - wanted)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["chess", "checkers"])
def test_a_compiled_plug_in_reads_one_feature_as_python_reads_them_all(name):
    mo.load_plugins(Path(__file__).with_name("following.pyx"))
    position = playout(mo.game(name), 3)[24]
    for feature in position.game.move_features:
        orderings = f"following(feature={feature})", Following(feature)
        found = [mo.search(position, 4 - (name == "chess"), ordering=each) for each in orderings]
        assert found[0].nodes == found[1].nodes and found[0].glances, feature


def test_earlier_features_are_those_of_the_position_that_the_move_was_made_in():
    root, seen = mo.game("othello").start().play("f5 d6 c3"), set()

    class Looks(mo.Ordering):
        def score(self, node, move):
            for plies, earlier in enumerate(reversed(node.previous), 1):
                before = root.play(*node.previous[:-plies])
                assert node.earlier_features(plies) == before.features(earlier)
                seen.add(plies)
            assert node.earlier_features(node.ply + 1) is None
            return 0

    mo.search(root, 3, ordering=Looks())
    assert seen == {1, 2}
