"""Workers, records and checkpoints get the very code and rules that the command was given."""

import os
import pickle
import shutil
import subprocess
import sys

import pytest

from cardproof.games import find_game
from tests.sampling import some_in_each_run
from tests.tables import ROOT

FAULTS = ROOT / "tests/data/faults"
IMPORT = "from scoring import WINNER"


def winner(result):
    [seat] = [
        row["measure"][5]
        for row in result["rows"]
        if row["estimate"] and "wins" in row["measure"] and row["estimate"]["value"]
    ]
    return int(seat)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(FAULTS / "checkpoint_helper", tmp_path / "own")


def rewritten(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


# The file that has the winner, and how the game gets it.
WAYS = {
    "a neighbour": ("scoring.py", IMPORT, "WINNER"),
    "a package": ("lib/rules/scoring.py", "from lib.rules import scoring", "scoring.WINNER"),
    "the path": ("../lib/far.py", "import sys\nsys.path.insert(0, 'lib')\nfrom far import WINNER", "WINNER"),
    "within a function": ("late.py", "def late():\n    import late\n    return late.WINNER", "late()"),
    "by a computed name": (
        "rule_2.py",
        "from importlib import import_module",
        "import_module(f'rule_{2}').WINNER",
    ),
    "data by a computed name": ("game.txt", "WINNER = int(open(__file__[:-2] + 'txt').read()[-2])", "WINNER"),
    "data": ("winner.txt", "WINNER = int(open('own/' + 'winner.txt').read().split()[-1])", "WINNER"),
}


@pytest.mark.parametrize(("name", "getting", "using"), WAYS.values(), ids=WAYS)
def test_a_checkpoint_is_tied_to_all_the_code(cli, folder, monkeypatch, name, getting, using):
    monkeypatch.setattr(sys, "path", [*sys.path])
    (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_text("WINNER = 0\n")
    rewritten(folder / "game.py", IMPORT, getting)
    rewritten(folder / "game.py", "[WINNER]", f"[{using}]")
    command = "study", folder / "game.py", "--deals", 6, "--jobs", 1, "--using", "spec", "--json"
    assert winner(cli(*command, "--checkpoint", "kept").json) == 0
    assert "resuming" in cli(*command, "--checkpoint", "kept").err
    file.write_text("WINNER = 1\n")
    assert "from another study" in cli(*command, "--checkpoint", "kept").err
    assert winner(cli(*command).json) == 1


def test_an_interrupted_study_resumes_only_with_the_same_code(cli, folder, monkeypatch):
    def interrupted():
        with monkeypatch.context() as patch:
            patch.setattr("cardproof.cli.study.common.write_json", lambda _: 1 / 0)
            assert cli(*command[:-1], "--json").code == 3

    monkeypatch.setattr("cardproof.cli.checkpoint.folder", lambda: folder)
    command = "study", folder / "game.py", "--deals", 60, "--jobs", 1, "--using", "spec", "--json"
    interrupted()
    assert "resuming" in cli(*command).err
    interrupted()
    rewritten(folder / "scoring.py", "0", "1")
    ran = cli(*command)
    assert (winner(ran.json), ran.err) == (1, "")


def test_a_worker_needs_no_copy_of_the_modules(folder):
    (folder / "lib").mkdir()
    (folder / "lib/scoring.py").write_text("WINNER = 1\n")
    rewritten(folder / "game.py", IMPORT, "from lib.scoring import WINNER")
    sent = pickle.dumps(find_game(str(folder / "game.py")))
    shutil.rmtree(folder)
    probe = "import pickle, sys; print(pickle.load(sys.stdin.buffer).definition.module.WINNER)"
    assert subprocess.check_output([sys.executable, "-c", probe], input=sent).strip() == b"1"
    assert "lib" not in sys.modules


@pytest.mark.parametrize("jobs", some_in_each_run([1, 2], 2))
def test_a_variant_keeps_its_class(cli, jobs):
    command = "study", FAULTS / "variant_subclass.py", "--deals", 100, "--jobs", jobs, "--json"
    assert winner(cli(*command, "--variant", "misere").json) == 1
    assert cli(*command, "--against", "misere").json["rows"][1]["change"]["value"] == 1


def test_so_does_a_position():
    game = find_game(str(FAULTS / "variant_subclass.py"))
    start = game.spec.start(game.deal(rules := game.rules("misere", ["players=3"]), 0), rules)
    assert game.spec.read_state(game.spec.write_state(start)).rules == rules


SETTINGS = """
from dataclasses import dataclass
@dataclass(frozen=True)
class Rules:
    players: int = 2
    wild: float = 7
    most: float = float("inf")
    title: str = "two  spaces"
    seed: int = 10**12
    hand: int = 0
    def __post_init__(self): object.__setattr__(self, "hand", self.hand or 12 // self.players)
@dataclass(frozen=True)
class Longer(Rules):
    extra: bool = False
VARIANTS = {"half": Rules(wild=7.5), "whole": Rules(most=3, wild=7.0)}
VARIANTS |= {"flag": Rules(seed=True), "longer": Longer(players=3)}
"""


@pytest.mark.parametrize("settings", [[], ["players=4"], ["wild=0.5", "most=-inf"]])
@pytest.mark.parametrize("variant", ["standard", "half", "whole", "flag", "longer"])
def test_a_setting_keeps_its_type(folder, variant, settings):
    rewritten(folder / "game.py", IMPORT, SETTINGS)
    game = find_game(str(folder / "game.py"))
    rules = game.rules(variant, settings)
    assert repr(game.definition.rules_from(game.definition.write_rules(rules))) == repr(rules)
    assert rules.hand == 12 // rules.players


def test_a_variant_may_add_a_setting(cli, folder):
    rewritten(folder / "game.py", IMPORT, f"{IMPORT}\n{SETTINGS}")
    found = cli(
        "study", folder / "game.py", "--deals", 2, "--against", "longer", "--against", "extra", "--json"
    ).json
    assert (found["against"].startswith("variant:longer "), found["against"].endswith("extra=on")) == (
        True,
        True,
    )


def test_the_plugin_loads_under_a_pytest_without_the_newer_names():
    probe = "import pytest; del pytest.Parser, pytest.Config; import cardproof.pytest_plugin"
    assert subprocess.run([sys.executable, "-c", probe], env=os.environ).returncode == 0
