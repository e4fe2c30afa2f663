"""From the words of a record to its moves and back. The defaults serve any game."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial

from moveorder.errors import FileError, InputError, quote
from moveorder.games.position import Move, Position, Rules, meanings, unwritten_passes
from moveorder.games.problem import Problem

MAX_READINGS = 64  # of one record with ambiguous moves


class OtherGameError(FileError):
    """A record says that it belongs to another game."""


class WordError(InputError):
    """The word at `index` is no legal move."""

    def __init__(self, index: int, cause: object) -> None:
        super().__init__(f"move {index + 1}: {cause}")
        self.index = index


@dataclass
class Reading:
    """One way to understand the first words of a record."""

    state: bytes
    moves: list[Move]
    played: list[int]  # played[n] moves stand for n words: the rest are passes left out
    doubt: WordError | None = None  # the last word at which it took one of several meanings

    @property
    def words(self) -> int:
        return len(self.played) - 1


def split_name(line: str) -> tuple[str, str]:
    """A line's text, and the name that follows a # or a %."""
    text, *name = re.split(r"\s[#%]", line, maxsplit=1)
    return text.strip(), "".join(name).strip()


def is_first(move_number: str) -> bool:
    """Whether it is `1.`, with which a game begins, and not `1...` or a later one."""
    return move_number.replace(" ", "") == "1."


class Notation:
    """How one game is written in one format. It remembers the moves that it has met."""

    # Patterns, for a game that other programs write too. Filler is passed over among the moves.
    move_form = result_form = filler = ""
    # The tags that are written first, with their value when it is unknown.
    roster: dict[str, str] = {}
    # The tags that say what the game and its start are, in lower case.
    structural: tuple[str, ...] = ("fen", "setup", "variant")
    marks = r"[\[{}();]"  # what interrupts the moves in the PGN family
    unsafe_in_tags = r"&(?=#)"
    reads_scores = False  # whether a figure after a record is its answer

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.engine = rules.engine
        self.start = rules.start()
        self.move = cache(partial(Move, rules))
        self._codes: dict[str, list[int]] = {}  # the moves that are certainly meant by a word

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Its groups are a move number, a result and a word. Marks such as ! match none."""
        number = r"([0-9]{1,6} ?\.(?:\s*[.…])*)"
        skipped = rf"[.…,!?]+|\$[0-9]+|{self.filler}"
        ending = rf"({self.result_form}|1/2-1/2|½-½|\*)(?![^\s.,;])"
        return re.compile(rf"{number}|{skipped}|{ending}|({self.move_form}|[^\s,]+)", re.IGNORECASE)

    def parse(self, text: str) -> Position:
        return self.rules.parse(text)

    def check_game(self, tags: dict[str, str]) -> None:
        """Refuse a record of another game. The names of the tags are in lower case."""
        variant = tags.get("variant", "")
        if variant.lower() not in ("", "standard", "normal", "from position", self.rules.name):
            raise OtherGameError(f"this is a game of {quote(variant)}, not of {self.rules}")

    def check_lines(self, name: str, lines: Iterable[str]) -> None:
        """Refuse a whole file of another convention, some of whose lines would pass for ours."""

    def game_tags(self) -> dict[str, str]:
        return {}

    def tag_name(self, name: str) -> str:
        """The nearest name that the format allows."""
        return name

    def spell(self, start: Position, moves: Sequence[Move]) -> Sequence[str]:
        return [str(move) for move in moves]

    def first_number(self, start: Position) -> int:
        return 1

    def read_line(self, text: str) -> tuple[list[str], str]:
        """The words of a move list, and the result at its end, if any."""
        if not self.move_form:
            return self.engine.split_moves(text), ""
        words, ending = list[str](), ""
        for number, result, word in self.pattern.findall(text):
            if number and is_first(number) and len(words) > 1:
                raise InputError("the move numbers begin again: give each game a line of its own")
            if result or word:
                words += filter(None, [ending, word])  # a result that is not last is a bad move
                ending = result
        return words, ending

    def write_line(self, moves: Sequence[Move]) -> str:
        return " ".join(map(str, moves))

    def read_problem(self, line: str) -> tuple[Problem, str]:
        """The position on a line, and the text of any moves that the notation sets beside it."""
        text, name = split_name(line)
        return Problem(self.parse(text), name=name), ""

    def with_score(self, position: Position, score: str) -> Problem | None:
        """For a table's column `score`, if the game has a usual scale for it."""
        return None

    def write_problem(self, position: Position) -> str:
        return str(position)

    def meanings(self, state: bytes, legal: list[int], word: str) -> list[int]:
        """The legal moves that a word may stand for."""
        return meanings(self.engine, state, legal, word)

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

    def _follow(self, reading: Reading, words: Sequence[str], waiting: list[Reading]) -> None:
        """Play on to the last word, and add each road not taken to `waiting`."""
        legal_moves, after, known = self.engine.legal_moves, self.engine.after, self._codes
        moves, played, move = reading.moves, reading.played, self.move
        for word in words[reading.words :]:
            legal = legal_moves(reading.state)
            for code in known.get(word, ()):
                if code in legal:
                    break
            else:
                code = self._look_up(reading, word, waiting)
            reading.state = after(reading.state, code)
            moves.append(move(code))
            played.append(len(moves))

    def _look_up(self, reading: Reading, word: str, waiting: list[Reading]) -> int:
        """The move for a word that is new, loose or wrong, or that follows unwritten passes."""
        passes, reading.state = unwritten_passes(self.engine, reading.state, word)
        reading.moves += map(self.move, passes)
        found = self.meanings(reading.state, self.engine.legal_moves(reading.state), word)
        if not found:
            position = Position(self.rules, reading.state)
            try:
                position.move(word)
            except InputError as error:
                raise WordError(reading.words, error) from None
            raise WordError(reading.words, f"{word} is illegal in {position}")
        if len(found) == 1:
            if not self.move(found[0]).is_pass and self.is_notation(word, found[0]):
                known = self._codes.setdefault(word, [])
                known += {*found} - {*known}
            return found[0]
        outcomes: dict[bytes, int] = {}
        for code in found:
            outcomes.setdefault(self.engine.after(reading.state, code), code)
        choices = " or ".join(str(self.move(code)) for code in found)
        doubt = WordError(reading.words, f"{word} is ambiguous: write {choices}")
        for state, code in list(outcomes.items())[1:]:
            moves = [*reading.moves, self.move(code)]
            waiting.append(Reading(state, moves, [*reading.played, len(moves)], doubt))
        return found[0]
