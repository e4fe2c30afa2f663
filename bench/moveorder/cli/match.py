"""`moveorder match`."""

import os
import sys
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import moveorder as mo
from moveorder.cli import options
from moveorder.cli.app import command, resumable
from moveorder.cli.options import argument, keyword, option
from moveorder.errors import FileError
from moveorder.formats.files import expanded


@command(
    options.RUNNING,
    players=options.Players,
    openings=keyword(int, "N", "Each is played with the seats rotated.  [default: 100]"),
    opening_plies=options.OpeningPlies,
    positions=keyword(Path, "FILE", "Open from these, not at random."),
    ply=keyword(int, "N", "Where that file has games, this far into each."),
    seed=options.Seed,
    resign=keyword(str, "KEYS", "Adjudicate losses: 'movecount=3 score=400'."),
    draw=keyword(str, "KEYS", "And draws: 'movenumber=40 movecount=8 score=10'."),
)
def match(
    game: options.GameName,
    agents: list[str] = argument("AGENT...", "'random', or keys: 'depth=4, ordering=killer'."),
    sprt: tuple[float, float] | None = option("ELO0 ELO1", "Test logistic Elo, with 5% errors."),
    export: Path | None = option("FILE", "Write the games: .pdn, .pgn or .jsonl."),
    out: Path | None = option("DIR", "Keep the results and a report here."),
    as_json: options.Json = False,
    **keys: Any,
) -> None:
    """Play agents against each other, from shared openings with the seats rotated."""
    if export:
        mo.load_plugins(*keys.get("plugins", ()))
        _check_export(export, mo.game(game, players=keys.get("players")).start())
    if sprt:
        keys["sprt"] = {"elo0": sprt[0], "elo1": sprt[1]}
    with resumable() if out else nullcontext():
        results = mo.play_match(game, *agents, out=out, **keys)
    print(results.summary.to_json(orient="records") if as_json else results)
    if out:
        print(f"The tables and report.html are in {out}", file=sys.stderr)
    if export:
        mo.write_games(export, results.games())


def _check_export(path: Path, start: mo.Position) -> None:
    """Before the match: without --out, games that cannot be written are lost."""
    target = expanded(path).absolute()
    folder = next(filter(os.path.lexists, target.parents))
    if os.path.isdir(target):  # noqa: PTH112  It never raises.
        raise FileError(f"cannot write {path}: it is a folder")
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise FileError(f"cannot write {path}: {folder} is no folder that can be written")
    with TemporaryDirectory() as temporary:
        trial = Path(temporary, path.name)
        try:
            mo.write_games(trial, [mo.GameRecord(start, start.legal_moves()[:1])])
        except FileError as error:
            raise FileError(str(error).replace(str(trial), str(path))) from None
