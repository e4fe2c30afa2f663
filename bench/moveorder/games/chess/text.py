"""An explanation as lines of text."""

from collections.abc import Mapping

from moveorder.games.chess.findings import Findings, Share
from moveorder.games.position import DRAW, Position
from moveorder_engines.chess import reading
from moveorder_engines.chess.fen import SEAT_NAMES

FILES = "abcdefgh"
LEGEND = (
    f"1 2 3: moves needed.  {reading.EXPOSED}: only by stopping attacked and undefended.  "
    f"{reading.BARRED}: barred by a cheaper attacker."
)


def write(explained: Findings) -> str:
    white, black = explained.constraints
    boards = {
        f"{SEAT_NAMES[explained.position.turn]} to move": explained.position.pieces,
        "White's cheapest attackers": white,
        "Black's cheapest attackers": black,
    }
    parts = [
        "\n".join([headline(explained), *(extremes(explained, seat) for seat in range(2))]),
        _side_by_side(boards),
        *(_diagrams(explained, diagram) for diagram in explained.diagrams),
        LEGEND,
        *(_table(explained.shares, seat) for seat in range(2)),
    ]
    return "\n\n".join(parts)


def headline(explained: Findings) -> str:
    material = sum((1 - 2 * share.seat) * share.material for share in explained.shares)
    return (
        f"Future mobility: {explained.score:+} for White, in hundredths of a pawn "
        f"(material {material:+.0f}){_ending(explained.position)}"
    )


def _ending(position: Position) -> str:
    """The evaluation is blind to the end of a game, so its score alone would mislead."""
    winner = position.winner
    if winner is None:
        return ""
    return ". The game is drawn" if winner == DRAW else f". {SEAT_NAMES[winner]} has won"


def extremes(explained: Findings, seat: int) -> str:
    best, worst = explained.best(seat), explained.worst(seat)
    return (
        f"{SEAT_NAMES[seat]}: best placed {best.name} ({best.placement:.1f}), "
        f"worst placed {worst.name} ({worst.placement:.1f})"
    )


def summary(explained: Findings, diagram: reading.Paths) -> str:
    share = explained.share(diagram.square)
    return (
        f"{SEAT_NAMES[share.seat]}'s {share.name} can attack {len(diagram.attacks)} enemy and "
        f"defend {len(diagram.defends)} own pieces. Squares: {len(diagram.engagement)} engaged, "
        f"{len(diagram.exposed)} exposed, {len(diagram.barred)} barred."
    )


def _diagrams(explained: Findings, diagram: reading.Paths) -> str:
    position, share = explained.position, explained.share(diagram.square)
    overlays = reading.overlays(position.game.engine, position.state, diagram.square)
    boards = {
        f"{title} of {share.name}": {at: label for at, (label, _) in cells.items()}
        | {share.square: share.piece}
        for title, cells in overlays.items()
    }
    return f"{summary(explained, diagram)}\n{_side_by_side(boards)}"


def _side_by_side(boards: Mapping[str, Mapping[str, str]]) -> str:
    columns = [
        [
            title,
            *(
                f"{rank}  " + "".join(f"{marks.get(file + rank, '.'):3}" for file in FILES)
                for rank in "87654321"
            ),
            "   " + "  ".join(FILES),
        ]
        for title, marks in boards.items()
    ]
    rows = zip(*columns, strict=True)
    return "\n".join("".join(f"{line:32}" for line in row).rstrip() for row in rows)


def _table(shares: tuple[Share, ...], seat: int) -> str:
    own = [share for share in shares if share.seat == seat]
    columns = {
        "placement": [share.placement for share in own],
        **{term: [share.terms[term] for share in own] for term in own[0].terms},
        "material": [share.material for share in own],
    }
    lines = [f"{name:6}" for name in (SEAT_NAMES[seat], *(share.name for share in own), "all")]
    for title, values in columns.items():
        cells = [title, *(f"{value:.1f}" if value else "." for value in (*values, sum(values)))]
        width = max(map(len, cells)) + 2
        lines = [line + cell.rjust(width) for line, cell in zip(lines, cells, strict=True)]
    return "\n".join(lines)
