from pathlib import Path

import pytest

import moveorder as mo
from moveorder.config.reading import read_config
from moveorder.studies.match.plan import Plan


def matches(match, **keys):
    table = {"game": "othello", "depth": 2, "openings": 2, **match}
    return Plan(read_config({"kind": "match", "matches": [table], **keys}), Path("unused")).matches


def test_a_list_in_a_spec_sweeps_a_match_as_it_does_a_case():
    found = matches({"ordering": "killer(slots=[1, 3])", "agents": ["ties=random", "random"]})
    assert [(match.label, match.agents[0].ordering) for match in found] == [
        ("othello, slots=1", "killer(slots=1)"),
        ("othello, slots=3", "killer(slots=3)"),
    ]


@pytest.mark.parametrize(
    ("agent", "names"),
    [
        ("named", ["named, slots=1", "named, slots=3"]),
        ("ordering='killer(slots=[1, 3])'", [f'ordering="killer(slots={n})"' for n in (1, 3)]),
        ("depth=[1, 3], ties=random", ["depth=1, ties=random", "depth=3, ties=random"]),
    ],
)
def test_a_list_in_an_agent_makes_a_match_for_each_value(agent, names):
    named = {"named": {"ordering": "killer(slots=[1, 3])"}}
    found = matches({"agents": [agent, "random"]}, agents=named)
    assert [match.names for match in found] == [(name, "random") for name in names]
    assert found[0].agents[0] != found[1].agents[0]


def test_games_and_seeds_sweep_too():
    found = matches({"game": "virus(size=[4, 5])", "agents": ["depth=1", "random"]}, seed=[1, 2])
    assert {(str(match.rules), match.keys.seed) for match in found} == {
        (game, seed) for game in ("virus(size=4)", "virus") for seed in (1, 2)
    }


def test_a_teacher_is_one_agent():
    book = {"kind": "book", "game": "othello", "teacher": "depth=[1, 2]", "games": 1}
    with pytest.raises(mo.ConfigError, match="knowledge has one teacher"):
        matches({"agents": ["book=b", "random"]}, knowledge={"b": book})
