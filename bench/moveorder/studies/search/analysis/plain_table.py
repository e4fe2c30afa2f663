"""Anyone's counts, in a plain table, as the text of our own trials.csv."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from moveorder.config.sweeps import MAX_SWEEP
from moveorder.errors import StoreError, quote
from moveorder.formats import sheets
from moveorder.formats.source import Source
from moveorder.studies.draws import stable_hash
from moveorder.studies.search.analysis import files
from moveorder.studies.search.analysis import plain_cells as cells
from moveorder.studies.search.analysis.wide_table import lengthened

NEEDED = ["variant", "trial", "nodes"]
OPTIONAL = ["case", "seconds", "solved"]
GUESSED = "guessed"  # a column of `as_trials`: whether only its figures say that a row was cut off
MAX_ROWS = 20_000_000
MAX_COLUMNS = 16_384  # a spreadsheet's
MAX_SECONDS = 10**8
_KNOWN = {*NEEDED, *OPTIONAL}
_OTHER_NAMES = {
    "variant": {"engine", "program", "version", "build", "ordering", "algorithm"},
    "trial": {"position", "fen", "problem", "opening"},
}
_SUMMING = r"((grand )?totals?|sum|(geo(metric)?.?)?mean|average|avg\.?|median):?"
_NAMES = ["case", "variant", "trial"]


def read_table(path: Path) -> pd.DataFrame:
    """A file's cells as text. The index is each row's line."""
    source = Source.of_file(path)
    if source.text.count("\n") > MAX_ROWS + sheets.TITLE_LINES:
        raise StoreError(f"{path} is too large: the limit is {MAX_ROWS:,} rows")
    top = islice(source.padded_lines(), sheets.TITLE_LINES)
    headers = [header for at, line in top if line for header in sheets.headers_in(at, line)]
    if not (header := max(headers, key=_likeness, default=None)):
        raise StoreError(f"cannot read {path}: it holds no table")
    rows, width = dict(sheets.rows(source, header)), len(header.names)
    if width > MAX_COLUMNS or width * len(rows) > 10 * MAX_ROWS:
        limits = f"{MAX_COLUMNS:,} columns and {10 * MAX_ROWS:,} cells"
        raise StoreError(f"{path} is too large: the limits are {limits}")
    for line, row in rows.items():
        if any(row[width:]):
            raise source.error(line, "the row has more cells than the header")
        if len(row) < width and line == next(reversed(rows)) and source.text[-1] != "\n":
            raise source.error(line, "the last row is cut short")
        row[:] = row[:width] + [""] * (width - len(row))
    table = pd.DataFrame([*rows.values()], pd.Index([*rows], name="line"), header.names, dtype=str)
    table.attrs["separator"] = header.separator
    return table


def _likeness(header: sheets.Header) -> tuple[bool, bool, int, int]:
    """A title may use a header's words too."""
    known = len(_KNOWN.intersection(map(sheets.plain, header.names)))
    words = sum(any(map(str.isalpha, name)) for name in header.names)
    return known >= len(NEEDED), words > 1 and header.separator != " ", known, words


def headed(table: pd.DataFrame, origin: str, also_needed: Sequence[str]) -> pd.DataFrame:
    """With our spelling of each heading that we know, and a name for every other column."""
    names = [sheets.plain(name) if sheets.plain(name) in _KNOWN else name for name in table.columns]
    for ours, others in _OTHER_NAMES.items() if "nodes" in names else ():
        found = [at for at, name in enumerate(names) if sheets.plain(name) in others]
        if ours not in names and len(found) == 1:
            names[found[0]] = ours
    for name in (name for name in _KNOWN if names.count(name) > 1):
        raise StoreError(f"{origin} has two columns called {name}")
    table.columns = pd.Index(
        name if name and names.count(name) == 1 else f"column {at}"
        for at, name in enumerate(names, start=1)
    )
    table = lengthened(table[[n for n in table.columns if n in names or (table[n] != "").any()]])
    files.require(table, [*dict.fromkeys([*NEEDED, *also_needed])], origin)
    own_name = table["trial"].mask(table["trial"] == "", table.get("case", "") + table["variant"])
    table = table[~own_name.str.fullmatch(_SUMMING, case=False).to_numpy()]
    if table.empty:
        raise StoreError(f"{origin} has no rows")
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
