"""`moveorder knowledge teach`, `solve` and `show`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import moveorder as mo
from moveorder.cli import options
from moveorder.cli.app import app, command, resumable
from moveorder.cli.options import argument, keyword, option, switch
from moveorder.errors import InputError, one_of
from moveorder.members import registry

TAUGHT = ("library", "book", "memory")
_OF_TEACHER = {"games": 100, "consult": False, "seed": 1, "opening_plies": 8}

commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(commands, name="knowledge", help="Make and inspect libraries, books and tables.")

File = Annotated[Path, typer.Argument(metavar="FILE", help="The knowledge file.")]


@command(
    group=commands,
    games=keyword(int, "N", "How many the teacher plays.  [default: 100]"),
    consult=keyword(bool, None, "The teacher uses what has been learned so far.", "--consult"),
    opening_plies=options.OpeningPlies,
    seed=options.Seed,
    pieces=keyword(int, "N", "A library's endgame.  [default: 3]"),
    plies=keyword(int, "N", "A book's length.  [default: 16]"),
    min_games=keyword(int, "N", "Before a book trusts a move.  [default: 1]"),
)
def teach(
    kind: Annotated[str, typer.Argument(metavar="KIND", help="library, book or memory.")],
    game: options.GameName,
    file: File,
    records: list[Path] | None = argument("[RECORDS]...", "Files of games to learn.", None),
    teacher: str | None = option("AGENT", "Learn from its games against itself."),
    players: options.Players = None,
    skip_bad: bool = switch("--skip-bad", "Pass over bad records."),
    **settings: Any,
) -> None:
    """Add games to a library, a book or a memory, which is created if need be."""
    from moveorder.knowledge import storage
    from moveorder.knowledge.kinds import KINDS
    from moveorder.studies.playing.course import Course

    one_of(TAUGHT, kind, "cannot teach")
    if not records and not teacher:
        raise InputError("give files of games to learn, or a --teacher")
    for name in () if teacher else settings.keys() & _OF_TEACHER:
        raise InputError(f"--{name.replace('_', '-')} does nothing without a --teacher")
    if skip_bad and not records:
        raise InputError("--skip-bad does nothing without files of games")
    rules, file = mo.game(game, players=players), registry.locate(str(file))
    paths = [registry.locate(str(path)) for path in records or []]
    keys = {name: settings.pop(name, usual) for name, usual in _OF_TEACHER.items()}
    games = keys.pop("games")
    asked = json.dumps([[str(path.resolve()) for path in paths], teacher, keys])
    with resumable(), storage.claimed(file) as real:
        knowledge = KINDS[kind].load_or_new(file, rules, **settings)
        Course(knowledge, real, asked).teach(paths, skip_bad, teacher, games, **keys)
    _print(knowledge.facts())


@command(group=commands)
def solve(
    game: options.GameName, file: File, pieces: int = option("N", "On the board, from 2 to 4.", 4)
) -> None:
    """Write the endgame table of checkers."""
    table = mo.EndgameTable(game, pieces)
    table.save(file)
    _print(table.facts())


@command(options.POSITION, group=commands)
def show(
    file: File,
    audit: bool = switch("--audit", "Judge its checkers moves by the endgame table."),
    as_json: options.Json = False,
    **where: Any,
) -> None:
    """Describe a knowledge file, or say what it knows of one position."""
    from moveorder.knowledge.base import MoveKnowledge
    from moveorder.knowledge.kinds import load_any

    knowledge = load_any(file)
    facts = knowledge.facts()
    if audit:
        if not isinstance(knowledge, MoveKnowledge):
            raise InputError("--audit is for a library, a book or a memory")
        facts |= mo.EndgameTable(knowledge.game).audit(knowledge)._asdict()
    if where:
        root = options.take_position(knowledge.game, where)
        facts |= {"position": str(root), "known": _known(knowledge, root)}
    if as_json:
        print(json.dumps(facts))
    else:
        _print(facts)


def _known(knowledge: Any, position: mo.Position) -> dict[str, dict[str, int]]:
    return {
        str(move): {"rating": found} if isinstance(found, int) else found._asdict()
        for move, found in knowledge.moves(position).items()
    }


def _print(facts: dict[str, Any]) -> None:
    from moveorder.report.tables import one_line

    for name, value in facts.items():
        if isinstance(value, dict):
            lines = [
                f"{move}  {', '.join(f'{key} {count}' for key, count in found.items())}"
                for move, found in value.items()
            ]
        else:
            lines = [one_line(value) if isinstance(value, str) else f"{value:,.0f}"]
        print(f"{name.replace('_', ' '):<13}" + f"\n{'':<13}".join(lines or ["nothing"]))
