"""What Hypothesis contributes: it makes every choice, shrinks a failure, and remembers it."""

import re
import subprocess
import sys
from collections import Counter

import pytest
from hypothesis import find, given, settings

from cardproof.core.laws import cards_in
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.verify import jobs
from cardproof.tools.verify import settings as running
from cardproof.tools.verify.properties import properties_of
from cardproof.tools.verify.strategies import drawn
from cardproof_spec.tichu import combinations, trick
from tests.tables import ROOT, bare_entry, with_engine
from tests.tools.verify import faulty

TICHU = GAMES["tichu"]


def tichu_property(name, engine):
    [prop] = [prop for prop in properties_of(with_engine(TICHU, engine)) if prop.name == f"tichu.{name}"]
    return prop


@pytest.mark.parametrize(
    ("generator", "simplest"),
    [
        (lambda rng: rng.choice("abc"), "a"),
        (lambda rng: rng.randint(3, 10**9), 3),
        (lambda rng: rng.random() < 0.9, False),
        (lambda rng: rng.sample(range(200), 3), [0, 1, 2]),
        (lambda rng: rng.choices("abc", [1, 50, 3], k=2), ["a", "a"]),
    ],
)
def test_each_kind_of_choice_shrinks(generator, simplest):
    assert find(drawn(generator), lambda value: True) == simplest


def test_choices_keep_their_odds():
    seen = Counter()

    def choices(rng):
        for _ in range(60):
            seen.update(rng.choices("abc", [6, 3, 1]))
            seen.update({"rare": rng.random() < 0.2, "high": rng.randrange(5000) >= 2500, "all": 1})

    for seed in range(8):
        running._run(given(drawn(choices))(lambda case: None), 1 + running.FRESH_EXAMPLES, str(seed), None)
    simplest = 8 * 60
    shares = [(seen["a"] - simplest), seen["b"], seen["c"], seen["rare"], seen["high"]]
    assert [each / (seen["all"] - simplest) for each in shares] == pytest.approx(
        [0.6, 0.3, 0.1, 0.2, 0.5], abs=0.03
    )


@settings(max_examples=200)
@given(drawn(lambda rng: [(limit, rng.randrange(limit)) for limit in (1, 100, 101, 199, 10_001, 2**63)]))
def test_a_wide_choice_stays_in_range(choices):
    assert all(0 <= chosen < limit for limit, chosen in choices)


@pytest.mark.parametrize(
    ("name", "engine"),
    [
        ("covering", faulty.PhoenixCoversTheDragon),
        ("endgames", faulty.DogGoesToTheNextSeat),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                ("card-sets", faulty.PhoenixPairsTheDragon),
                ("card-sets", faulty.PicksThePhoenixsRankItself),
                ("move-lists", faulty.MissesWildStairs),
                ("move-lists", faulty.ListsTriplesTwice),
                ("wishes", faulty.WishNeverForcesThePhoenix),
                ("switches", faulty.ListsNoPhoenixAsOne),
                ("endgames", faulty.TakingEndsTheWish),
                ("scoring", faulty.DoubleWinForgetsCalls),
                ("scoring", faulty.ATieEndsTheGame),
            ]
        ),
    ],
)
def test_hypothesis_alone_shrinks_a_fault_to_ten_cards_and_a_few_moves(monkeypatch, name, engine):
    monkeypatch.setattr(jobs, "shrink", lambda subject, found: found)
    monkeypatch.setattr("cardproof.tools.verify.trial.SHRINKING_SECONDS", 300)
    record = jobs.run_property(tichu_property(name, engine), 200, seed=1).record
    assert cards_in(TICHU.spec.zones, TICHU.spec.read_state("\n".join(record.position))).total() <= 10
    assert len(record.moves) <= 4


@pytest.mark.parametrize(
    ("name", "covers"),
    [
        ("irreflexive", lambda play, table, rules: play.rank >= table.rank),
        ("asymmetric", lambda play, table, rules: play.rank != table.rank),
        ("transitive", lambda play, table, rules: 0 < play.rank - table.rank < 3),
        ("total", lambda play, table, rules: play.rank > table.rank + 1),
    ],
)
def test_an_ordering_that_is_wrong_in_both_spec_and_engine_is_found(monkeypatch, name, covers):
    for module in (combinations, trick):
        monkeypatch.setattr(module, "covers", covers)
    assert jobs.run_property(tichu_property(name, faulty.Sound), 200, seed=1).fault.check == "ordering"


@pytest.mark.parametrize(
    ("name", "engine"),
    [("covering", faulty.PhoenixCoversTheDragon), ("endgames", faulty.TakingEndsTheWish)],
)
def test_the_last_failure_is_tried_first(tmp_path, name, engine):
    prop = tichu_property(name, engine)
    assert jobs.run_property(prop, 1, seed=2).fault is None
    found = jobs.run_property(prop, 200, seed=1, database=tmp_path)
    assert jobs.run_property(prop, 1, seed=2, database=tmp_path).record == found.record


def test_a_clean_run_leaves_no_files(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(ENTRIES, "teech", bare_entry(GAMES["teech"]))
    assert cli("verify", "teech", "--examples", 3).code == 0
    assert not list(tmp_path.iterdir())


def test_an_engine_that_fails_only_once_is_reported():
    class Fickle(faulty.Sound):
        lists = 0

        def legal_moves(self, seat):
            Fickle.lists += 1
            return [] if Fickle.lists in range(9, 13) else super().legal_moves(seat)

    assert jobs.run_property(tichu_property("move-lists", Fickle), 20, seed=1).fault.check == "move-list"


@pytest.mark.slow
def test_pytests_flags_apply_to_the_properties():
    def rules_hit(*flags):
        command = [sys.executable, "-m", "pytest", "tests/tools/verify/test_hypothesis.py", *flags]
        command += ["-k", "teech_covering or teech_endgames", "--hypothesis-show-statistics"]
        out = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True).stdout
        return re.findall(r"[\d.]+%, rule [\w.-]+|max_examples=\d+", out)

    assert (
        rules_hit("--hypothesis-seed=1")
        == rules_hit("--hypothesis-seed=1")
        != rules_hit("--hypothesis-seed=2")
    )
    assert "max_examples=451" in rules_hit("--hypothesis-profile=thorough")
