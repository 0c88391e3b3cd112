"""The most plays that a hand can have, found by counting them for every hand, ignoring suits.

Switches only add plays, so all are on. Suits then matter only for straight bombs, and a hand has the most of
those when each rank takes its suits in the same order. The Dog or the Dragon adds one play, and any other
card at least one, so hands with them, and shorter hands, need not be counted.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Trail
from cardproof_proofs.tichu.model.cards import OF_RANK
from cardproof_spec.cards import RANKS, Cards, names
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import playable

Count = Any  # an int, or an array of them for many hands at once
MOST_GENEROUS = Rules(flush_as_straight=True, phoenix_as_one=True, five_as_full_house=True)
MOST_PLAYS = 1859
_LOW_RANKS = 7


def _runs(ways: Sequence[Count], wild_ways: Sequence[Count], shortest: int) -> Count:
    """Runs of ranks, given the ways to fill each rank without the Phoenix and with it."""
    total, ending = 0, [(0, 0)] * shortest  # by length; the last also has all longer runs
    for plain, wild in zip(ways, wild_ways, strict=True):
        stems = [(1, 0), *ending[:-2], tuple(a + b for a, b in zip(*ending[-2:], strict=True))]
        ending = [(real * plain, mixed * plain + real * wild) for real, mixed in stems]
        total = total + sum(ending[-1])
    return total


def count_leads(copies: Sequence[Count], mah_jong: int, phoenix: int) -> Count:
    """The leads of a hand with the given number of cards of each rank from 2 to Ace."""
    pairs, wild_pairs = [n * (n - 1) // 2 for n in copies], [n * phoenix for n in copies]
    triples, wild_triples = [n * (n - 1) * (n - 2) // 6 for n in copies], [n * phoenix for n in pairs]
    fours = sum(n // 4 for n in copies)
    any_pairs, real_pairs = sum(pairs) + sum(wild_pairs), sum(pairs)
    full_houses = phoenix * fours + sum(
        triple * (any_pairs - pair - wild_pair) + wild_triple * (real_pairs - pair)
        for pair, wild_pair, triple, wild_triple in zip(pairs, wild_pairs, triples, wild_triples, strict=True)
    )
    straight_bombs = sum(
        _runs([(n + 3 - suit) // 4 for n in copies], [0] * len(copies), 5) for suit in range(FULL_HAND // 5)
    )
    alike = sum(copies) + mah_jong + phoenix + any_pairs + sum(triples) + sum(wild_triples) + fours
    straights = _runs([mah_jong, *copies], [phoenix] * (len(copies) + 1), 5)
    return alike + full_houses + _runs(pairs, wild_pairs, 2) + straights + straight_bombs


def _spreads(ranks: int) -> list[Any]:
    """For each number of cards, every way to spread them over the given number of ranks."""
    spreads = np.array(list(product(range(5), repeat=ranks)), dtype=np.int16)
    return [spreads[spreads.sum(axis=1) == cards] for cards in range(FULL_HAND + 1)]


def _best_hands() -> Iterator[tuple[int, Cards]]:
    """For each batch of hands: the most leads, and a hand that has them."""
    lows, highs = _spreads(_LOW_RANKS), _spreads(len(RANKS) - _LOW_RANKS)
    for mah_jong, phoenix in product((0, 1), repeat=2):
        suited = FULL_HAND - mah_jong - phoenix
        for low, high in zip(lows, highs[suited::-1], strict=False):
            counts = count_leads([*low.T[:, :, None], *high.T[:, None, :]], mah_jong, phoenix)
            row, column = np.unravel_index(counts.argmax(), counts.shape)
            cards = [
                card
                for rank, n in zip(RANKS, (*low[row], *high[column]), strict=True)
                for card in OF_RANK[rank][:n]
            ]
            yield (
                int(counts.max()),
                frozenset(cards + [MAH_JONG] * mah_jong + [PHOENIX] * phoenix),
            )


@theorem("tichu.most-plays", seconds=TEN_MINUTES)
def most_plays(rules: Rules) -> Answer:
    """Is 1,859 the most plays that a hand can have, under any switches?"""
    trail = Trail()
    with trail.step("the leads of every hand of 14 cards were counted, suits aside", "search"):
        most, hand = max(_best_hands(), key=lambda batch: batch[0])
        if most != MOST_PLAYS:
            raise ProofFault(f"the most is {most}, and the engine's buffer is tested against {MOST_PLAYS}")
    with trail.step(f"the spec lists {most:,} leads for the best of them", "spec"):
        if (listed := len(list(playable(hand, None, MOST_GENEROUS)))) != most:
            raise ProofFault(f"it lists {listed} for {names(sorted(hand))}")
    sentence = f"No hand has more than {most:,} plays, under any switches."
    witness = {"hand": names(sorted(hand)), "plays": most}
    return replace(trail.proved(sentence), witness=witness, details=(f"hand: {witness['hand']}",))
