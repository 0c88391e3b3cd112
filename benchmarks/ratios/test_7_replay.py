"""Replaying logs, from opening the files to the report."""

import os
from pathlib import Path

from benchmarks.racing import cost_of
from tests.tables import ROOT, replayer

LOGS = Path(os.environ.get("CARDPROOF_REAL_LOGS", ROOT / "examples/logs"))


def test_on_the_engine_alone(race):
    def rounds(trusts_engine):
        report = replayer(trusts_engine=trusts_engine).run([LOGS])
        assert report.agreed == report.rounds > 0
        return report.rounds

    rounds(True)
    ours, theirs = cost_of(lambda: sum(rounds(True) for _ in range(5))), cost_of(lambda: rounds(False))
    race("Replaying a logged round with `--using engine`", ours, "On spec and engine", theirs, target="20")
