"""From the words of a record to its moves."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from moveorder.errors import InputError
from moveorder.games.position import PASS_WORDS, Move, Position, Rules
from moveorder_engines.core import PASS_IDENTITY

MAX_READINGS = 64  # of one record with ambiguous moves


class WordError(InputError):
    """The word at `index` is no legal move."""

    def __init__(self, index: int, cause: object) -> None:
        super().__init__(f"move {index + 1}: {cause}")
        self.index = index


@dataclass
class Reading:
    """One way to understand the first words of a record."""

    state: bytes
    codes: list[int]
    played: list[int]  # played[n] moves stand for n words: the rest are passes left out
    doubt: WordError | None = None  # the last word at which it took one of several meanings

    @property
    def words(self) -> int:
        return len(self.played) - 1


class Replayer:
    """Replays games of one kind, and remembers the moves that it has met."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.engine = rules.engine
        self.start = rules.start()
        self.move = cache(partial(Move, rules))
        self._codes: dict[str, list[int]] = {}  # the moves that are certainly meant by a word

    def meanings(self, state: bytes, legal: list[int], word: str) -> list[int]:
        """The legal moves that a word may stand for."""
        return Position(self.rules, state)._candidates(word, legal)

    def is_notation(self, word: str, code: int) -> bool:
        """Whether the word means this move wherever it is legal."""
        return self.engine.move_text(code) == word

    def replay(self, start: Position, words: Sequence[str]) -> Reading:
        """The one reading in which every move is legal. Later moves settle ambiguous ones."""
        waiting = [Reading(start.state, [], [0])]
        complete: list[Reading] = []
        failures: list[WordError] = []
        while waiting and len(complete) < 2:
            reading = waiting.pop()
            if len(failures) == MAX_READINGS:
                raise reading.doubt or failures[0]
            try:
                self._follow(reading, words, waiting)
                complete.append(reading)
            except WordError as error:
                failures.append(error)
        if not complete:
            raise max(failures, key=lambda error: error.index)
        if len(complete) > 1:
            assert complete[1].doubt
            raise complete[1].doubt
        return complete[0]

    def moves(self, reading: Reading) -> tuple[Move, ...]:
        return tuple(map(self.move, reading.codes))

    def _follow(self, reading: Reading, words: Sequence[str], waiting: list[Reading]) -> None:
        """Play on to the last word, and add each road not taken to `waiting`."""
        legal_moves, after, known = self.engine.legal_moves, self.engine.after, self._codes
        state, codes, played = reading.state, reading.codes, reading.played
        for index in range(reading.words, len(words)):
            word = words[index]
            legal = legal_moves(state)
            for code in known.get(word, ()):
                if code in legal:
                    break
            else:
                reading.state = state
                code = self._look_up(reading, legal, word, waiting)
                state = reading.state
            state = after(state, code)
            codes.append(code)
            played.append(len(codes))
        reading.state = state

    def _look_up(
        self, reading: Reading, legal: list[int], word: str, waiting: list[Reading]
    ) -> int:
        """The move for a word that is new, loose or wrong, or that follows unwritten passes."""
        for _ in range(self.rules.players):
            if not _is_pass(legal) or word.lower() in PASS_WORDS:
                break
            reading.state = self.engine.after(reading.state, legal[0])
            reading.codes.append(legal[0])
            legal = self.engine.legal_moves(reading.state)
        found = self.meanings(reading.state, legal, word)
        if not found:
            raise WordError(reading.words, self._complaint(reading.state, word))
        if len(found) == 1:
            if not _is_pass(found) and self.is_notation(word, found[0]):
                known = self._codes.setdefault(word, [])
                known += {*found} - {*known}
            return found[0]
        outcomes: dict[bytes, int] = {}
        for code in found:
            outcomes.setdefault(self.engine.after(reading.state, code), code)
        choices = " or ".join(str(self.move(code)) for code in found)
        doubt = WordError(reading.words, f"{word} is ambiguous: write {choices}")
        for state, code in list(outcomes.items())[1:]:
            codes = [*reading.codes, code]
            waiting.append(Reading(state, codes, [*reading.played, len(codes)], doubt))
        return found[0]

    def _complaint(self, state: bytes, word: str) -> object:
        position = Position(self.rules, state)
        try:
            position.move(word)
        except InputError as error:
            return error
        return position._illegal(word)


def _is_pass(legal: list[int]) -> bool:
    return bool(legal) and legal[0] & PASS_IDENTITY == PASS_IDENTITY
