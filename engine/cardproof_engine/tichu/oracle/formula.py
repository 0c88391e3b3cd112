"""The number of a hand's leads, by formula: for checks that have no time to try all subsets."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import FIRST_SUIT, MAH_JONG, PHOENIX, SUITED
from cardproof_engine.tichu.rules import FIVE_AS_FULL_HOUSE, FLUSH_AS_STRAIGHT, PHOENIX_AS_ONE


@kernel
def _held(hand: int, rank: int) -> int:
    return popcount((hand & (SUITED | MAH_JONG)) >> 4 * (rank - 1) & 15)


@kernel
def _groups(hand: int, wild: int, switches: int) -> int:
    """Pairs, triples, full houses and bombs of four."""
    all_cards, all_pairs, total = popcount(hand & SUITED), 0, 0
    for rank in range(2, 15):
        all_pairs += _held(hand, rank) * (_held(hand, rank) - 1) // 2
    for rank in range(2, 15):
        cards = _held(hand, rank)
        pairs, triples, fours = cards * (cards - 1) // 2, cards * (cards - 1) * (cards - 2) // 6, cards // 4
        total += pairs + triples + fours + triples * (all_pairs - pairs)
        if wild:
            total += cards + pairs + triples * (all_cards - cards) + pairs * (all_pairs - pairs)
            total += fours if switches & FIVE_AS_FULL_HOUSE else 0
    return total


@kernel
def _runs(hand: int, wild: int, width: int, switches: int) -> int:
    """Straights and straight bombs if the width is 1, and stairs if it is 2."""
    total, shortest = 0, 5 if width == 1 else 2
    for low in range(width, 16 - shortest):
        plain, with_phoenix = 1, 0
        for rank in range(low, 15):
            cards = _held(hand, rank)
            whole, short = (cards, 1) if width == 1 else (cards * (cards - 1) // 2, cards)
            fills = wild if rank > 1 or switches & PHOENIX_AS_ONE else 0
            plain, with_phoenix = plain * whole, with_phoenix * whole + plain * short * fills
            if not plain + with_phoenix:
                break
            total += plain + with_phoenix if rank - low + 1 >= shortest else 0
    return total


@kernel
def flushes(hand: int) -> int:
    """The straights in one suit."""
    total = 0
    for suit in range(4):
        cards = feet = hand & SUITED & FIRST_SUIT << suit
        length = 1
        while feet:
            total += popcount(feet) if length >= 5 else 0
            feet &= cards >> 4 * length
            length += 1
    return total


@kernel
def lead_count(hand: int, switches: int) -> int:
    wild = popcount(hand & PHOENIX)
    runs = _runs(hand, wild, 1, switches) + _runs(hand, wild, 2, switches)
    twice = flushes(hand) if switches & FLUSH_AS_STRAIGHT else 0
    return popcount(hand) + _groups(hand, wild, switches) + runs + twice
