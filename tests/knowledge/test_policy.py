"""The ordering `policy`, and its files."""

import tomllib
import zlib

import pytest

import moveorder as mo
from moveorder.knowledge.weights.policy import SHIPPED, Policy
from moveorder.members import registry
from support import ROOT, all_games, playout

FIXTURE = ROOT / "tests/fixtures/policy-v1.toml"
OTHELLO = mo.game("othello")


class ByHand(mo.Ordering):
    """What the fixture says, without its probes."""

    def score(self, node, move):
        if node.depth < 4:
            return 0
        found = node.features(move)
        if node.depth % 2 == 0:
            by_flips = [0, 30, 45][min((found["flips"] - 1) // 2, 2)]
            return by_flips + [20, 0, -25][min(max(found["around"] - 2, 0), 2)]
        first, second = (-4, 1) if found["flips"] == 1 else (6, 2)
        first, second = (first + 3, second) if found["parity"] else (first, second - 5)
        return 2 * max(first, 0) - 3 * max(second, 0)


def test_the_core_scores_as_a_file_says():
    spec = f"policy(file='{FIXTURE}', recency=false, probes=false)"
    for position in playout(OTHELLO, 1)[10:50:13]:
        ours, by_hand = (mo.search(position, 6, ordering=one) for one in (spec, ByHand()))
        assert (ours.nodes, ours.probes) == (by_hand.nodes, 0)
        assert ours.nodes != mo.search(position, 6).nodes


def test_only_the_shortlist_is_probed():
    position = playout(OTHELLO, 1)[20]
    assert len(position.legal_moves()) > 3
    assert mo.search(position, 4, ordering=f"policy(file='{FIXTURE}')").probes == 3


def test_a_file_is_written_as_it_was_read():
    assert Policy.read(FIXTURE).text() == FIXTURE.read_text()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "reads version 1, not 2"),
        ("moveorder-policy", "moveorder-prior", "is no policy file"),
        ('"othello"', '"chess"', "is a policy for 'chess' with 2 players, not for othello"),
        ("shortlist = 3", "shortlist = 0", "shortlist must be from 1"),
        ("lookahead = 0", "lookahead = -1", "lookahead must be from 0"),
        ("lookahead = 0", "", "'lookahead' is missing"),
        ('"odd"', '"even"', r"models\[3\]: the stage even has such a model already"),
        ('"odd"', "5", r"models\[3\]: stage must be one of"),
        ("moves.around", "moves.height", "needs the input 'moves.height', which othello lacks"),
        ("moves.around", "probes.value", "only a probed model"),
        ("[0, 30, 45]", "[0, 0.5]", r"models\[1\]: 'moves.flips' must have"),
        ("[0, 30, 45]", "[]", "'moves.flips' must have"),
        ("[0, 30, 45]", "[40000]", "within 2,000"),
        ("step = 2", "step = 0", "`step` above 0"),
        ("[-4, 1, ", "[", "8 whole `weights` for each value"),
        ("[2, -3, ", "[", "outputs must be no weights, or 8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, old, new, message):
    (path := tmp_path / "bad.toml").write_text(FIXTURE.read_text().replace(old, new))
    with pytest.raises(mo.FileError, match=message):
        mo.search(OTHELLO.start(), 2, ordering=f"policy(file='{path}')")


def test_every_built_in_game_has_weights_and_a_learner_that_makes_them():
    names = {f"{game.name}-{game.players}" for game in all_games()}
    config = tomllib.loads((ROOT / "experiments/policies.toml").read_text())
    assert names == {path.stem for path in SHIPPED.glob("*.toml")} == set(config["learners"])


def test_the_shipped_weights_change_only_with_a_revision():
    text = "".join(path.read_text() for path in sorted(SHIPPED.glob("*.toml")))
    revision = registry.find("ordering", "policy").revision()
    assert (revision, zlib.crc32(text.encode())) == ("2", 2286446202)


@pytest.mark.parametrize(
    "group", ["moves", "position", "recency", "history", "killers", "previous", "probes"]
)
def test_each_group_of_inputs_takes_part(group):
    def counts(spec):
        return [mo.search(at, 6, ordering=spec).nodes for at in playout(OTHELLO, 2)[20:40:7]]

    assert counts(f"policy({group}=false)") != counts("policy")
