"""Arguments and options, and those that mean the same in every command."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from moveorder.games.position import Position, game
from moveorder.search.subject import MEMBERS, PRESETS, Subject, keys_of

Options = dict[str, Any]  # each a `keyword`, by its name


def argument(metavar: str, about: str | None = None, default: object = ...) -> Any:
    return typer.Argument(default, metavar=metavar, help=about)


def option(metavar: str, about: str, default: object = None, *names: str, **more: Any) -> Any:
    return typer.Option(default, *names, metavar=metavar, help=about, **more)


def switch(name: str, about: str) -> Any:
    return typer.Option(False, name, help=about)


def keyword(kind: Any, metavar: str | None, about: str, *names: str, **more: Any) -> Any:
    """An option that a command only passes on. Its default is that of whatever takes it."""
    return Annotated[kind | None, typer.Option(*names, metavar=metavar, help=about, **more)]


def switch_off(name: str, about: str) -> Any:
    """A keyword that is False if the switch is given."""
    return keyword(bool, None, about, name, callback=lambda is_given: False if is_given else None)


GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name or spec.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Players = keyword(int, "N", "The number of players.")
Out = keyword(Path, "DIR", "The result folder.  [default: results/NAME]")
Seed = keyword(int, "N", "For the openings and all other draws.  [default: 1]")
OpeningPlies = keyword(int, "N", "Random plies that open a game.  [default: 8]")

PLUGINS = {"plugins": keyword(list[Path], "FILE", "Your .py or .pyx file. Repeatable.", "--plugin")}
FIGURES = {"figures": switch_off("--no-figures", "Write the report without figures.")}
WORKERS = {
    "jobs": keyword(int, "N", "Worker processes.  [default: one for each core]"),
    "scheduler": keyword(str, "ADDRESS", "Run on this Dask scheduler's workers."),
}
RECOMPUTE = {
    "recompute": keyword(bool, None, "Archive stale results and compute them again.", "--recompute")
}
RUNNING = WORKERS | RECOMPUTE | FIGURES | PLUGINS
POSITION = {
    "position": keyword(str, "TEXT", "Where to start from."),
    "moves": keyword(str, "TEXT", "Moves to play first."),
}


def subject_options(preset: str | None = None, hidden: Collection[str] = ()) -> Options:
    """One for each key. The help shows the defaults under `preset`, and no `hidden` key."""
    usual = dict.fromkeys(PRESETS.get(preset or "", ()), "the preset's") | {"preset": preset}
    options = {}
    for name, key in keys_of(Subject).items():
        shown = usual.get(name, key.default)
        about = key.about + ("" if shown in (None, "") else f"  [default: {shown}]")
        metavar = "SPEC" if name in MEMBERS else "|".join(map(str, key.choices)) or "N"
        metavar = "|".join(
            [{"engine": "PROGRAM", "options": "TEXT"}.get(name, metavar), *key.words]
        )
        parser = _number_or_word if key.words else None
        options[name] = keyword(
            key.kind or str, metavar, about, parser=parser, hidden=name in hidden
        )
    return options


def _number_or_word(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return text


def take_position(name: Any, keys: dict[str, Any]) -> Position:
    """From the players, the position and the moves, which it takes out of the keys."""
    rules = game(name, players=keys.pop("players", None))
    start = rules.parse(keys.pop("position")) if "position" in keys else rules.start()
    return start.play(keys.pop("moves", ""))
