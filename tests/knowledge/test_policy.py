"""The ordering `policy`, and its files."""

import csv
import tomllib
import zlib
from statistics import geometric_mean

import pytest

import moveorder as mo
from moveorder.knowledge.weights.policy import SHIPPED, Policy, Settings
from moveorder.members import registry
from support import ROOT, playout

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
    spec = f"policy(file='{FIXTURE}', recency=false, probes=false, learns=false)"
    for position in playout(OTHELLO, 1)[10:50:13]:
        ours, by_hand = (mo.search(position, 6, ordering=one) for one in (spec, ByHand()))
        assert (ours.nodes, ours.probes) == (by_hand.nodes, 0)
        assert ours.nodes != mo.search(position, 6).nodes


def test_only_the_node_and_its_shortlist_are_probed():
    position = playout(OTHELLO, 1)[20]
    assert len(position.legal_moves()) > 3
    assert mo.search(position, 4, ordering=f"policy(file='{FIXTURE}')").probes == 1 + 3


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
        ('"odd"', '"even"', "the stage even has two such models"),
        ('"odd"', "5", r"models\[3\]: stage must be text"),
        ("moves.around", "moves.height", "needs the input 'moves.height', which othello lacks"),
        ("moves.around", "probes.value", "only a probed model"),
        ("[0, 30, 45]", "[0, 0.5]", r"models\[1\]: inputs.moves.flips: weights must be an integer"),
        ("[0, 30, 45]", "[]", "'moves.flips' must have"),
        ("[0, 30, 45]", "[40000]", "from -2000 to 2000"),
        ("step = 2", "step = 0", "step must be above 0"),
        ("[-4, 1, ", "[", "8 weights for each value"),
        ("[2, -3, ", "[", "outputs must be no weights, or 8"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, old, new, message):
    (path := tmp_path / "bad.toml").write_text(FIXTURE.read_text().replace(old, new))
    with pytest.raises(mo.FileError, match=message):
        mo.search(OTHELLO.start(), 2, ordering=f"policy(file='{path}')")


def test_a_file_loads_whole_with_tables_that_nothing_reads(tmp_path):
    names = "position.margin", "history.share", "killers.age", "previous.near"
    more = "".join(
        f'inputs."{name}" = {{ first = 0, step = 1, weights = [9] }}\n' for name in names
    )
    text = FIXTURE.read_text().replace("outputs = []\n", f"outputs = []\n{more}")
    (path := tmp_path / "more.toml").write_text(text)
    assert Policy.read(path).text() == text
    assert counts(f"policy(file='{path}')") == counts(f"policy(file='{FIXTURE}')")


def test_a_shipped_learner_makes_each_shipped_file():
    learners = tomllib.loads((ROOT / "experiments/policies.toml").read_text())["learners"]
    assert {path.stem for path in SHIPPED.glob("*.toml")} == set(learners)
    for name, learner in learners.items():
        game, path = mo.game(learner.get("game", "othello")), SHIPPED / f"{name}.toml"
        Policy.read(path).check_game(game, path)


def test_the_shipped_files_have_the_settings_that_tuning_found():
    with (ROOT / "bench" / "tuned.csv").open() as file:
        best = {row["name"]: row["best"] for row in csv.DictReader(file)}
    for path in SHIPPED.glob("*.toml"):
        found = registry.resolve("ordering", best[f"policies/{path.stem}"]).arguments
        assert found.items() <= vars(Policy.read(path)).items()


def test_the_shipped_weights_change_only_with_a_revision():
    text = "".join(path.read_text() for path in sorted(SHIPPED.glob("*.toml")))
    revision = registry.find("ordering", "policy").revision()
    assert (revision, zlib.crc32(text.encode())) == ("5", 2133658722)


def counts(spec, game=OTHELLO, depth=6, **keys):
    roots = [playout(game, seed)[16] for seed in range(8)]
    return [mo.search(at, depth, ordering=spec, **keys).work for at in roots]


def ratio(spec, baseline="history-ads", **keys):
    pairs = zip(counts(spec, **keys), counts(baseline, **keys), strict=True)
    return geometric_mean(ours / theirs for ours, theirs in pairs)


@pytest.mark.parametrize("switch", ["moves", "recency", "probes", "learns"])
def test_each_switch_takes_part(switch):
    assert counts(f"policy({switch}=false)") != counts("policy")


@pytest.mark.parametrize("name", [*Settings.__annotations__][5:])
def test_each_number_takes_part(name):
    value, keys = (getattr(Settings, name) or 4) // 2, {"algorithm": "pvs(table=true)"}
    keys["evaluation"] = "strength" if name == "trust" else "othello-features"
    assert counts(f"policy({name}={value})", **keys) != counts("policy", **keys)


def test_a_table_does_not_make_it_rate_every_node_of_the_last_ply():
    position = playout(mo.game("focus(players=4)"), 1)[16]
    found = mo.search(position, 5, ordering="policy", algorithm="pvs(table=true)")
    assert found.glances < found.nodes / 2


class FewestDiscs(mo.Evaluation):
    def evaluate(self, position, seat):
        return position.strengths[1 - seat] - position.strengths[seat]


@pytest.mark.parametrize(
    ("evaluation", "depth"), [("strength", 6), ("othello-features", 6), (FewestDiscs, 4)]
)
def test_it_saves_work_under_any_evaluation(evaluation, depth):
    assert ratio("policy", evaluation=evaluation, depth=depth) < 0.75


def test_it_saves_work_in_chess_with_a_table_and_quiescence():
    keys = {"game": mo.game("chess"), "algorithm": "pvs(deepening=true, quiescence=true)"}
    assert ratio("policy", "tt+mvv-lva+history-ads", depth=4, **keys) < 1


def test_it_puts_the_table_move_first_by_itself():
    keys = {"algorithm": "pvs(deepening=true)"}
    assert counts("policy", **keys) == counts("tt+policy", **keys)


class Gifts(mo.Game):
    """A move's name says nothing of its worth. One of its features does, on a wide scale."""

    name = "policy-gifts"
    actions = tuple("abcdefgh")
    move_feature_ranges = {"noise": (0, 9, "nothing"), "price": (-30_000, 30_000, "it falls")}

    def start(self):
        return "1,0,0"

    def moves(self, board, seat):
        return self.actions

    def play(self, board, seat, move):
        numbers = [int(part) for part in board.split(",")]
        numbers[0] = zlib.crc32(f"{numbers[0]}{move}".encode()) ** 2 % 1_000_003
        numbers[1 + seat] += numbers[0] % 50
        return ",".join(map(str, numbers))

    def winner(self, board):
        return None

    def strength(self, board, seat):
        return int(board.split(",")[1 + seat])

    def move_feature_values(self, board, seat, move):
        drawn = int(self.play(board, seat, move).split(",")[0])
        return {"noise": drawn // 50 % 10, "price": 20_000 - 37 * (drawn % 50) - drawn % 31}


@pytest.mark.slow
def test_it_learns_a_plug_in_game_s_features_without_training():
    keys = {"game": mo.game(Gifts), "depth": 4}
    assert ratio("policy(probes=false)", **keys) < 0.75
    assert ratio("policy(probes=false, learns=false)", **keys) > 0.9


@pytest.mark.parametrize("evaluation", ["strength", "othello-features"])
def test_what_it_learns_lasts_for_a_trial_and_no_longer(evaluation):
    position = playout(OTHELLO, 2)[24]
    searcher = mo.Searcher(OTHELLO, ordering="policy", evaluation=evaluation)
    first, second = (searcher.search(position, 6).work for _ in range(2))
    searcher.reset()
    assert searcher.search(position, 6).work == first != second


@pytest.mark.parametrize("name", ["othello", "virus(players=4)", "chess"])
@pytest.mark.parametrize("evaluation", ["strength", "own-strength"])
@pytest.mark.parametrize(
    "algorithm", ["alpha-beta", "pvs(deepening=true)", "pvs(table=true, early=favourite)"]
)
def test_no_shortcut_changes_what_it_learns(name, evaluation, algorithm):
    keys = {"ordering": "policy", "evaluation": evaluation, "algorithm": algorithm}
    quick, plain = (mo.Searcher(mo.game(name), **keys) for _ in range(2))
    plain._built.core.takes_shortcuts = False
    for position in playout(mo.game(name), 1)[12:24:4]:
        assert quick.search(position, 4).work == plain.search(position, 4).work
