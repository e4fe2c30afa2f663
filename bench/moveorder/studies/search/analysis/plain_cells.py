"""The names, numbers and failures in anyone's table of counts, whose cells are all text."""

import re
import unicodedata
from collections.abc import Callable
from decimal import Decimal

import pandas as pd

from moveorder.errors import quote
from moveorder.formats.sheets import plain

ANSWERS = dict.fromkeys(["1", "1.0", "1.00", "1,0", "1,00", "true", "yes", "y"], "1")
ANSWERS |= dict.fromkeys(["0", "0.0", "0.00", "0,0", "0,00", "false", "no", "n"], "0") | {"": ""}
_COUNT = "[0-9]{0,18}"
_EXPONENT = re.compile(r"\A[0-9](?:\.([0-9]+))?[eE]\+?([0-9]{1,2})\Z")
_ABSENT = r"(?i)\A(?:#?n/?a|nan|none|null|missing|skipped|[-\u2013\u2014?]+)\Z"
_FAILURE = re.compile(
    r"(?<!no )(?<!not )(?<![a-z])(?:timed?.?out|t/o|tle|dnf|oom|(?:time|node|memory).?limit"
    r"|out of (?:time|memory)|fail(?!.?(?:high|low|soft|hard))(?:ed|ure)?|error|crash(?:ed)?"
    r"|abort(?:ed)?|killed|segfault|exceeded|interrupted|cancell?ed|unfinished|incomplete"
    r"|not (?:finish|complete)(?:e?d)?)(?![a-z])",
    re.IGNORECASE,
)
_FINISHED = ["ok", "done", "finished", "complete", "completed", "success", "succeeded", "valid"]
_NO_FAILURE = [*_FINISHED, "", "solved", "unsolved", "pass", "passed"]
_EXIT_CODES = ["exit", "exitcode", "exitstatus", "returncode", "errorcode", "rc"]

Refuse = Callable[[str, "pd.Series[bool]", str], None]


def visible(name: str) -> str:
    """Without what no reader can see, such as a zero-width space or the kind of a space."""
    name = re.sub(r"\x1b\[[0-9;]*m", "", name)  # a terminal's colours
    shown = (c for c in name if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc"))
    return " ".join(unicodedata.normalize("NFC", "".join(shown)).split())


def _outline(name: str) -> str:
    """What is left without case, accents, spacing, dashes, quotes and a number's spare zeros."""
    letters = "".join(
        c for c in unicodedata.normalize("NFKD", name) if unicodedata.category(c) != "Mn"
    )
    letters = re.sub(r"(?<![0-9])(?<![0-9][.,])0+(?=[0-9])|(?<=[0-9])[.,]0+\Z", "", letters)
    return "".join(re.findall(r"[^\W_]|[+*=/<>]|(?<=[0-9])\.(?=[0-9])", letters.casefold()))


def refuse_two_spellings(names: pd.DataFrame, refuse: Refuse) -> None:
    """Names that look alike are slips, unless they occur in rows that are otherwise the same."""
    for column in names.columns:
        outlines = {name: _outline(name) for name in names[column].unique()}
        if len(set(outlines.values())) == len(outlines):
            continue
        folded = names[column].map(outlines)
        first = names[column].groupby(folded).transform("first")
        twice = names.assign(**{column: folded}).duplicated() & ~names.duplicated()
        is_slip = (names[column] != first) & ~twice.groupby(folded).transform("any")
        for usual in first[is_slip]:
            refuse(column, is_slip, f"An earlier row has {quote(usual)}: spell them alike")


def without_words(cells: "pd.Series[str]") -> "tuple[pd.Series[str], pd.Series[bool]]":
    """A column of figures with its blanks empty, and where it tells of a failure instead."""
    words = pd.Series(cells[~cells.str.isdecimal()].unique(), dtype=str)
    is_failure = words.str.contains(_FAILURE) | words.str.match(
        r"(?i)[>\u2265\u221e]|inf\b|-1(\.0+)?$"
    )
    failed = cells.isin(words[is_failure])
    return cells.mask(failed | cells.isin(words[words.str.match(_ABSENT)]), ""), failed


def failures_in(name: str, column: "pd.Series[str]", refuse: Refuse) -> "pd.Series[bool]":
    """Where a column of the table's own says that a search did not finish."""
    cells, failed = without_words(column.str.lower())
    answers = cells.map(ANSWERS)
    if plain(name) == "status":
        advice = "Write ok for a finished search, and timeout or error for another"
        refuse(name, ~cells.isin(_NO_FAILURE), advice)
    elif plain(name) in _EXIT_CODES:
        failed |= ~answers.isin(["0", ""])
    elif plain(name) in _FINISHED:
        failed |= answers == "0"
    elif _FAILURE.search(name):  # a flag or a message, unless it is a setting such as timeout = 30
        is_figure = cells.str.match("[0-9.]") & answers.isna()
        failed |= (answers != "0") & ~cells.isin(_NO_FAILURE) & (not is_figure.any())
        failed &= not failed.all()
    else:
        failed &= column.str.contains("[A-Za-z]{3}|/") & (column.str.lower() != "inf")
    return failed


def at_a_limit(figures: "pd.Series[float]", rows: pd.DataFrame, slack: float) -> "pd.Series[bool]":
    """Unsolved trials that end at one figure, which no solved trial reaches, have been cut off.

    The limit may be that of all rows, of a case, of a variant, or of a variant in a case.
    """
    is_solved, is_unsolved = rows["solved"] == "1", rows["solved"] == "0"
    found = pd.Series(False, rows.index)
    for scope in [], ["case"], ["variant"], ["case", "variant"]:
        peers = rows.groupby(scope).ngroup() if scope else pd.Series(0, rows.index)
        is_highest = figures > (1 - slack) * figures.groupby(peers).transform("max")
        ends_there = is_highest & is_unsolved
        is_shared = rows["key"].where(ends_there).groupby(peers).transform("nunique") > 1
        is_reached = (is_highest & is_solved).groupby(peers).transform("any")
        found |= ends_there & is_shared & ~is_reached
    return found & bool(is_solved.any())


def said_to_finish(table: pd.DataFrame) -> "pd.Series[bool]":
    statuses = table[[name for name in table.columns if plain(name) == "status"]]
    return statuses.map(lambda cell: cell.strip().lower() in _FINISHED).any(axis=1)


def counts(cells: "pd.Series[str]", separator: str, refuse: Refuse) -> "pd.Series[str]":
    """A point or a comma parts thousands only where it cannot be a decimal mark."""
    if cells.str.fullmatch(_COUNT).all():
        return cells
    cells = cells.str.replace(_EXPONENT, _written_out, regex=True)
    marks = [r"[\s'\u2019_]", *[","] * (separator != ";")]
    marks += [m for m in (",", r"\.") if cells.str.contains(f"{m}[0-9]{{3}}[.,][0-9]").any()]
    for mark in marks:
        is_grouped = cells.str.fullmatch(f"[1-9][0-9]{{0,2}}({mark}[0-9]{{3}})+([.,]00?)?")
        cells = cells.mask(is_grouped, cells.str.replace(f"{mark}(?=[0-9]{{3}})", "", regex=True))
    whole = cells.str.replace(r"(?<=[0-9])[.,]00?$", "", regex=True)
    advice = "Write a whole count in plain digits, without thousands marks or an exponent"
    refuse("nodes", ~whole.str.fullmatch(_COUNT), advice)
    return whole


def _written_out(found: re.Match[str]) -> str:
    """R's 1e+05 and NumPy's 1.2040e+03 are exact, but a spreadsheet's 1.23E+11 has lost digits."""
    is_exact = len(found[1]) >= int(found[2]) if found[1] else "e" in found[0]
    return f"{Decimal(found[0]).normalize():f}" if is_exact else found[0]


def decimals(cells: "pd.Series[str]", separator: str) -> "pd.Series[float]":
    has_commas = separator != "," or cells.str.contains(",(?![0-9]{3}$)").any()
    if has_commas and not cells.str.contains(".", regex=False).any():
        cells = cells.str.replace(",", ".")
    return pd.to_numeric(cells.astype(object), errors="coerce").astype(float)
