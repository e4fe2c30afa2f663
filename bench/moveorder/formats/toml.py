"""TOML, within limits that keep a small file cheap to read."""

import re
import tomllib
from typing import Any

from moveorder.errors import InputError, quote

# tomllib's time and memory grow with the square of a key's parts.
MOST_KEY_PARTS = 16
_PART = r"""[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+'"""
_LONG_KEY = re.compile(rf"(?:\.[ \t]*+(?:{_PART})[ \t]*+){{{MOST_KEY_PARTS}}}")
# Texts and comments, which may hold anything, so that a long key is found only outside them.
_TOKENS = re.compile(
    rf"""({_LONG_KEY.pattern})|"{{3}}(?:[^\\]|\\[\s\S])*?(?:"{{3,5}}|\Z)|'{{3}}[\s\S]*?(?:'{{3,5}}|\Z)"""
    r"""|"(?:[^"\\\n]|\\.)*+"?|'[^'\n]*+'?|#.*"""
)


def parse_toml(text: str) -> dict[str, Any]:
    """Raises InputError with the cause and the line."""
    for found in _TOKENS.finditer(text) if _LONG_KEY.search(text) else ():
        if found[1]:
            line = text.count("\n", 0, found.start()) + 1
            raise InputError(f"line {line}: a key can have at most {MOST_KEY_PARTS} dotted parts")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        # Quoting the line shows what an editor hides, such as a no-break space.
        at = re.search(r"line (\d+)", str(error))
        shown = ": " + quote(text.split("\n")[int(at[1]) - 1]) if at else ""
        raise InputError(f"not valid TOML: {error}{shown}") from None
