"""Random deals, each made from a seed and its number alone."""

from random import Random

from cardproof_engine.teech.cards import PLAIN_CARDS, PLAIN_SHARE, WILD_SHARE

_PLAIN = [1 << 4 * (place // 3) for place in range(PLAIN_CARDS)]


def random_deal(seed: int, number: int) -> tuple[int, int]:
    """The leader's hand and the dealer's."""
    cards = Random(f"{seed} {number}").sample(_PLAIN, 2 * PLAIN_SHARE)
    return sum(cards[:PLAIN_SHARE]) + WILD_SHARE, sum(cards[PLAIN_SHARE:]) + WILD_SHARE
