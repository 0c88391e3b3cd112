from collections import Counter

import numpy as np
import pytest

from cardproof.tools.study.breakdown import association
from cardproof.tools.study.match import UNIT
from tests.tables import ROOT

KUHN = ROOT / "examples/kuhn.py"


def breakdown(cli, *words):
    found = cli("study", *words, "--breakdown", "--jobs", "1", "--json").json
    return {(row["feature"], row["name"]): row for row in found["breakdown"]}, found


def covers(estimate, truth):
    return estimate["low"] <= truth <= estimate["high"]


def test_random_kuhn_has_its_exact_figures(cli):
    rows, found = breakdown(cli, KUHN, "--deals", "600")
    # Five games in eight reach a showdown, for 1 chip in two of them and 2 chips in three.
    king, queen = rows["held", "Ks"], rows["held", "Qs"]
    assert covers(king["frequency"], 1 / 3)
    assert (covers(king["wins"], 1.5 * 5 / 16), covers(king["wins"], 0)) == (True, False)
    assert (covers(king["score"], 1.5), covers(queen["score"], 0)) == (True, True)
    assert covers(rows["move", "fold"]["frequency"], 3 / 16)
    usual = cli("study", KUHN, "--deals", "600", "--jobs", "1", "--using", "spec", "--json").json
    assert found["rows"] == usual["rows"]


def test_the_text_warns_and_the_csv_has_the_rows(cli, tmp_path):
    text = cli(
        "study", KUHN, "--breakdown", "--deals", "15", "--jobs", "1", "--output", tmp_path / "a.csv"
    ).out
    assert "association, not cause" in " ".join(text.split())
    assert ",held,Ks," in (tmp_path / "a.csv").read_text()


def test_a_built_in_game(cli):
    rows, _ = breakdown(cli, "tichu", "--deals", "3")
    assert {("move", "exchange"), ("move", "single"), ("played", "MAH")} <= rows.keys()
    assert 1 / 4 <= rows["held", "DRG"]["frequency"]["value"] <= 1 / 2  # it may be passed on
    assert rows["held", "DRG"]["wins"] is None


def sums_of(has, results):
    n, y, t = (each.sum(axis=1).tolist() for each in (has, has * results * UNIT, results * UNIT))
    columns = {"n": n, "y": y, "t": t}
    found = Counter({name: sum(each) for name, each in columns.items()})
    for pair in "nn", "yy", "tt", "ny", "nt", "yt":
        found[pair] = sum(a * b for a, b in zip(columns[pair[0]], columns[pair[1]], strict=True))
    found.update(deals=len(n), some=int(has.any(axis=1).sum()), every=int(has.all(axis=1).sum()))
    return found


def together(rng, deals):
    """All seats share the feature and the result, so a deal is worth only one seat."""
    return (np.repeat(rng.random((deals, 1)) < 0.5, 4, axis=1).astype(np.int64) for _ in range(2))


def rivals(rng, deals):
    return (np.eye(4, dtype=np.int64)[rng.integers(4, size=deals)] for _ in range(2))


def rare(rng, deals):
    return ((rng.random((deals, 4)) < chance).astype(np.int64) for chance in (0.02, 0.05))


@pytest.mark.parametrize("sample", [together, rivals, rare])
def test_no_association_is_seldom_flagged(sample):
    rng = np.random.default_rng(0)
    found = [association(sums_of(*sample(rng, 300)), 4, 1, 1) for _ in range(300)]
    assert sum(not each.low <= 0 <= each.high for each in found) <= 0.06 * 300


@pytest.mark.parametrize("sample", [together, rivals])
def test_the_width_is_that_of_the_true_spread(sample):
    rng = np.random.default_rng(1)
    found = [association(sums_of(*sample(rng, 300)), 4, 0, 1) for _ in range(200)]
    reach = np.mean([each.high - each.value for each in found])
    assert reach == pytest.approx(1.96 * np.std([each.value for each in found]), rel=0.15)
