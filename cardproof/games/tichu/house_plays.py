"""The plays in a hand under a house rule.

The spec tries only the table's length, and for bombs only cards of one rank or suit. Neither is safe here.
"""

from collections import deque
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations

from cardproof_spec.cards import Card, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import PATTERNS, Combination, covers, readings

Held = Callable[[Cards, Rules], list[Combination]]  # the combinations of two or more cards

_searched: deque[tuple[Cards, Rules, list[Combination]]] = deque(maxlen=16)


def playable_among(held: Held, hand: Cards, table: Combination | None, rules: Rules) -> Iterator[Combination]:
    singles = [play for card in sorted(hand) for play in readings((card,), rules, table)]
    return (play for play in singles + held(hand, rules) if not table or covers(play, table))


@lru_cache(maxsize=256)
def held_in_any_shape(hand: Cards, rules: Rules) -> list[Combination]:
    """Every subset is tried. A hand only shrinks, so that is done once in a round."""
    for larger, its_rules, plays in list(_searched):
        if hand <= larger and rules == its_rules:
            return [play for play in plays if hand.issuperset(play.cards)]
    cards = sorted(hand)
    subsets = (some for size in range(2, len(cards) + 1) for some in combinations(cards, size))
    plays = [play for some in subsets for play in readings(some, rules)]
    if len(hand) > 6:
        _searched.appendleft((hand, rules, plays))
    return plays


@lru_cache(maxsize=256)
def held_in_usual_shapes(hand: Cards, rules: Rules) -> list[Combination]:
    """A subset is given up once its ranks begin no pattern, which is safe unless `readings` is replaced."""
    beginnings = _beginnings(PHOENIX in hand)
    parts: list[tuple[tuple[Card, ...], tuple[int, ...]]] = [((), ())]
    for card in sorted(hand - {PHOENIX}):
        grown = [((*cards, card), (*ranks, card.rank)) for cards, ranks in parts]
        parts += [part for part in grown if part[1] in beginnings]
    subsets = [cards for cards, _ in parts] + [(*cards, PHOENIX) for cards, _ in parts if PHOENIX in hand]
    return [play for some in subsets if len(some) > 1 for play in readings(some, rules)]


@cache
def _beginnings(with_a_gap: bool) -> set[tuple[int, ...]]:
    gapped = [ranks[:gap] + ranks[gap + 1 :] for ranks in PATTERNS if with_a_gap for gap in range(len(ranks))]
    return {ranks[:length] for ranks in (*PATTERNS, *gapped) for length in range(len(ranks) + 1)}


@lru_cache(maxsize=256)
def likely_bombs(hand: Cards) -> list[Combination]:
    """For steering cases. No ruling rests on it."""
    return [play for play in playable_among(held_in_usual_shapes, hand, None, Rules()) if play.is_bomb]
