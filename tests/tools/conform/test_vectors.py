"""`run_vectors.mjs` reaches the verdicts of `conform`, case by case."""

import lzma
import os
import shutil
import subprocess
import sys

import pytest

from cardproof.conform import check
from cardproof.tools.conform.connections import answer_of
from cardproof_spec import tower_siege
from tests.tables import ROOT
from tests.tools.conform.conventional import conventional
from tests.tools.conform.planting import EXAMPLES, planted, teech_with, with_bug
from tests.tools.conform.reference import Ending

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
slow = pytest.mark.slow

SERVED = [sys.executable, "-m", "tests.tools.conform.test_vectors"]
LISTED = "[combo._asdict() for combo in game.plays(seat)]"
AS_TEXT = (
    "[f'{c.kind.replace(\"bomb\", \"play\")}: '.replace('play:', 'play') + ' '.join(c.cards).lower()"
    ".replace('phx', f'Phoenix={c.phoenix}') for c in game.plays(seat) if c.cards != ['DOG']]"
)
RANKS_ONLY = (
    "[{**c._asdict(), 'cards': [n[0] if len(n) == 2 and c.kind != 'bomb' else n for n in c.cards]} "
    "for c in game.plays(seat)]"
)


class Tampered(Ending):
    def list(self, request):
        return {"moves": [move for move in super().list(request)["moves"] if "attack" not in move]}


ENGINES = {
    "terse": lambda: conventional(
        phoenix="omitted", merges_suits=True, spares_phoenix=True, gives_dragon=True, deals_singly=True
    ),
    "buggy": lambda: with_bug(
        "a refused play loses its cards",
        "phoenix on the dragon",
        "phoenix bomb",
        "tens score five",
        "one card twice",
    ),
    "undeclared": lambda: conventional(
        declares=False, phoenix="highest", merges_suits=True, gives_dragon=True
    ),
    "highest": lambda: conventional(phoenix="highest", takes_tricks=False, wish_step=True, lists_all=True),
    "fullest": lambda: conventional(takes_tricks=False),
    "text": lambda: planted(LISTED, AS_TEXT),
    "ranks": lambda: planted(LISTED, RANKS_ONLY, merges_suits=True),
    "tower-siege": lambda: Tampered(tower_siege),
}


def runner(vectors, *command):
    ran = subprocess.run(
        ["node", EXAMPLES / "run_vectors.mjs", vectors, *command],
        capture_output=True,
        text=True,
        env=os.environ | {"TIMEOUT": "100"},
    )
    failed = {line.split()[1] for line in ran.stdout.splitlines() if line.startswith("FAIL")}
    return ran, failed


def assert_same_verdicts(cli, tmp_path, game, command, engine, examples):
    vectors = tmp_path / "vectors.jsonl"
    assert (
        cli(
            "conform", game, "--examples", examples, "--timeout", 100, "--export", vectors, "--", *command
        ).code
        == 0
    )
    report = check(game, engine, examples=examples, timeout=100)
    ran, failed = runner(vectors, *command)
    assert failed == {
        name for name, verdict in report.verdicts.items() if verdict in ("failed", "unanswered")
    }
    assert ran.stdout.splitlines()[-1].startswith(
        f"{sum(tally.passed for tally in report.levels.values())} passed"
    )
    assert ran.returncode == (not report.ok)
    return report


@pytest.fixture(autouse=True)
def _without_diagnosis(monkeypatch):
    """Only the verdicts are compared."""

    def diagnose(plan, conformance, connection, results, report, *rest):
        report.failures = results.failed

    monkeypatch.setattr("cardproof.tools.conform.runner.diagnose", diagnose)


@pytest.mark.parametrize(
    ("name", "examples"),
    [
        ("terse", 1),
        ("buggy", 1),
        ("tower-siege", 1),
        *(pytest.param(name, 4, marks=slow) for name in ENGINES),
    ],
)
def test_the_same_verdicts(cli, tmp_path, monkeypatch, name, examples):
    monkeypatch.chdir(ROOT)
    game = name if name == "tower-siege" else "tichu"
    report = assert_same_verdicts(
        cli,
        tmp_path,
        game,
        [*SERVED, name],
        ENGINES[name](),
        examples,
    )
    assert report.ok == (name in ("terse", "highest", "fullest", "ranks"))


@pytest.mark.parametrize("change", [(), ("combo.rank > table.rank", "combo.rank >= table.rank")])
def test_the_same_verdicts_in_teech(cli, tmp_path, change):
    command = teech_with(tmp_path, *change)
    assert assert_same_verdicts(cli, tmp_path, "teech", command, command, 2).ok == (not change)


def test_a_file_that_does_not_fit_is_refused(cli, tmp_path):
    cli("conform", "teech", "--examples", 1, "--level", "name", "--export", vectors := tmp_path / "v.jsonl")
    header, *cases = vectors.read_text().splitlines()

    def refusal(text, *command):
        vectors.write_text(text)
        ran, _ = runner(vectors, *(command or teech_with(tmp_path)))
        assert ran.returncode == 2
        return ran.stderr

    whole = "\n".join([header, *cases])
    assert "another loads; export it with" in refusal(whole, *teech_with(tmp_path, ", loads: true", ""))
    assert "cannot run no-such-engine" in refusal(whole, "no-such-engine")
    assert "line 2" in refusal(f"{header}\n{cases[0][:20]}")
    assert "no file of vectors" in refusal("")
    refusal(header)  # no case is no pass


@pytest.mark.parametrize(("file", "game"), [("0", "teech"), ("1", "tichu")])
def test_vectors_of_the_first_release_still_run(tmp_path, monkeypatch, file, game):
    monkeypatch.chdir(ROOT)
    stored = ROOT / f"tests/releases/0.1.0/vectors/{file}.jsonl.xz"
    (vectors := tmp_path / "v.jsonl").write_bytes(text := lzma.decompress(stored.read_bytes()))
    right = teech_with(tmp_path) if game == "teech" else [*SERVED, "fullest"]
    ran, _ = runner(vectors, *right)
    assert (ran.returncode, ran.stdout) == (0, f"{len(text.splitlines()) - 1} passed\n")
    if game == "teech":
        assert runner(vectors, *teech_with(tmp_path, "combo.rank > table.rank", "true"))[0].returncode == 1


if __name__ == "__main__":
    served = ENGINES[sys.argv[1]]()
    for request in sys.stdin:
        sys.stdout.write(answer_of(served, request) + "\n")
        sys.stdout.flush()
