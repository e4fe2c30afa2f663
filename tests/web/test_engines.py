"""No request starts a program."""

import base64
import json

import pytest

import moveorder as mo
from moveorder.search.subject import ENGINE_KEYS, PRESETS


@pytest.fixture
def program(tmp_path):
    """It leaves a mark when it is started, as the test shows at its end."""
    path, mark = tmp_path / "engine.py", tmp_path / "started"
    path.write_text(f"open({str(mark)!r}, 'w')")
    yield str(path)
    assert not mark.exists()
    with pytest.raises(mo.RunError):
        mo.search(mo.game("chess").start(), 1, engine=path)
    assert mark.exists()


def refusals(client, keys):
    agent, tree = {"depth": 1, **keys}, {"game": "chess", "id": "1", "depth": 1, **keys}
    yield client.refusal("agent", game="chess", agent=agent)
    yield client.refusal("think", game="chess", agents=[agent, None])
    yield client.refusal("tree", tree=tree)
    yield client.refusal("tree/children", tree=tree, address=[0])
    yield client.refusal("tree/board", tree=tree, address=[0])
    yield client.refusal("tree/heat", tree=tree, table="History")


def test_neither_a_key_nor_a_preset_names_an_engine(client, program, monkeypatch):
    monkeypatch.setitem(PRESETS, "classic", {"engine": program})
    for keys in {"engine": program}, {"options": {"Hash": 1}}, {"preset": "classic"}:
        assert all("never start a program" in text for text in refusals(client, keys))
    for kind in "ordering", "algorithm", "evaluation":
        spec = f"uci(engine={json.dumps(program)})"
        assert all(f"unknown {kind}" in text for text in refusals(client, {kind: spec}))
    offered = {key["name"] for keys in client.ask("overview")["keys"].values() for key in keys}
    assert "depth" in offered and not offered & {*ENGINE_KEYS}


def test_the_engines_that_a_saved_game_names_stay_text(client, program):
    name = str(mo.Agent(engine=program, depth=1))
    tags = {"White": name, "Black": name, "engine": program}
    saved = client.ask("save", game="chess", moves=["e2e4"], tags=tags)
    content = base64.b64encode(saved["text"].encode()).decode()
    [game] = client.ask("load", game="chess", name=saved["name"], content=content)["games"]
    assert game["tags"].items() >= tags.items()
    assert client.refusal("think", game="chess", agents=[game["tags"]["White"], None])
    config = base64.b64encode(f"engine = {json.dumps(program)}\ndepth = 1\n".encode()).decode()
    assert client.refusal("load", game="chess", name="engine.toml", content=config)
