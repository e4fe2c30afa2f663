"""The arguments and options that mean the same in every command."""

import inspect
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import typer

from moveorder.games.position import Position, game
from moveorder.search.subject import MEMBERS, PRESETS, Function, Subject, keys_of

GameName = Annotated[str, typer.Argument(metavar="GAME", help="A game's name or spec.")]
Players = Annotated[int | None, typer.Option(metavar="N", help="The number of players.")]
PositionText = Annotated[
    str | None, typer.Option("--position", metavar="TEXT", help="Where to start from.")
]
Moves = Annotated[str, typer.Option(metavar="TEXT", help="Moves to play first.")]
Plugins = Annotated[
    list[Path] | None,
    typer.Option("--plugin", metavar="FILE", help="A .py or .pyx file of your own. Repeatable."),
]
OpeningPlies = Annotated[
    int | None, typer.Option(metavar="N", help="Random plies that open a game.  [default: 8]")
]
Seed = Annotated[int, typer.Option(metavar="N", help="For the openings and all other draws.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Out = Annotated[
    Path | None, typer.Option(metavar="DIR", help="The result folder.  [default: results/NAME]")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Worker processes.  [default: one for each core]")
]
Scheduler = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
]
NoFigures = Annotated[
    bool, typer.Option("--no-figures", help="Write the tables and the report without figures.")
]
Recompute = Annotated[
    bool, typer.Option("--recompute", help="Archive stale results and compute them again.")
]


def with_subject_options(
    command: Function, preset: str | None = None, hidden: Collection[str] = ()
) -> Function:
    """Give a command a flag for each key of the subject. It gets None for those left out.

    The help shows the defaults under the command's `preset`, and leaves out the `hidden` keys.
    """
    usual = dict.fromkeys(PRESETS.get(preset or "", ()), "the preset's") | {"preset": preset}
    signature = inspect.signature(command)
    *given, _ = signature.parameters.values()
    own = [each for each in given if each.kind is each.KEYWORD_ONLY]
    arguments = given[: -len(own)]
    flags = []
    for name, key in keys_of(Subject).items():
        shown = usual.get(name, key.default)
        default = "" if shown in (None, "") else f"  [default: {shown}]"
        metavar = "SPEC" if name in MEMBERS else "|".join(map(str, key.choices)) or "N"
        metavar = {"engine": "PROGRAM", "options": "TEXT"}.get(name, metavar)
        parser = _number_or_word if key.words else None
        metavar = "|".join([metavar, *key.words])
        option = typer.Option(
            metavar=metavar, help=key.about + default, parser=parser, hidden=name in hidden
        )
        annotation = command.__annotations__[name] = Annotated[(key.kind or str) | None, option]
        flags.append(own[0].replace(name=name, annotation=annotation, default=None))
    vars(command)["__signature__"] = signature.replace(parameters=[*arguments, *flags, *own])
    return command


def _number_or_word(text: str) -> int | str:
    try:
        return int(text)
    except ValueError:
        return text


def read_position(name: str, players: int | None, text: str | None, moves: str = "") -> Position:
    rules = game(name, players=players)
    return (rules.start() if text is None else rules.parse(text)).play(moves)
