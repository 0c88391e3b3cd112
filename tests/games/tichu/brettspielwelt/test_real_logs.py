"""Games between people, which the project does not ship."""

import os
from pathlib import Path

import pytest

from tests.tables import ROOT

LOGS = Path(os.environ.get("CARDPROOF_REAL_LOGS", ROOT.parent / "shared" / "logs"))


@pytest.mark.skipif(not LOGS.is_dir(), reason="no real logs: CARDPROOF_REAL_LOGS names no folder of them")
def test_every_complete_round_agrees(cli):
    results = sum(path.read_bytes().count(b"Ergebnis:") for path in LOGS.glob("*.tch"))
    ran = cli("replay", LOGS, "--json")
    assert (ran.code, ran.json["problems"]) == (0, [])
    assert ran.json["rounds"] == ran.json["agreed"] == results > 0
