"""The rulebook's exact figures."""

from collections import Counter
from itertools import combinations
from math import comb

import numba
import numpy as np
from hypothesis import given

from cardproof.games.tichu.conversion import mask_of
from cardproof_engine.tichu.combinations import has_bomb
from cardproof_spec.cards import RANKS, names
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, PHOENIX, SUITED, points
from cardproof_spec.tichu.combinations import bombs
from tests.drawing import card_sets


def test_moves_in_the_whole_deck(side):
    """Each such move lies within two ranks and the Phoenix, or within one suit."""
    hands = [[c for c in SUITED if c.rank in ranks] + [PHOENIX] for ranks in combinations(RANKS, 2)]
    hands += [[c for c in SUITED if c.suit == suit] for suit in range(4)]
    moves = {move for hand in hands for move in side.holding(names(hand)).moves()}
    kinds = Counter(move.partition(":")[0] for move in moves)
    found = [kinds[kind] for kind in ("pair", "triple", "full-house", "four-bomb", "straight-bomb")]
    assert found == [130, 130, 11_856, 13, 180]


def test_the_hand_with_the_most_leads_known(side):
    assert len(side.holding("Tj Ts Jj Js Jp Jt Qj Qs Qp Qt Kj Ks Kp PHX").moves()) == 1857


def test_the_deck():
    assert (len(set(DECK)), points(DECK, Rules())) == (56, 100)


@numba.njit
def harmless_windows(shift):
    return np.array([not has_bomb(window << shift) for window in range(1 << 20)])


def test_hands_with_a_bomb():
    """Any bomb holds one within five ranks, so the engine can count bomb-free hands a rank at a time."""
    ways = np.zeros((15, 1 << 16), dtype=np.int64)  # by number of cards, and the last four ranks' cards
    ways[np.minimum(np.bitwise_count(np.arange(1 << 16)), 14), np.arange(1 << 16)] = 1
    for lowest in range(2, 11):
        harmless = harmless_windows(4 * (lowest - 1)).reshape(16, 1 << 16)
        grown = np.zeros((15, 16, 1 << 12), dtype=np.int64)
        for suits in range(15):
            kept = (ways * harmless[suits]).reshape(15, 1 << 12, 16).sum(axis=2)
            grown[suits.bit_count() :, suits] = kept[: 15 - suits.bit_count()]
        assert not harmless[15].any()
        ways = grown.reshape(15, 1 << 16)

    def with_a_bomb(size):
        return comb(56, size) - sum(int(ways[size - extra].sum()) * comb(4, extra) for extra in range(5))

    assert (with_a_bomb(14), comb(56, 14)) == (294_663_199_638, 5_804_731_963_800)
    assert (with_a_bomb(8), comb(56, 8)) == (4_229_667, 1_420_494_075)


@given(card_sets())
def test_the_spec_finds_a_bomb_in_the_same_hands(hand):
    assert bool(bombs(hand)) == has_bomb(mask_of(hand))
