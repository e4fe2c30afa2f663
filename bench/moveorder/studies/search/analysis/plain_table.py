"""Anyone's counts, in a plain table, as the text of our own trials.csv."""

import re
from collections.abc import Sequence
from itertools import islice, zip_longest
from pathlib import Path

import pandas as pd

from moveorder.config.sweeps import MAX_SWEEP
from moveorder.errors import StoreError, quote
from moveorder.formats import sheets
from moveorder.formats.source import Source
from moveorder.studies.draws import stable_hash
from moveorder.studies.search.analysis import files
from moveorder.studies.search.analysis import plain_cells as cells
from moveorder.studies.search.analysis.plain_names import role_of
from moveorder.studies.search.analysis.wide_table import lengthened

NEEDED = ["variant", "trial", "nodes"]
OPTIONAL = ["case", "seconds", "solved"]
GUESSED = "guessed"  # a column of `as_trials`: whether only its figures say that a row was cut off
MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384  # a spreadsheet's
MAX_SECONDS = 10**8
_KNOWN = {*NEEDED, *OPTIONAL}
_NAMES = ["case", "variant", "trial"]


def read_table(path: Path) -> pd.DataFrame:
    """A file's cells as text. The index is each row's line."""
    source = Source.of_file(path)
    if source.text.count("\n") > MAX_ROWS + sheets.TITLE_LINES:
        raise StoreError(f"{path} is too large: the limit is {MAX_ROWS:,} rows")
    header, rows = _header_and_rows(source)
    width = len(header.names)
    if width > MAX_COLUMNS or width * len(rows) > 10 * MAX_ROWS:
        limits = f"{MAX_COLUMNS:,} columns and {10 * MAX_ROWS:,} cells"
        raise StoreError(f"{path} is too large: the limits are {limits}")
    # Spaces do not show which cell is empty, unless it is a closing remark.
    ends = (row[-1] for row in rows.values() if len(row) == width)
    may_shift = header.separator == " " and any(cell[:1].isdigit() for cell in ends)
    for line, row in rows.items():
        if any(row[width:]):
            raise source.error(line, "the row has more cells than the header")
        if len(row) < width and may_shift:
            raise source.error(line, "the row has fewer cells than the header: write - for a gap")
        if len(row) < width and line == next(reversed(rows)) and source.text[-1] != "\n":
            raise source.error(line, "the last row is cut short")
        row[:] = row[:width] + [""] * (width - len(row))
    table = pd.DataFrame([*rows.values()], pd.Index([*rows], name="line"), header.names, dtype=str)
    table.attrs["separator"] = header.separator
    return table


def _header_and_rows(source: Source) -> tuple[sheets.Header, dict[int, list[str]]]:
    top = dict(islice(source.padded_lines(), sheets.TITLE_LINES))
    for at, line in top.items():  # gnuplot's and NumPy's header is a comment
        if line.startswith("# ") and re.fullmatch(
            r"[^#].*[\s,;][0-9][0-9.e+]*", top.get(at + 1, "")
        ):
            top[at] = line[2:]
    headers = [header for at, line in top.items() for header in sheets.headers_in(at, line) if line]
    if not (header := max(headers, key=lambda header: _likeness(header, top), default=None)):
        raise StoreError(f"cannot read {source.name}: it holds no table")
    if header.separator.strip(" ") and not _is_whole(header):
        header = _joined(header, top)
    line, rows = top[header.line], dict(sheets.rows(source, header))
    if not header.separator.strip(" "):
        header, rows = _by_spaces(source, header, line, rows)
    first, row = next(iter(rows.items()), (0, [""]))
    if role_of(row[0]) and not any(row[1:]):  # pandas names its index on a line of its own
        header.names[0] = rows.pop(first)[0]
    return header, rows


def _joined(header: sheets.Header, top: dict[int, str]) -> sheets.Header:
    """Headings may take two lines, such as `old` over both `nodes` and `seconds`."""
    for at in header.line, header.line + 1:
        upper, lower = (sheets.cells_in(top.get(n, ""), header.separator) for n in (at - 1, at))
        above, below = ([*filter(None, names)] for names in (upper, lower))
        is_named = len({*above}) > 1 and below and all(name[0].isalpha() for name in below)
        is_as_wide = len(upper) + 1 >= len(lower)
        if is_named and is_as_wide and len({*above}) + len({*below}) < len(above + below):
            names, group = [], ""
            for over, name in zip_longest(upper, lower, fillvalue=""):
                group = over or group
                names.append(f"{group} {name}".strip())
            return sheets.Header(at, header.separator, names)
    return header


def _by_spaces(
    source: Source, header: sheets.Header, line: str, rows: dict[int, list[str]]
) -> tuple[sheets.Header, dict[int, list[str]]]:
    """The reading of the header that the rows bear out."""
    for separator in " ", "  ":
        other = sheets.Header(header.line, separator, sheets.cells_in(line, separator))
        own = dict(sheets.rows(source, other))
        spare = {len(row) - len(other.names) for row in own.values() if len(row) > 1}
        if spare == {0}:
            return other, own
        if spare == {1} and line[0] in ' "':  # pandas and R give the rows' names no heading
            return other._replace(names=["", *other.names]), own
    return header, rows


def _is_whole(header: sheets.Header) -> bool:
    return {*map(role_of, header.names)} >= {*NEEDED}


def _likeness(header: sheets.Header, top: dict[int, str]) -> tuple[bool, bool, bool, int, int]:
    """A title may use a header's words too."""
    known = len(_KNOWN.intersection(map(sheets.plain, header.names)))
    words = sum(any(map(str.isalpha, name)) for name in header.names)
    is_parted = words > 1 and bool(header.separator.strip(" "))
    below = (
        sheets.cells_in(line, header.separator) for at, line in top.items() if at > header.line
    )
    fits = is_parted and any(len(row) == len(header.names) for row in below)
    return _is_whole(header), is_parted, fits, known, words


def headed(table: pd.DataFrame, origin: str, also_needed: Sequence[str]) -> pd.DataFrame:
    """With our spelling of each heading that we know, and a name for every other column."""
    names = [sheets.plain(name) if sheets.plain(name) in _KNOWN else name for name in table.columns]
    roles = [*map(role_of, names)]
    for ours in NEEDED if "nodes" in roles else ():
        found = [at for at, role in enumerate(roles) if role == ours]
        if len(found) > 1:  # those that tell nothing more do not compete
            found = [at for at in found if table.iloc[:, at].nunique() > 1]
        if found and ours not in names and (ours != "nodes" or len(found) == 1):
            kinds = table.iloc[:, found].drop_duplicates()
            if (kinds.nunique() == len(kinds)).all():
                names[found[0]] = ours
    for name in (name for name in _KNOWN if names.count(name) > 1):
        raise StoreError(f"{origin} has two columns called {name}")
    table.columns = pd.Index(
        name if name and names.count(name) == 1 else f"column {at}"
        for at, name in enumerate(names, start=1)
    )
    table = lengthened(table[[n for n in table.columns if n in names or (table[n] != "").any()]])
    files.require(table, [*dict.fromkeys([*NEEDED, *also_needed])], origin)
    for name in table.columns.intersection(_NAMES):  # merged cells, or a name over its block
        if 1 < (table[name] != "").sum() <= len(table) / 2:
            table = table.assign(**{name: table[name].mask(table[name] == "").ffill().fillna("")})
    return table


def as_trials(table: pd.DataFrame, origin: str, case: str, metric: str = "nodes") -> pd.DataFrame:
    """`table` is text, and its index names each row's place. `case` is for one that names none."""
    separator, places = table.attrs.get("separator", ","), table.index
    table = table.reset_index(drop=True)

    def refuse(name: str, is_bad: "pd.Series[bool]", advice: str) -> None:
        for at in table.index[is_bad]:
            found = f"cannot be {quote(cell)}" if (cell := table[name][at]) else "is empty"
            raise StoreError(f"{origin}, {places.name} {places[at]}: {name} {found}. {advice}")

    labels = [name for name in _NAMES if name in table]
    for name in labels:
        table[name] = table[name].map({each: cells.visible(each) for each in table[name].unique()})
        refuse(name, table[name] == "", "Every row needs one")
    named = table[["variant"]].assign(case=table.get("case", case), **_trials(table["trial"]))
    cells.refuse_two_spellings(named.assign(trial=named["name"])[labels], refuse)
    rows = named[["case", "variant", "key"]]
    advice = "This variant has it already. Tell such rows apart by a column `case`, or leave one"
    refuse("trial", rows.duplicated(), advice)
    rows = _measured(rows, table, separator, metric, refuse)
    rows = _all_pairs(named.drop(columns="name"), origin).merge(
        rows, "left", ["case", "variant", "key"]
    )
    return rows.fillna({"status": "missing"}).astype("string").fillna("")


def _measured(
    rows: pd.DataFrame, table: pd.DataFrame, separator: str, metric: str, refuse: cells.Refuse
) -> pd.DataFrame:
    """A search that failed has no count, whatever its row says: it would pass for a saving."""
    figures, failed = {}, pd.Series(False, table.index)
    for name in table.columns.difference(_NAMES):
        if name in _KNOWN:
            figures[name], told = cells.without_words(table[name].str.strip())
        else:
            told = cells.failures_in(name, table[name].str.strip(), refuse)
        failed |= told
    rows = rows.assign(nodes=cells.counts(figures["nodes"].mask(failed, ""), separator, refuse))
    rows[GUESSED] = False
    nodes = cells.decimals(rows["nodes"], ",")
    seconds = cells.decimals(figures.get("seconds", rows["key"].str[:0]), separator)
    failed |= (nodes == 0) & (metric == "nodes" or nodes.max() > 0)
    if "solved" in figures:
        rows["solved"] = figures["solved"].str.lower().map(cells.ANSWERS)
        refuse("solved", rows["solved"].isna(), "Write 1 or 0, true or false, or yes or no")
        is_cut = cells.at_a_limit(nodes, rows, 0.001)
        is_cut |= cells.at_a_limit(seconds.mask(failed), rows, 0.01)  # a crash may come later
        rows[GUESSED] = is_cut & ~failed & ~cells.said_to_finish(table)
        failed |= rows[GUESSED]
        rows["solved"] = rows["solved"].mask(failed, "0")
        rows["problems"] = (rows["solved"] != "").map({True: "1", False: ""})
    is_ok = nodes.notna() & ~failed & ((seconds != 0) | (metric != "seconds"))
    if "seconds" in figures and (figures["seconds"] != "").any():
        advice = "Give each count its time as a plain number, or give none"
        refuse("seconds", is_ok & ~seconds.between(0, MAX_SECONDS), advice)
        rows["nanoseconds"] = (seconds.where(is_ok) * 1e9).round().astype("Int64")
    finished = rows.assign(status="ok", searches="1", probes="0")[is_ok]
    lost = rows.assign(status="error", nodes="")
    if metric == "solved":  # they count as unsolved, at a cost that is not known
        lost = rows.assign(status="stopped", nodes="0", searches="1", probes="0")
    return pd.concat([finished, lost[failed]])


def _trials(names: "pd.Series[str]") -> "dict[str, pd.Series[str]]":
    """Numbers stay the trials' numbers. Anything else is the name of a position."""
    numbers = names.str.extract(r"^0*([0-9]{1,18})(?:[.,]00?)?$", expand=False)
    is_numbered = numbers.notna().all()
    names = numbers if is_numbered else names
    places, distinct = pd.factorize(names)
    return {
        "trial": names if is_numbered else pd.Series(places, names.index).astype(str),
        "position": pd.Series("", names.index) if is_numbered else names,
        "name": names,
        "key": names.map({name: f"k{stable_hash(name):016x}" for name in distinct}),
    }


def _all_pairs(rows: pd.DataFrame, origin: str) -> pd.DataFrame:
    """Where a case's variants share trials, each has a row for every trial."""
    by_case = rows.groupby("case", sort=False)
    variants, trials = by_case["variant"].nunique(), by_case["key"].nunique()
    if max(len(variants), variants.max()) > MAX_SWEEP or variants.dot(trials) > MAX_ROWS:
        raise StoreError(
            f"{origin} is too large: the limits are {MAX_SWEEP:,} cases, "
            f"{MAX_SWEEP:,} variants in a case, and {MAX_ROWS:,} variants x trials"
        )
    cases = []
    for _, own in by_case:
        names, each = own[["variant"]].drop_duplicates(), own.drop(columns="variant")
        cases.append(own if own["key"].is_unique else names.merge(each.drop_duplicates(), "cross"))
    return pd.concat(cases, ignore_index=True)
