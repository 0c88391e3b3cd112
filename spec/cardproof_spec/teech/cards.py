"""The 36 cards. Suits do not matter, so cards of one rank are equal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cardproof_spec.cards import ACE, RANK_NAMES, Card

Pile = tuple[Card, ...]  # lowest first

PLAIN = tuple(Card(rank, None, RANK_NAMES[rank]) for rank in range(5, ACE + 1))
TWO = Card(15, None, "2")
JOKER = Card(16, None, "X")
WILD = (TWO, JOKER)
LADDER = (*PLAIN, *WILD)  # one card of each rank

WILD_SHARE = (TWO, TWO, JOKER)  # what each player is given
PLAIN_SHARE = 12
FULL_HAND = PLAIN_SHARE + len(WILD_SHARE)


def pile(cards: Iterable[Card]) -> Pile:
    return tuple(sorted(cards))


DECK = pile(PLAIN * 3 + WILD_SHARE * 2)


def without(cards: Iterable[Card], taken: Iterable[Card]) -> Pile:
    return pile((Counter(cards) - Counter(taken)).elements())


def share_out(deal: Sequence[Card]) -> tuple[Pile, Pile, Pile]:
    """The leader's hand, the dealer's, and the six left over. Where the wild cards lie is of no account."""
    plain = [card for card in deal if card not in WILD]
    leaders, dealers, rest = (
        plain[:PLAIN_SHARE],
        plain[PLAIN_SHARE : 2 * PLAIN_SHARE],
        plain[2 * PLAIN_SHARE :],
    )
    return pile([*leaders, *WILD_SHARE]), pile([*dealers, *WILD_SHARE]), pile(rest)


def as_dealt(deal: Sequence[Card]) -> list[Card]:
    """The same deal, in an order that shows who gets what."""
    return [card for share in share_out(deal) for card in share]
