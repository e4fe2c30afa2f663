"""manifest.json: what a folder's files held when they were written, and who computed that."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from moveorder.errors import StoreError
from moveorder.formats.files import read_text, write_file
from moveorder.jobs.folder import MANIFEST_NAME
from moveorder.jobs.migrations import FORMAT_VERSION
from moveorder.members.digests import digest
from moveorder.report.csv_files import as_written, meaning
from moveorder.report.tables import Block, as_json, from_json

MAX_BYTES = 100_000_000


@dataclass
class Manifest:
    computed_by: list[str]  # releases
    files: dict[str, dict[str, Any]]  # what `entry` gives, for each CSV file by its stem
    tables: list[Block]  # those of tables.md
    timings: list[Block] = field(default_factory=list)  # of older folders. They are not written

    @classmethod
    def read(cls, folder: Path) -> Self:
        path = folder / MANIFEST_NAME
        try:
            keys = json.loads(read_text(path, MAX_BYTES))
            if keys["format"] > FORMAT_VERSION:
                raise StoreError(f"{path} has format {keys['format']}: use a newer moveorder")
            tables = [from_json(each) for each in keys["tables"]]
            files = {
                name: {"rows": int(own["rows"]), "hash": own["hash"]}
                for name, own in keys["files"].items()
            }
            return cls(list(keys["computed_by"]), files, tables)
        except (json.JSONDecodeError, LookupError, TypeError, AttributeError):
            raise StoreError(f"{path} is damaged: restore it, or run the config again") from None

    def write(self, folder: Path) -> None:
        keys = {"format": FORMAT_VERSION, "computed_by": self.computed_by, "files": self.files}
        lines = [f'"{key}": {json.dumps(value, sort_keys=True)}' for key, value in keys.items()]
        tables = ",\n".join(json.dumps(as_json(block)) for block in self.tables)
        text = ",\n".join([*lines, f'"tables": [\n{tables}\n]'])
        write_file(folder / MANIFEST_NAME, f"{{\n{text}\n}}\n")


def entry(name: str, frame: pd.DataFrame) -> dict[str, Any]:
    """A hash of the cells survives a spreadsheet. Times never repeat, so have none."""
    columns = []
    for heading, column in as_written(frame).items() if name != "timings" else ():
        places, distinct = pd.factorize(column)
        cells = np.array([*map(meaning, distinct), ""], object)[places]
        columns.append(digest("\n".join([meaning(heading).replace(" ", "_"), *cells])))
    return {"rows": len(frame), "hash": digest(*sorted(columns)) if columns else None}
