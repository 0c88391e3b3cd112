"""Times in pytest-benchmark's file format, and how they have changed since."""

import json
import platform
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path
from statistics import fmean, median, quantiles, stdev
from typing import Annotated

import msgspec

from cardproof.base.files import decode_json, document
from cardproof.tools.bench.race import Measured
from cardproof_spec.errors import BadInput

_Seconds = Annotated[float, msgspec.Meta(gt=0)]


class _Stats(msgspec.Struct):
    min: _Seconds
    max: _Seconds
    median: _Seconds


class _Benchmark(msgspec.Struct):
    name: str
    stats: _Stats
    extra_info: dict[str, object] = {}


class Saved(msgspec.Struct):
    benchmarks: list[_Benchmark]
    machine_info: dict[str, object] = {}

    @property
    def is_from_here(self) -> bool:
        return self.machine_info == _machine()


@dataclass(frozen=True)
class Change:
    now: Measured
    before: float | None  # the median, or None if that run did not time this work
    is_clear: bool  # no run of either lies within the other's range

    @property
    def percent(self) -> float | None:
        """More time is above 0."""
        return None if self.before is None else 100 * (self.now.median / self.before - 1)

    def fails(self, tolerance: float) -> bool:
        return self.is_clear and (self.percent or 0) > tolerance


def read_saved(path: Path) -> Saved:
    with document(path) as text:
        try:
            return decode_json(text, Saved)
        except msgspec.DecodeError as error:
            raise BadInput(f"it is not a file that --save wrote: {error}") from None


def changes(saved: Saved, measured: Sequence[Measured]) -> list[Change]:
    def change(now: Measured) -> Change:
        for old in saved.benchmarks:
            if (old.name, old.extra_info) == (_name(now), _work(now)):
                return Change(
                    now, old.stats.median, min(now.runs) > old.stats.max or max(now.runs) < old.stats.min
                )
        return Change(now, None, False)

    return list(map(change, measured))


def saved_text(measured: Sequence[Measured]) -> str:
    benchmarks = [
        {
            "group": f"{each.game}: {each.work}",
            "name": _name(each),
            "fullname": _name(each),
            "params": {"engine": each.engine},
            "param": each.engine,
            "extra_info": _work(each),
            "options": {},
            "stats": _stats(each.runs),
        }
        for each in measured
    ]
    commit = {"id": "unversioned", "project": f"cardproof {metadata.version('cardproof')}"}
    saved = {"machine_info": _machine(), "commit_info": commit, "benchmarks": benchmarks}
    return json.dumps(saved | {"datetime": datetime.now(UTC).isoformat()}, indent=1) + "\n"


def _name(measured: Measured) -> str:
    return f"{measured.game}: {measured.work}[{measured.engine}]"


def _work(measured: Measured) -> dict[str, object]:
    return {"digest": measured.digest, "has_pipe": measured.has_pipe}


def _machine() -> dict[str, object]:
    return {"node": platform.node(), "machine": platform.machine(), "system": platform.system()}


def _stats(runs: Sequence[float]) -> dict[str, object]:
    """All that `pytest-benchmark compare` reads."""
    padded = runs if len(runs) > 1 else [*runs, *runs]
    mean, deviation, (q1, _, q3) = fmean(runs), stdev(padded), quantiles(padded, method="inclusive")
    usual = [run for run in runs if q1 - 1.5 * (q3 - q1) <= run <= q3 + 1.5 * (q3 - q1)]
    far, wide = len(runs) - len(usual), sum(abs(run - mean) > deviation for run in runs)
    return {
        **{"min": min(runs), "max": max(runs), "mean": mean, "stddev": deviation, "median": median(runs)},
        **{"q1": q1, "q3": q3, "iqr": q3 - q1, "ld15iqr": min(usual), "hd15iqr": max(usual)},
        **{"iqr_outliers": far, "stddev_outliers": wide, "outliers": f"{wide};{far}"},
        **{"rounds": len(runs), "iterations": 1, "ops": 1 / mean, "total": sum(runs), "data": runs},
    }
