"""How much the passing convention weakens the opponents' hands.

Seats 0 and 2 either follow it, or give their two lowest spare cards to the opponents in a random order, as
seats 1 and 3 always do. Both ways are tried on each deal, which gives paired differences.
"""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from random import Random
from typing import Literal, TypedDict

from cardproof.base.intervals import Estimate, difference, mean
from cardproof.workers.audit import Audit
from cardproof_engine.tichu.cards import DECK, FULL_HAND, SUITED, of_rank, ranks_held_twice
from cardproof_engine.tichu.combinations import four_bombs, straight_bomb_feet
from cardproof_engine.tichu.policies import best_card

SPARE = ("lone", "any")
WAYS = ("lowest", "convention", "spared")
MEASURES = ("bombs", "pairs", "given_a_pair")
ODD = sum(of_rank(rank) for rank in range(3, 15, 2))

Gifts = tuple[int, int]  # to the right, which is the next seat, and to the left


class PassingRow(TypedDict):
    study: Literal["passing"]
    spare: str
    measure: str
    deals: int
    lowest: Estimate | None
    convention: Estimate | None
    spared: Estimate | None


def spare_cards(hand: int, spare: str) -> int:
    """The convention does not define spare cards. We use any suited card, or any unpaired one."""
    return hand & SUITED & ~(15 * ranks_held_twice(hand) if spare == "lone" else 0)


def _lowest(*choices: int) -> int:
    """The lowest card of the first set that has one."""
    cards = next(filter(None, choices), 0)
    return cards & -cards


def two_lowest(hand: int, spare: int, swapped: bool) -> Gifts:
    first = _lowest(spare, hand & SUITED)
    second = _lowest(spare & ~first, hand & SUITED & ~first)
    return (second, first) if swapped else (first, second)


def by_convention(hand: int, spare: int) -> Gifts:
    """With no spare card of a parity, gives another card of that parity, or failing that the lowest."""
    even, odd = (_lowest(spare & parity, hand & parity) for parity in (SUITED & ~ODD, ODD))
    other = _lowest(spare & ~even & ~odd, hand & SUITED & ~even & ~odd)
    return even or other, odd or other


def opponents_get(hands: Sequence[int], gifts: Sequence[Gifts]) -> Counter[str]:
    """The totals for seats 1 and 3 after the exchange. Partners swap their best cards."""
    counts = Counter[str]()
    for seat in (1, 3):
        given = gifts[seat - 1][0] | gifts[(seat + 1) % 4][1]
        kept, partners = (hands[s] - sum(gifts[s]) for s in (seat, seat ^ 2))
        hand = kept - best_card(kept) + best_card(partners) + given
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
        swaps = [rng.random() < 0.5 for _ in hands]
        for spare in SPARE:
            spares = [spare_cards(hand, spare) for hand in hands]
            gifts = list(map(two_lowest, hands, spares, swaps))
            lowest = opponents_get(hands, gifts)
            gifts[::2] = map(by_convention, hands[::2], spares[::2])
            convention = opponents_get(hands, gifts)
            for measure in MEASURES:
                found = lowest[measure], convention[measure], lowest[measure] - convention[measure]
                for way, amount in zip(WAYS, found, strict=True):
                    counts[f"{spare} {measure} {way}"] += amount
                    counts[f"{spare} {measure} {way} squared"] += amount**2
    return counts


def _most(measure: str) -> int:
    """The maximum in one deal."""
    return 2 if measure == "given_a_pair" else FULL_HAND


def audit_deals(audit: Audit) -> None:
    for spare, measure in product(SPARE, MEASURES):
        key, most = f"{spare} {measure}", _most(measure)
        lowest, convention = (audit.sums(f"{key} {way}", audit.deals, 0, most) for way in WAYS[:2])
        spared = audit.sums(f"{key} spared", audit.deals, -most, most)
        audit.require(spared == lowest - convention, f"'{key} spared' is not the difference of the two ways")


def rows_of(counts: Counter[str], deals: int) -> list[PassingRow]:
    """Each figure is for both opponents together, in 1000 deals."""

    def in_1000(spare: str, measure: str, way: str) -> Estimate | None:
        key, most = f"{spare} {measure} {way}", _most(measure)
        sums = counts[key], counts[f"{key} squared"], deals
        found = difference(*sums, step=most) if way == "spared" else mean(*sums, 0, most)
        return found and found.times(1000)

    return [
        PassingRow(
            study="passing",
            spare=spare,
            measure=measure,
            deals=deals,
            lowest=in_1000(spare, measure, "lowest"),
            convention=in_1000(spare, measure, "convention"),
            spared=in_1000(spare, measure, "spared"),
        )
        for spare in SPARE
        for measure in MEASURES
    ]
