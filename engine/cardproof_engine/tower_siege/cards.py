"""Ranks in a mask of cards, and which cards remove a head."""

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.jit import kernel
from cardproof_engine.tower_siege.state import ACE, FIRST_SUIT, PAIRS_ONLY, SAME_SUIT, SUM_SAME_SUIT, SURROUND


@kernel
def same_rank(card: int) -> int:
    return 15 << (card & 60)


@kernel
def whole_ranks(cards: int) -> int:
    """All four cards of each rank that is among these."""
    cards |= cards >> 2
    return ((cards | cards >> 1) & FIRST_SUIT) * 15


@kernel
def partners(card: int, head: int, attack: int) -> int:
    """The cards that would remove a head together with this one."""
    rank, target, suit = card >> 2, head >> 2, FIRST_SUIT << (card & 3)
    if attack == PAIRS_ONLY:
        return 0
    if attack == SAME_SUIT:
        return suit ^ 1 << card
    if target == ACE:
        return 0
    if attack == SURROUND:
        below = target - 1 if target else ACE
        return 15 << 4 * (below + target + 1 - rank) if rank in (below, target + 1) else 0
    lacking = target + 2 - (1 if rank == ACE else rank + 2)
    if lacking < 1:
        return 0
    cards = 15 << 4 * (ACE if lacking == 1 else lacking - 2) & ~(1 << card)
    return cards & suit if attack == SUM_SAME_SUIT else cards


@kernel
def two_can_remove(cards: int, head: int, attack: int) -> bool:
    rest = cards if attack != PAIRS_ONLY else 0
    while rest:
        if partners(trailing_zeros(rest), head, attack) & cards:
            return True
        rest &= rest - 1
    return False
