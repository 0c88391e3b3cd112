"""A copy of Teech under another name gets every tool from its own folders and two lines of the registry."""

import json
import os
import re
import shutil
import subprocess
import sys

import pytest

from tests.tables import ROOT

PACKAGES = ["cardproof", "spec/cardproof_spec", "engine/cardproof_engine", "proofs/cardproof_proofs"]
PROBE = """
import json
from cardproof.cli import run
from cardproof.envs import env

table = env("quill")
table.reset(seed=1)
print(json.dumps({"name": table.metadata["name"], "moves": int(table.last()[0]["action_mask"].sum())}))
run("verify quill --examples 2 --seed 1 --json".split())
run("conform quill --examples 1 --level judge --json --python lenient.py".split())

from cardproof.cli import report  # the other games' engines are of no concern here
report._siege_figures = lambda *arguments: []
run("report --output rules.html --ask quill.covering-order --jobs 1 --json".split())
"""


def renamed(text):
    return text.replace("teech", "quill").replace("Teech", "Quill").replace("TEECH", "QUILL")


@pytest.mark.slow
def test_a_copy_of_teech(tmp_path):
    for package in PACKAGES:
        copy = tmp_path / package.rpartition("/")[2]
        shutil.copytree(ROOT / package, copy, ignore=shutil.ignore_patterns("__pycache__"))
        games = copy / "games" if package == "cardproof" else copy
        for file in shutil.copytree(games / "teech", games / "quill").rglob("*.*"):
            file.write_text(renamed(file.read_text()))
    registry = tmp_path / "cardproof/games/__init__.py"
    text, added = re.subn(r"(?m)^.*TEECH.*\n", lambda line: line[0] + renamed(line[0]), registry.read_text())
    registry.write_text(text)
    (tmp_path / "lenient.py").write_text("def judge(request):\n    return {'legal': True}\n")

    environment = os.environ | {"PYTHONPATH": str(tmp_path), "CARDPROOF_CACHE_DIR": str(tmp_path / "cache")}
    printed = subprocess.check_output([sys.executable, "-c", PROBE], cwd=tmp_path, env=environment, text=True)
    table, verified, conformed, reported = map(json.loads, printed.splitlines())
    assert added == 2
    assert (table["name"], table["moves"] > 0) == ("quill_v0", True)
    assert (verified["ok"], verified["rule_hits"]["quill.set"] > 0) == (True, True)
    assert "beat.same-shape" in [failure["rule"] for failure in conformed["failures"]]
    assert (reported["ok"], reported["asked"]) == (True, 1)
    assert "cardproof_spec/quill/game.py" in (tmp_path / "rules.html").read_text()
