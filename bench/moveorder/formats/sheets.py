"""The cells of a table as people keep it, whatever they hold."""

import csv
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

from moveorder.formats.source import Source

TITLE_LINES = 50
_RULE = re.compile(r"[-:=+\s]*|\([0-9]+ rows?\)")
_WORD = re.compile(r"[^\W\d][\w+-]*")

# By separator, what is only for the eye, and what stands for it.
_MARKUP = {
    "  ": [("  +", "\t")],
    "|": [("[\u2502\u2503\u2506]", "|"), (r"(`|\*\*)([^|]+?)\1", r"\2")],
    "&": [
        (r"(?<!\\)%.*|\\\\.*|\\(begin|end|caption|label|cline|cmidrule)\b.*", ""),
        (
            r"\\(text..|math..|emph|underline|bf|it|num|hline|[a-z]+rule)\b|\\(?=[_%#])|\\,|[{}$]",
            "",
        ),
    ],
}


class Header(NamedTuple):
    line: int
    separator: str  # none for a single column, and two spaces for cells that have single ones
    names: list[str]


def plain(name: str) -> str:
    """Headings are compared without their case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.lower())


def headers_in(number: int, line: str) -> Iterator[Header]:
    """Each way to read a line as a header, the likeliest first."""
    is_marked = line.lstrip().startswith(("#", "%"))
    for separator in [*",;\t|&", "", " ", "  "]:
        names = cells_in(line, separator)
        is_comment = is_marked and names[:1] != ["#"]
        is_prose = separator == " " and not all(map(_WORD.fullmatch, names))
        if not (is_comment or is_prose) and len(names) > bool(separator):
            yield Header(number, separator, names)


def cells_in(line: str, separator: str) -> list[str]:
    with suppress(csv.Error):
        return next(_split([line], separator), [])
    return []


def rows(source: Source, header: Header) -> Iterator[tuple[int, list[str]]]:
    """Those below the header, with their lines, but for rules, comments and the header again."""
    number = header.line
    is_in_a_document = header.separator == "&" or (header.separator == "|" and not header.names[0])

    def body() -> Iterator[str]:
        nonlocal number
        for number, line in islice(source.padded_lines(), header.line, None):  # noqa: B007
            yield line

    try:
        for cells in _split(body(), header.separator):
            text = "".join(cells)
            is_comment = len(cells) < max(len(header.names), 2) and text[:1] in "#%"
            is_prose = len(cells) == 1 and is_in_a_document
            if not (is_comment or is_prose or _RULE.fullmatch(text) or cells == header.names):
                yield number, cells
    except csv.Error as error:
        raise source.error(number, f"the table's quotation marks are amiss: {error}") from None


def unquoted(line: str) -> str:
    """Spreadsheets quote a cell with commas."""
    if len(line) > 1 and line[0] == line[-1] == '"':
        line = line[1:-1].replace('""', '"').strip()
    return _unshielded(line)


def _unshielded(cell: str) -> str:
    """People keep a spreadsheet from reading a formula with an apostrophe."""
    return cell[1:] if cell.startswith(("'-", "'@", "'=", "'+")) else cell


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    if not separator:
        return ([unquoted(line.strip())] for line in lines)
    texts: Iterator[str] = (line.strip(" ") + "\n" for line in lines)
    for pattern, shown in _MARKUP.get(separator, ()):
        texts = map(partial(re.sub, pattern, shown), texts)
    delimiter = separator.replace("  ", "\t")
    found = csv.reader(texts, delimiter=delimiter, skipinitialspace=True, strict=True)
    return ([_unshielded(" ".join(cell.split())) for cell in row] for row in found)
