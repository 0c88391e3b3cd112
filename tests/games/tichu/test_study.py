from collections import Counter
from random import Random

import pytest

from cardproof.base.intervals import share
from cardproof.games.tichu import chaos_study, passing_study
from cardproof.games.tichu.conversion import cards_of, mask_of
from cardproof_engine.tichu.policies import best_card, play_game
from cardproof_engine.tichu.rules import CHAOS
from cardproof_proofs.tichu.theorems.passing import share_without_lone_cards
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.combinations import bombs
from cardproof_spec.tichu.notation import read_cards
from cardproof_spec.tichu.state import SEATS, Exchange, Grand


@pytest.mark.parametrize(
    ("hand", "spare", "right_and_left"),
    [
        ("MAH 2j 2s 3j 4j 5j", "any", "2j 3j"),
        ("MAH 2j 2s 3j 4j 5j", "lone", "4j 3j"),
        ("2j 2s Jj Kj", "lone", "2j Jj"),
        ("DOG 4j 6j Qj Aj", "any", "4j 6j"),
    ],
)
def test_the_convention_gives_even_to_the_right_and_odd_to_the_left(hand, spare, right_and_left):
    held = mask_of(read_cards(hand))
    gifts = passing_study.by_convention(held, passing_study.spare_cards(held, spare))
    assert gifts == tuple(mask_of([card]) for card in read_cards(right_and_left))


def test_the_exact_share_of_hands_with_nothing_spare_fits_a_sample():
    rng = Random(0)
    spares = [passing_study.spare_cards(mask_of(rng.sample(DECK, 14)), "lone") for _ in range(10_000)]
    stuck = share(sum(not (s & passing_study.ODD and s & ~passing_study.ODD) for s in spares), len(spares))
    assert stuck.low < share_without_lone_cards() < stuck.high


def test_the_opponents_hands_are_those_of_the_specs_exchange():
    rng, found = Random(0), Counter()
    for _ in range(150):
        state = spec.start(rng.sample(DECK, len(DECK)), spec.Rules())
        for seat in SEATS:
            state = spec.apply(state, Grand(seat, False))
        hands = [mask_of(hand) for hand in state.hands]
        gifts = [
            passing_study.two_lowest(hand, passing_study.spare_cards(hand, "lone"), False) for hand in hands
        ]
        for seat, (right, left) in enumerate(gifts):
            given = right, best_card(hands[seat] - right - left), left
            state = spec.apply(state, Exchange(seat, tuple(min(cards_of(card)) for card in given)))
        found += (counts := passing_study.opponents_get(hands, gifts))
        ranks = [Counter(card.rank for card in hand) for hand in state.hands[1::2]]
        assert counts["pairs"] == sum(copies > 1 for held in ranks for copies in held.values())
        longest = [
            b
            for hand in state.hands[1::2]
            for b in bombs(hand)
            if not any(set(b.cards) < set(o.cards) for o in bombs(hand))
        ]
        assert counts["bombs"] == len(longest)
        assert counts["given_a_pair"] == sum(
            state.gifts[s - 1][0].rank == state.gifts[(s + 1) % 4][2].rank for s in (1, 3)
        )
    assert min(found[measure] for measure in passing_study.MEASURES) > 5


@pytest.mark.parametrize("plain", [True, False])
def test_a_game_stops_at_its_end_or_at_the_limit(plain):
    totals, ended = play_game(1, 0, plain, 100)
    assert (ended, max(totals[-1]) >= 1000 > max(totals[-2])) == (True, True)
    assert {sum(now) - sum(before) for before, now in zip([[0, 0], *totals], totals, strict=False)} <= {
        100,
        200,
    }
    assert play_game(1, 0, plain, 3) == (totals[:3], False)
    assert play_game(1, CHAOS, plain, 3)[0] != totals[:3]


def test_counts_do_not_depend_on_how_the_work_is_cut():
    for count in (
        passing_study.count_deals,
        lambda *piece: chaos_study.count_games("chaos", "plain", 50, *piece),
    ):
        parts = count(3, 0, 7)
        parts.update(count(3, 7, 20))
        assert parts == count(3, 0, 20) != count(4, 0, 20)


def test_the_study_reports_intervals_and_names_its_policies(cli):
    rows = cli("study", "tichu", "--deals", 1500, "--jobs", 1, "--json").json["rows"]
    pairs = next(row for row in rows if row.get("measure") == "given_a_pair")
    assert pairs["convention"]["high"] < 6 < pairs["spared"]["low"]
    swing = {(row["policy"], row["variant"]): row["swing"] for row in rows if row["study"] == "chaos"}
    assert (
        swing["plain", "standard"]["high"] < swing["random", "chaos"]["low"] < swing["plain", "chaos"]["low"]
    )


def test_one_deal_has_no_interval(cli):
    ran = cli("study", "tichu", "--deals", 1, "--jobs", 1)
    assert (ran.code, "1 deal," in ran.out) == (0, True)
