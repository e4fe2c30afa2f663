"""The searches of docs/method.md in plain Python, to check the compiled ones against."""

import math

from moveorder_engines.core import DRAWN, PASS_IDENTITY

WIN = 10_000


class Twin:
    def __init__(self, position, *, prunes=True, best_reply=True):
        self.game, self.root = position.game.engine, position.turn
        self.name, self.players = position.game.name, position.game.players
        self.state, self.prunes, self.best_reply = position.state, prunes, best_reply
        self.nodes = 0

    def evaluate(self, state, seat):
        strengths = self.game.strengths(state)
        return max(-9000, min(9000, self.players * strengths[seat] - sum(strengths)))

    def decided(self, state, seat, ply):
        if self.name in ("focus", "chinese-checkers", "virus", "connect-four"):
            winner = self.game.winner(state)
            if winner == DRAWN and self.name == "connect-four":
                return 0
            if winner is not None:
                return WIN - ply if winner == seat else ply - WIN
        return None

    def ending(self, state, seat, ply):
        """The value for `seat`, which has no move, if the game is over."""
        winner = self.game.winner(state) if self.players == 2 else None
        if winner is None:
            return None
        if winner == DRAWN:
            return 0
        size = (
            WIN + 64 - 2 * min(self.game.strengths(state)) if self.name == "othello" else WIN - ply
        )
        return size if winner == seat else -size

    def value(self, depth, state=None, seat=None, ply=0, alpha=-math.inf, beta=math.inf):
        """Minimax or alpha-beta, for the root seat, over Best-Reply or paranoid layers."""
        state, seat = (self.state, self.root) if state is None else (state, seat)
        self.nodes += 1
        if (won := self.decided(state, self.root, ply)) is not None:
            return won
        if depth == 0:
            return self.evaluate(state, self.root)
        width = self.players - 1 if self.best_reply and seat != self.root else 1
        seats = [(seat + step) % self.players for step in range(width)]
        moves = [move for mover in seats for move in self.game.moves_of(state, mover)]
        if not moves and (ended := self.ending(state, seat, ply)) is not None:
            return ended if seat == self.root else -ended
        values = []
        for move in moves or [seat << 24 | PASS_IDENTITY]:
            child, next_seat = self.game.after(state, move), (seat + width) % self.players
            values.append(self.value(depth - 1, child, next_seat, ply + 1, alpha, beta))
            if seat == self.root:
                alpha = max(alpha, values[-1])
            else:
                beta = min(beta, values[-1])
            if self.prunes and alpha >= beta:
                break
        return max(values) if seat == self.root else min(values)

    def maxn(self, depth, state=None, ply=0):
        state = self.state if state is None else state
        self.nodes += 1
        seats, turn = range(self.players), self.game.turn(state)
        if self.decided(state, 0, ply) is not None:
            return [self.decided(state, seat, ply) for seat in seats]
        if depth == 0:
            return [self.evaluate(state, seat) for seat in seats]
        children = [self.game.after(state, move) for move in self.game.legal_moves(state)]
        return max(
            (self.maxn(depth - 1, child, ply + 1) for child in children), key=lambda v: v[turn]
        )

    def best_reply_plus(self, depth, state=None, ply=0):
        """Each round, any one opponent plays any move, and the others their first."""
        state = self.state if state is None else state
        if (won := self.decided(state, self.root, ply)) is not None:
            return won
        if depth == 0:
            return self.evaluate(state, self.root)
        if self.game.turn(state) == self.root:
            children = [self.game.after(state, move) for move in self.game.legal_moves(state)]
            return max(self.best_reply_plus(depth - 1, child, ply + 1) for child in children)
        values = []
        while self.game.turn(state) != self.root:
            moves = self.game.legal_moves(state)
            if not moves:
                return min([*values, self.decided(state, self.root, ply)])
            is_last = (self.game.turn(state) + 1) % self.players == self.root
            for move in moves if is_last or moves[0] & PASS_IDENTITY != PASS_IDENTITY else []:
                child, plies = self.game.after(state, move), ply + 1
                while (
                    depth > 1
                    and self.game.turn(child) != self.root
                    and self.game.legal_moves(child)
                ):
                    child, plies = (
                        self.game.after(child, self.game.legal_moves(child)[0]),
                        plies + 1,
                    )
                values.append(self.best_reply_plus(depth - 1, child, plies))
            state, ply = self.game.after(state, moves[0]), ply + 1
        return min(values)
