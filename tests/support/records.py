"""Game records for the tests of files."""

import random

from moveorder.formats import GameRecord


def random_record(game, seed, plies=40, skip=0, **notes):
    """A random game, which starts after its first `skip` moves."""
    draw = random.Random(seed)
    position, moves = game.start(), []
    while len(moves) < skip + plies and (legal := position.legal_moves()):
        moves.append(draw.choice(legal))
        position = position.play(moves[-1])
    return GameRecord(game.start().play(moves[:skip]), moves[skip:], **notes)


def texts(moves):
    return " ".join(map(str, moves))
