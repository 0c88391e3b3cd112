import csv
import json
from collections import Counter

import numpy as np
import pytest

from cardproof.base.intervals import Estimate
from cardproof.tools.study import fairness, runner
from cardproof.tools.study.match import NumberGroup
from cardproof.tools.study.pairs import signed
from cardproof.tools.study.tables import plain
from tests.tables import ROOT

KUHN = ROOT / "examples/kuhn.py"
QUICK = "--jobs", "1", "--deals", "60"


def column(found, setting, field="estimate"):
    return {row["measure"]: row[field] for row in found["rows"] if row["setting"] == setting}


@pytest.mark.parametrize(
    ("game", "sweep", "last", "against"),
    [
        ([KUHN, "--using", "spec"], "Bet = 1, 2, 5", "bet=5", "bet=5"),
        ([KUHN, "--using", "spec"], "ranks=JQK;TJQK", "ranks=TJQK", "ranks=TJQK"),
        (["tower-siege", "--moves", "60"], "variant=original,rotating,surround", "surround", "surround"),
        (["tower-siege", "--moves", "60", "--set", "players=2"], "", "players=4", "players=4"),
    ],
)
def test_a_sweep_agrees_with_a_comparison(cli, game, sweep, last, against):
    swept = cli("study", *game[:3], "--sweep", sweep or "players=2,3,4", *QUICK, "--json").json
    rows = cli("study", *game, "--against", against, *QUICK, "--json").json["rows"]
    own, changes, first = (
        column(swept, last),
        column(swept, last, "change"),
        column(swept, swept["sweep"][0]["setting"]),
    )
    for row in rows:
        name = row["measure"]
        found = first.get(name), own[name], changes[name]
        assert [each and each["value"] for each in found] == [
            row[key] and row[key]["value"] for key in ("estimate", "against", "change")
        ]
    assert swept["same_deals"] == ("ranks" not in sweep)


@pytest.fixture
def rigged(tmp_path):
    """Seat 0 wins every showdown if the bet is 2, and nobody ever wins if it is 3."""
    code = KUHN.read_text().replace("> state.hands[1] else", "> state.hands[1] or state.rules.bet == 2 else")
    code = code.replace(
        "def winners(state):",
        "def winners(state):\n    if state.rules.bet == 3 and state.betting:\n        return []",
    )
    (file := tmp_path / "rigged.py").write_text(code + "MEASURES = {'unfairness': lambda state: 7}\n")
    return file


def test_the_unfair_value_is_found(cli, rigged, tmp_path):
    files = "--output", tmp_path / "rows.csv", "--html", tmp_path / "page.html"
    text = cli("study", rigged, "--sweep", "bet=2,1,3", "--jobs", "1", "--using", "spec", *files).out
    assert "The fairest is bet=1." in " ".join(text.split())
    rows = {(row["setting"], row["measure"]): row for row in csv.DictReader((tmp_path / "rows.csv").open())}
    unfair = rows["bet=2", "unfairness"]
    assert float(unfair["estimate_low"]) < 3 / 4 < float(unfair["estimate_high"])  # it loses only by folding
    assert (rows["bet=3", "unfairness"]["estimate"], rows["bet=1", "own unfairness"]["estimate"]) == (
        "",
        "7.0",
    )
    assert "share of wins of seat 1" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("chances", "deals"), [([0.25] * 4, 100), ([0.1, 0.1, 0.2], 60), ([0.5, 0.5], 12), ([0.97, 0.03], 40)]
)
def test_the_interval_of_unfairness_covers_the_truth(chances, deals):
    rng, names = np.random.default_rng(0), list("abcd"[: len(chances)])
    truth, covered = (max(chances) - min(chances)) / sum(chances), 0
    for _ in range(400):
        winners, counts = rng.choice(len(names) + 1, deals, p=[*chances, 1 - sum(chances)]), Counter()
        wins = {name: (winners == seat).astype(np.int64) for seat, name in enumerate(names)}
        fairness.add_wins(counts, NumberGroup(np.ones(deals, bool), wins), names)
        found = fairness.unfairness(counts, names, len(names) * (len(names) - 1) // 2)
        covered += found.low <= truth <= found.high
    assert covered >= 0.95 * 400


@pytest.mark.parametrize("flags", [("--sweep", "bet=1,2,3"), ("--breakdown",)])
def test_a_checkpoint_is_resumed_and_audited(cli, tmp_path, monkeypatch, flags):
    file = tmp_path / "progress.jsonl"
    command = "study", KUHN, *QUICK, "--using", "spec", "--checkpoint", file, "--json"
    first = cli(*command, *flags).json
    with monkeypatch.context() as patch:
        patch.setattr(runner, "partial", None)  # no piece can be run
        assert cli(*command, *flags).json == first
    assert cli(*command, "--sweep", "bet=1,2,4").code == cli(*command).code == 2
    header, line, *rest = file.read_text().splitlines()
    piece = json.loads(line)
    piece["counts"]["fairness 2: won" if "--sweep" in flags else "by wins some held Ks"] = 999
    file.write_text("\n".join([header, json.dumps(piece), *rest, ""]))
    assert "line 2 is damaged" in cli(*command, *flags).json["error"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["bet=1"], "2 to 20 values"),
        ([""], "2 to 20 values"),
        (["bet=1,01"], "are the same rules"),
        (["bte=1,2"], "bet"),
        (["bet=1,x"], "--sweep"),
        (["variant=a,b"], "variant"),
        (["bet=1,2", "--set", "bet=3"], "another flag sets"),
        (["bet=1,2", "--against", "bet=3"], "leave out --against"),
        (["bet=1,2", "--solve"], "leave out --sweep"),
    ],
)
def test_bad_sweeps(cli, flags, message):
    result = cli("study", KUHN, "--sweep", *flags)
    assert (result.code, message in result.err) == (2, True), result.err


def test_no_zero_has_a_minus_sign():
    tiny = Estimate(-1e-12, -0.004, 0.4)
    assert (tiny.plain(2), signed(tiny, "")) == ("0.00 (0.00 to 0.40)", "+0.0 (+0.0 to +0.4)")
    assert json.dumps(plain(tiny)["value"]) == "0.0"
    assert signed(Estimate(-0.3, -0.6, -0.02), "") == "-0.30 (-0.60 to -0.02)"
