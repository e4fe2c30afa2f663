"""One game between players, from an opening to its end."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from typing import NamedTuple

from moveorder.errors import InputError
from moveorder.games.position import DRAW, Rules
from moveorder.studies.playing.openings import Opening, seatings
from moveorder.studies.playing.player import Effort, Player
from moveorder.studies.playing.referee import Draw, Referee, Resign
from moveorder_engines.dice import Dice
from moveorder_engines.rolls import draw_outcome

FINISHED = "finished"
MOVE_LIMIT = "move limit"
_ROLLS = 0xD1CE  # keeps these draws apart from the players'


class PlayedGame(NamedTuple):
    rules: Rules
    states: list[bytes]  # one more than the moves
    codes: list[int]  # the moves and rolls, with those of the opening
    plies: int  # a roll is none
    winner: int  # a seat or DRAW
    reason: str  # FINISHED, MOVE_LIMIT, the rule that drew it, or the referee's
    efforts: list[Effort]  # of the player in each seat

    def score(self, seat: int) -> float:
        """1 for the win, and an equal share of a draw."""
        return 1 / self.rules.players if self.winner == DRAW else float(self.winner == seat)

    def margin(self, seat: int) -> int:
        """Its final lead in strength over the strongest other; in Othello, the margin."""
        return self.rules.engine.margins(self.states[-1])[seat]


def ending(rules: Rules, states: list[bytes]) -> tuple[int, str] | None:
    """The winner (or DRAW) of a game with these positions and why, or None while it goes on."""
    game = rules.engine
    winner = game.winner(states[-1])
    if winner is not None:
        return winner, FINISHED
    if rule := game.drawn_by(states):
        return DRAW, rule
    if rules.plies_left(states[:-1]) <= 0:
        return game.winner_at_limit(states[-1]), MOVE_LIMIT
    return None


def seated(rules: Rules, *makers: Callable[[Rules], Player]) -> dict[tuple[int, ...], list[Player]]:
    """The players for each seating. An agent has one for each of its seats, to share no tables."""
    player = cache(lambda agent, _nth: makers[agent](rules))
    return {
        table: [player(agent, table[:seat].count(agent)) for seat, agent in enumerate(table)]
        for table in seatings(len(makers), rules.players)
    }


def play_game(
    players: Sequence[Player],
    opening: Opening | None = None,
    seed: Sequence[int] = (),
    resign: Resign | None = None,
    draw: Draw | None = None,
) -> PlayedGame:
    """Play with `players[s]` in seat s. Each seat needs a player of its own.

    A seat's rolls depend on `seed` alone, so they are the same whoever sits there.
    """
    rules = players[0].rules
    game = rules.engine
    if len(set(players)) != len(players) or len(players) != rules.players:
        raise InputError(f"{rules} needs {rules.players} players, one for each seat")
    for seat, player in enumerate(players):
        player.start_game(*seed, seat)
    start, given = opening or Opening(game.start())
    states, codes = list(accumulate(given, game.after, initial=start)), list(given)
    *earlier, state = states
    limit = rules.move_limit * rules.players
    plies = limit - rules.plies_left(earlier)
    dice = [Dice(_ROLLS, *seed, seat) for seat in range(rules.players)] if rules.has_chance else []
    has_clock = any(player.agent.clock for player in players)
    referee = Referee(players, resign, draw) if has_clock or resign or draw else None
    legal_moves, drawn_by, turn, after = game.legal_moves, game.drawn_by, game.turn, game.after
    while (legal := legal_moves(state)) and plies < limit and not drawn_by(states):
        code = draw_outcome(game, state, dice[turn(state)]) if dice else None
        if code is None:
            player = players[turn(state)]
            code = (referee.ask if referee else player.choose_code)(state, earlier, legal)
            if code is None:
                break
            plies += 1
            player.effort.moves += len(legal) > 1
            if referee:
                referee.judge(state, after(state, code), plies)
        earlier.append(state)
        states.append(state := after(state, code))
        codes.append(code)
        if referee and referee.verdict:
            break
    result = ending(rules, states) or (referee.verdict if referee else None)
    assert result is not None
    return PlayedGame(rules, states, codes, plies, *result, [each.effort for each in players])
