"""A study's rows as JSON or CSV."""

import csv
import io
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import cast

from cardproof.base.escape import as_cell
from cardproof.base.intervals import Estimate
from cardproof.base.output_file import write_whole
from cardproof_spec.errors import BadInput

Row = Mapping[str, object]


def plain(value: object) -> object:
    """The same value with each estimate as a dictionary."""
    if isinstance(value, Estimate):
        return {name: round(number, 8) + 0 for name, number in asdict(value).items()}  # never -0.0
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _cells(name: str, value: object) -> Iterator[tuple[str, object]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _cells(name if key == "value" else f"{name}_{key}".lstrip("_"), item)
    elif value is not None:
        yield as_cell(name), as_cell(value) if isinstance(value, str) else value


def as_csv(rows: Sequence[Row]) -> str:
    flat = [dict(_cells("", plain(row))) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in flat for name in row)))
    writer.writeheader()
    writer.writerows(flat)
    return text.getvalue()


def check_output(path: Path) -> None:
    if path.suffix.lower() not in (".csv", ".json"):
        raise BadInput(f"--output must end in .csv or .json, and {path} does not")


def write_output(path: Path, result: Mapping[str, object]) -> None:
    rows = [row for name in ("rows", "breakdown") for row in cast(Sequence[Row], result.get(name, ()))]
    text = as_csv(rows) if path.suffix.lower() == ".csv" else json.dumps(plain(result), indent=2) + "\n"
    write_whole(path, text)
