"""Keys and seeds that are the same on every machine, and in every version of Python."""

import hashlib

from moveorder_engines.dice import Dice

_STEP = 0x9E3779B97F4A7C15  # SplitMix64's. Dice take one before their first draw


def stable_hash(*parts: str | int) -> int:
    """A number below 2**63."""
    text = "\n".join(map(str, parts))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def dice_for(*parts: str | int) -> Dice:
    """The draws of SplitMix64 from the hash of any texts and numbers."""
    dice = Dice()
    dice.state = (stable_hash(*parts) - _STEP) % 2**64
    return dice
