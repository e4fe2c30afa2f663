"""Anyone's counts, in a plain table, as the text of our own trials.csv."""

from collections.abc import Callable

import pandas as pd

from moveorder.config.sweeps import MAX_SWEEP
from moveorder.errors import StoreError, quote
from moveorder.studies.draws import stable_hash

NEEDED = ["variant", "trial", "nodes"]
OPTIONAL = ["case", "seconds", "solved"]
MAX_ROWS = 20_000_000
MAX_SECONDS = 10**8
_ANSWERS = dict.fromkeys(["1", "1.0", "1.00", "1,0", "1,00", "true", "yes", "y"], "1")
_ANSWERS |= dict.fromkeys(["0", "0.0", "0.00", "0,0", "0,00", "false", "no", "n"], "0") | {"": ""}
_SPACES = "[ '’\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}]"  # noqa: RUF001

Refuse = Callable[[str, "pd.Series[bool]", str], None]


def as_trials(table: pd.DataFrame, origin: str, case: str) -> pd.DataFrame:
    """`table` is text, and its index names each row's place. `case` is for one that names none."""
    table = table[[name for name in (*NEEDED, *OPTIONAL) if name in table]]
    separator = table.attrs.get("separator", ",")
    table = table.apply(lambda column: column.str.strip().str.normalize("NFC"))

    def refuse(name: str, is_bad: "pd.Series[bool]", advice: str) -> None:
        for place, cell in table[name][is_bad].items():
            found = f"cannot be {quote(cell)}" if cell else "is empty"
            raise StoreError(f"{origin}, {table.index.name} {place}: {name} {found}. {advice}")

    for name in table.columns.intersection(["case", "variant", "trial"]):
        refuse(name, table[name] == "", "Every row needs one")
    _refuse_two_spellings(table, refuse)
    named = table[["variant"]].assign(case=table.get("case", case), **_trials(table["trial"]))
    rows = named[["case", "variant", "key"]].assign(
        nodes=_counts(table["nodes"], separator, refuse)
    )
    has_count = rows["nodes"] != ""
    if "seconds" in table and (table["seconds"] != "").any():
        seconds = _decimals(table["seconds"], separator)
        is_bad = has_count & ~seconds.between(0, MAX_SECONDS)
        refuse("seconds", is_bad, "Give each count its time as a plain number, or give none")
        rows["nanoseconds"] = (seconds.where(has_count) * 1e9).round().astype("Int64")
    if "solved" in table:
        rows["solved"] = table["solved"].str.lower().map(_ANSWERS)
        refuse("solved", rows["solved"].isna(), "Write 1 or 0, true or false, or yes or no")
        rows["problems"] = (rows["solved"] != "").map({True: "1", False: ""})
    is_repeated = rows.duplicated(["case", "variant", "key"])
    advice = "This variant has it already. Tell such rows apart by a column `case`, or leave one"
    refuse("trial", is_repeated, advice)
    rows = rows.assign(status="ok", searches="1", probes="0")[has_count]
    rows = _all_pairs(named, origin).merge(rows, "left", ["case", "variant", "key"])
    return rows.fillna({"status": "missing"}).astype("string").fillna("")


def _refuse_two_spellings(table: pd.DataFrame, refuse: Refuse) -> None:
    """Labels that look alike are slips, unless both have a row for the same trial."""
    names = table[table.columns.intersection(["case", "variant", "trial"])]
    for name in names.columns.drop("trial"):
        folded = names[name].str.normalize("NFKC").str.casefold().str.rstrip(".")
        first = names[name].groupby(folded).transform("first")
        are_distinct = names.assign(**{name: folded}).duplicated().groupby(folded).transform("any")
        is_slip = (names[name] != first) & ~are_distinct
        for usual in first[is_slip]:
            refuse(name, is_slip, f"An earlier row has {quote(usual)}: spell them alike")


def _trials(names: "pd.Series[str]") -> "dict[str, pd.Series[str]]":
    """Numbers stay the trials' numbers. Anything else is the name of a position."""
    numbers = names.str.extract(r"^0*([0-9]{1,18})(?:[.,]00?)?$", expand=False)
    is_numbered = numbers.notna().all()
    names = numbers if is_numbered else names
    places, distinct = pd.factorize(names)
    return {
        "trial": names if is_numbered else pd.Series(places, names.index).astype(str),
        "position": pd.Series("", names.index) if is_numbered else names,
        "key": names.map({name: f"k{stable_hash(name):016x}" for name in distinct}),
    }


def _counts(cells: "pd.Series[str]", separator: str, refuse: Refuse) -> "pd.Series[str]":
    """A point or a comma parts thousands only where it cannot be a decimal mark."""
    marks = [_SPACES, *[","] * (separator == ",")]
    marks += [m for m in (",", r"\.") if cells.str.contains(f"{m}[0-9]{{3}}[.,][0-9]").any()]
    for mark in marks:
        is_grouped = cells.str.fullmatch(f"[1-9][0-9]{{0,2}}({mark}[0-9]{{3}})+([.,]00?)?")
        cells = cells.mask(is_grouped, cells.str.replace(f"{mark}(?=[0-9]{{3}})", "", regex=True))
    counts = cells.str.replace(r"(?<=[0-9])[.,]00?$", "", regex=True)
    advice = "Write a whole count in plain digits, without thousands marks or an exponent"
    refuse("nodes", ~counts.str.fullmatch("[0-9]{0,18}"), advice)
    return counts


def _decimals(cells: "pd.Series[str]", separator: str) -> "pd.Series[float]":
    if separator != "," and not cells.str.contains(".", regex=False).any():
        cells = cells.str.replace(",", ".")
    return pd.to_numeric(cells.astype(object), errors="coerce").astype(float)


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
