"""The 36 cards. Suits do not matter, so cards of one rank are equal."""

from collections import Counter
from collections.abc import Iterable, Sequence

from cardproof_spec.cards import ACE, RANK_NAMES, Card

Pile = tuple[Card, ...]  # lowest first

PLAIN = tuple(Card(rank, None, RANK_NAMES[rank]) for rank in range(5, ACE + 1))  # [deck]
TWO = Card(15, None, "2")  # [deck]
JOKER = Card(16, None, "X")  # [deck]
WILD = (TWO, JOKER)
LADDER = (*PLAIN, *WILD)  # one card of each rank

WILD_SHARE = (TWO, TWO, JOKER)  # what each player is given [deal]
PLAIN_SHARE = 12
FULL_HAND = PLAIN_SHARE + len(WILD_SHARE)


def pile(cards: Iterable[Card]) -> Pile:
    """These cards, lowest first."""
    return tuple(sorted(cards))


DECK = pile(PLAIN * 3 + WILD_SHARE * 2)  # [deck]


def without(cards: Iterable[Card], taken: Iterable[Card]) -> Pile:
    """These cards, less one copy for each that is taken."""
    return pile((Counter(cards) - Counter(taken)).elements())


def share_out(deal: Sequence[Card]) -> tuple[Pile, Pile, Pile]:
    """Each player gets two Twos, a Joker and 12 plain cards, and six are left over [deal].

    The leader's hand comes first, then the dealer's. Where the wild cards lie in the deal is of no account.
    """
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
