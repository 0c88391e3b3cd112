"""What the passing convention spares the opponents.

Seats 0 and 2 either follow it, or give their two lowest suited cards to the opponents in a random order, as
seats 1 and 3 always do. Both ways are tried on each deal, so the difference is measured in pairs.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random
from typing import Any

from cardproof.studies.intervals import mean
from cardproof_engine.tichu.cards import DECK, FULL_HAND, SUITED, of_rank, ranks_held_twice
from cardproof_engine.tichu.combinations import four_bombs, straight_bomb_feet
from cardproof_engine.tichu.policies import best_card

WAYS = ("lowest", "convention", "spared")
MEASURES = ("bombs", "pairs", "given_a_pair")
ODD = sum(of_rank(rank) for rank in range(3, 15, 2))

Gifts = tuple[int, int]  # to the right, which is the next seat, and to the left


def _lowest(cards: int) -> int:
    return cards & -cards


def two_lowest(hand: int, rng: Random) -> Gifts:
    first = _lowest(hand & SUITED)
    second = _lowest(hand & SUITED ^ first)
    return (first, second) if rng.random() < 0.5 else (second, first)


def by_convention(hand: int) -> Gifts:
    """Every suited card counts as spare. For a parity that it lacks, a hand gives its lowest other card."""
    even, odd = _lowest(hand & SUITED & ~ODD), _lowest(hand & ODD)
    other = _lowest(hand & SUITED & ~even & ~odd)
    return even or other, odd or other


def opponents_get(hands: Sequence[int], gifts: Sequence[Gifts]) -> Counter[str]:
    """The totals for seats 1 and 3 after the exchange. Partners swap their best cards."""
    counts = Counter[str]()
    for seat in (1, 3):
        given = gifts[seat - 1][0] | gifts[(seat + 1) % 4][1]
        hand = hands[seat] & ~sum(gifts[seat]) & ~best_card(hands[seat]) | best_card(hands[seat ^ 2]) | given
        feet = straight_bomb_feet(hand)
        counts["bombs"] += (
            four_bombs(hand).bit_count() + (feet & ~(feet << 4)).bit_count()
        )  # a run counts once
        counts["pairs"] += ranks_held_twice(hand).bit_count()
        counts["given_a_pair"] += ranks_held_twice(given) != 0
    return counts


def count_deals(seed: int, start: int, stop: int) -> Counter[str]:
    counts, deck = Counter[str](), [1 << bit for bit in range(DECK.bit_length())]
    for number in range(start, stop):
        rng = Random(f"passing {seed} {number}")
        cards = rng.sample(deck, len(deck))
        hands = [sum(cards[seat * FULL_HAND :][:FULL_HAND]) for seat in range(4)]
        gifts = [two_lowest(hand, rng) for hand in hands]
        lowest = opponents_get(hands, gifts)
        gifts[::2] = map(by_convention, hands[::2])
        convention = opponents_get(hands, gifts)
        for measure in MEASURES:
            found = lowest[measure], convention[measure], lowest[measure] - convention[measure]
            for way, amount in zip(WAYS, found, strict=True):
                counts[f"{measure} {way}"] += amount
                counts[f"{measure} {way} squared"] += amount**2
    return counts


def rows_of(counts: Counter[str], deals: int) -> list[dict[str, Any]]:
    """Each figure is for both opponents together, in 1000 deals."""
    return [
        {"study": "passing", "measure": measure, "deals": deals}
        | {
            way: mean(1000 * counts[f"{measure} {way}"], 1000**2 * counts[f"{measure} {way} squared"], deals)
            for way in WAYS
        }
        for measure in MEASURES
    ]
