"""A seat's clock for a whole game."""

import re

from moveorder.errors import SpecError, quote

MOVES_AHEAD = 20  # that our own agents plan for, where the control names no number
_LEAST_SECONDS = 1e-4  # to a search, 0 is no limit
_SECONDS = r"[0-9]{1,6}(?:\.[0-9]{0,3})?|\.[0-9]{1,3}"
_MINUTES = r"(?:[0-9]{1,2}:[0-5][0-9]|[0-9]{1,3}):[0-5]?[0-9](?:\.[0-9]{0,3})?"  # or hours too
_CONTROL = re.compile(rf"(?:([1-9][0-9]{{0,3}})/)?({_SECONDS}|{_MINUTES})(?: *\+ *({_SECONDS}))?")


class FlagFallError(Exception):
    """The seat to move has run out of time."""


class Clock:
    """The margin is lent, not given: what a move takes of it is still owed at the next."""

    def __init__(self, control: object, margin: float = 0) -> None:
        found = _CONTROL.fullmatch(str(control).strip())
        parts = reversed(found[2].split(":")) if found else ()
        self.seconds = self.left = sum(float(part) * 60.0**at for at, part in enumerate(parts))
        if not found or not self.seconds:
            raise SpecError(
                "clock must be seconds+increment or moves/seconds+increment, such as 10+0.1, "
                "1:30+1 or 40/60, with seconds above 0 and at most three decimals, not "
                f"{quote(control)}"
            )
        self.moves = self.moves_to_go = int(found[1] or 0)
        self.increment, self.margin = float(found[3] or 0), margin

    def __str__(self) -> str:
        return f"{self.moves}/" * bool(self.moves) + f"{self.seconds:.9g}+{self.increment:.9g}"

    @property
    def allowed(self) -> float:
        """A move that takes longer loses."""
        return self.left + self.margin

    @property
    def allotment(self) -> float:
        """What our own search takes for a move."""
        share = self.left / (self.moves_to_go or MOVES_AHEAD) + self.increment
        return max(min(share, self.left / 2), _LEAST_SECONDS)

    def press(self, elapsed: float) -> None:
        if elapsed > self.allowed:
            raise FlagFallError
        self.left += self.increment - elapsed
        if self.moves_to_go == 1:
            self.left, self.moves_to_go = self.left + self.seconds, self.moves
        elif self.moves_to_go:
            self.moves_to_go -= 1
