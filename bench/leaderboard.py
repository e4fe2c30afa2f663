"""Compute the benchmark's shipped rows that are missing or stale, and redraw the leaderboard."""

import csv
from pathlib import Path

import moveorder as mo
from moveorder.members import registry
from moveorder.search.fitting import REFERENCES
from moveorder.studies.search.benchmark import suite
from moveorder.studies.search.benchmark.entries import Entry, entries_of, shipped

ROOT = Path(__file__).parents[1]
AT_ONCE = 8  # orderings between savings, so that an interruption loses little
COLUMNS = ["label", "ordering", "revision", "track", "case", "division", "time", "work"]
# Beside each built-in ordering with its defaults: label and spec.
SETTINGS = {
    spec: spec
    for spec in [
        "history-ads(lists=ply)",
        "killer+history",
        "blend",
        "modern(captures=false)",
        "scan",
        "tromp",
        "threat-ads+history-ads",
        "mvv-lva+history-ads",
        "see+killer+history",
    ]
}
SETTINGS["modern, untuned"] = (
    "modern(reply=16, follow_up=8, distant=4, by_ply=8, penalty=100, ceiling=64)"
)


def tuned() -> dict[str, str]:
    """What `make tuned` found, where that is not the ordering's own setting."""
    with (ROOT / "bench" / "tuned.csv").open() as file:
        return {
            f"{row['name']}, tuned": row["best"]
            for row in csv.DictReader(file)
            if not row["name"].startswith("policies/")
            and len({registry.spelling("ordering", row[key]) for key in ("name", "best")}) > 1
        }


def wanted() -> list[Entry]:
    """Without `tt`, which every entry gets where there is a table."""
    names = {
        name: name
        for name, member in registry.members("ordering").items()
        if not (member.plugin or member.needs_argument or name in ("tt", *REFERENCES))
    }
    specs = names | SETTINGS | tuned()
    entries = entries_of(specs.values())
    return [Entry(label, entry.ordering) for label, entry in zip(specs, entries, strict=True)]


def write_rows(entries: list[Entry]) -> None:
    # An editable install links to each file of the checkout.
    with Path(suite.__file__).resolve().with_name("rows.csv").open("w") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(COLUMNS)
        for entry in sorted(entries, key=lambda entry: entry.label):
            named = [entry.label, entry.ordering, entry.revision()]
            for case, cost in entry.costs.items():
                division = "sighted" if cost.is_sighted else "blind"
                work = " ".join(f"{count:.0f}" for count in cost.work)
                writer.writerow(
                    [*named, case.track, case.label, division, f"{cost.time:.3g}", work]
                )


def main() -> None:
    entries, known = wanted(), {entry.ordering: entry.costs for entry in shipped()}
    lacking = [entry.ordering for entry in entries if entry.ordering not in known]
    for first in range(0, len(lacking) or 1, AT_ONCE):
        if some := lacking[first : first + AT_ONCE]:
            known |= {entry.ordering: entry.costs for entry in mo.benchmark(*some).entries}
        done = (entry for entry in entries if entry.ordering in known)
        write_rows([Entry(entry.label, entry.ordering, known[entry.ordering]) for entry in done])
    print(board := mo.benchmark())
    (ROOT / "docs" / "images" / "leaderboard.png").write_bytes(board.figure.render("png")[0])


if __name__ == "__main__":
    main()
