"""Random draws that are the same on every machine, and in every version of Python and numpy."""

import hashlib
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")
_MASK = 2**64 - 1


def stable_hash(*parts: str | int) -> int:
    """A number below 2**63."""
    text = "\n".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


class Draws:
    """SplitMix64, seeded by any texts and numbers."""

    def __init__(self, *seed: str | int) -> None:
        self._state = stable_hash(*seed)

    def bits(self) -> int:
        self._state = value = (self._state + 0x9E3779B97F4A7C15) & _MASK
        value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & _MASK
        value = (value ^ value >> 27) * 0x94D049BB133111EB & _MASK
        return value ^ value >> 31

    def below(self, bound: int) -> int:
        return self.bits() * bound >> 64

    def uniform(self) -> float:
        return (self.bits() >> 11) / 2**53

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]
