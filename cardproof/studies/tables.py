"""A study's rows as JSON or CSV."""

import csv
import io
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from cardproof.files import reason
from cardproof.studies.intervals import Estimate
from cardproof_spec.errors import BadInput

Row = Mapping[str, Any]


def plain(value: Any) -> Any:
    """The same value with each estimate as a dictionary."""
    if isinstance(value, Estimate):
        return {name: round(number, 8) for name, number in asdict(value).items()}
    if isinstance(value, Mapping):
        return {name: plain(item) for name, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list | tuple) else value


def _cells(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _cells(name if key == "value" else f"{name}_{key}".lstrip("_"), item)
    elif value is not None:
        yield name, value


def as_csv(rows: Sequence[Row]) -> str:
    flat = [dict(_cells("", plain(row))) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, list(dict.fromkeys(name for row in flat for name in row)))
    writer.writeheader()
    writer.writerows(flat)
    return text.getvalue()


def check_output(path: Path) -> None:
    """Fail before the long run, not after it."""
    if path.suffix.lower() not in (".csv", ".json"):
        raise BadInput(f"--output must end in .csv or .json, and {path} does not")
    if path.is_dir() or not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise BadInput(f"cannot write {path}: it needs a folder that exists and can be written")


def write_output(path: Path, result: Mapping[str, Any]) -> None:
    """An older file is replaced only by a whole new one."""
    text = (
        as_csv(result["rows"])
        if path.suffix.lower() == ".csv"
        else json.dumps(plain(result), indent=2) + "\n"
    )
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        draft.replace(path)
    except OSError as error:
        draft.unlink(missing_ok=True)
        raise BadInput(f"cannot write {path}: {reason(error)}; the same command resumes") from None
