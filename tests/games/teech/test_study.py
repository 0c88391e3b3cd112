from collections import Counter
from math import comb

import pytest

from cardproof.games.teech import study_counts
from cardproof.games.teech.conversion import word_of
from cardproof.games.teech.odds import LEAD_RULES, cost_of_all_deals, game_odds
from cardproof.games.teech.study import leaders_share
from cardproof_engine.teech.cards import DECK, contains, size_of
from cardproof_engine.teech.deals import random_deal
from cardproof_spec.teech.notation import read_cards


def test_deals_are_full_and_depend_on_seed_and_number():
    deals = [random_deal(seed, number) for seed in (1, 2) for number in range(50)]
    assert len(set(deals)) == 100
    assert all(size_of(one) == size_of(other) == 15 and contains(DECK, one + other) for one, other in deals)


def test_the_number_of_deals():
    assert cost_of_all_deals()["distinct_deals"] == 78_879_360


@pytest.mark.parametrize("rule", LEAD_RULES.values())
def test_a_worthless_lead_makes_a_game_of_coin_tosses(rule):
    expected = {
        "first_leader_wins": 1 / 2,
        "goes_the_distance": comb(4, 2) / 16,
        "shutout": 1 / 4,
        "comeback": 5 / 16,
    }
    assert game_odds(0.5, 3, rule) == pytest.approx(expected)


def test_a_decisive_lead_takes_every_game_the_distance():
    """0 wins, 1 levels and deals, 0 wins, 1 levels and deals, and 0 leads the last hand."""
    odds = game_odds(1, 3, LEAD_RULES["trailing player"])
    assert (odds["goes_the_distance"], odds["first_leader_wins"]) == (1, 1)


def test_both_leads_of_a_deal_count_as_one_trial():
    estimate = leaders_share(Counter({"deals": 10_000, "leaders 1": 6000, "leaders 2": 4000}))
    assert (estimate.value, estimate.high) == pytest.approx((0.7, 0.70486), abs=1e-5)


@pytest.mark.parametrize(
    ("work", "hands", "counted"),
    [
        (study_counts.count_leads, ("5 A", "K"), {"first", "leaders 2"}),
        (study_counts.count_mistakes, ("5 A", "K"), {"loser had win"}),
        (study_counts.count_mistakes, ("5 6", "K"), set()),
        (
            study_counts.count_first_draft,
            ("556677", "89TAA"),
            {
                "holds multiple",
                "holds plain multiple",
                "leader wins",
                "winner changes",
                "turns loss as leader",
            },
        ),
    ],
)
def test_what_is_counted(monkeypatch, work, hands, counted):
    monkeypatch.setattr(
        study_counts, "random_deal", lambda *_: tuple(word_of(read_cards(hand)) for hand in hands)
    )
    assert set(+work(0, 0, 1)) == {"deals", *counted}


def test_a_study_says_that_open_cards_are_not_the_game(cli, tmp_path):
    files = ("--output", tmp_path / "out.csv", "--checkpoint", tmp_path / "kept")
    ran = cli("study", "teech", "--deals", 2, "--jobs", 1, *files)
    assert (ran.code, "Open cards are not the real game" in " ".join(ran.out.split())) == (0, True)
    assert (tmp_path / "out.csv").read_text().splitlines()[1].startswith("leader_wins,2,")
    again = cli("study", "teech", "--deals", 2, "--jobs", 1, *files, "--json").json
    assert [game["points_to_win"] for game in again["games"]] == [3, 3, 3, 5, 5, 5]
