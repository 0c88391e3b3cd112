"""Choosing suits for cards that were typed as bare ranks."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, product

from cardproof_spec.cards import RANK_NAMES, Card, Cards, names, repeated
from cardproof_spec.errors import BadInput
from cardproof_spec.hooks import hook
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu.cards import SUITED
from cardproof_spec.tichu.rules import Rules

_MOST_TRIES = 20_000  # real hands need a few dozen


@hook
def give_suits(
    groups: Sequence[Sequence[Typed]], rules: Rules, taken: Collection[Card] = ()
) -> list[tuple[Card, ...]]:
    """Fill in hands and the table from one deck, so that no bare rank ends up in a straight bomb."""
    filled = [{card for card in group if isinstance(card, Card)} for group in groups]
    named = [*taken, *(card for group in groups for card in group if isinstance(card, Card))]
    if twice := repeated(named):
        raise BadInput(f"{names(twice)} appears twice, and the deck has one of each card")
    free = set(SUITED).difference(named)
    wanted = Counter((index, rank) for index, group in enumerate(groups) for rank in _bare_ranks(group))
    spare = Counter(card.rank for card in free)
    spare.subtract(rank for _, rank in wanted.elements())
    if short := [rank for rank, left in spare.items() if left < 0]:
        raise BadInput(f"there are more than four cards of rank {RANK_NAMES[short[0]]}")

    # The ranks with the least freedom go first, so that dead ends show early.
    slots = sorted(wanted, key=lambda slot: (spare[slot[1]], slot))
    tries = iter(range(_MOST_TRIES))

    def fill(depth: int) -> bool:
        if depth == len(slots):
            return True
        index, rank = slots[depth]
        for cards in combinations(_of_rank(free, rank), wanted[index, rank]):
            filled[index].update(cards)
            free.difference_update(cards)
            harmless = not any(in_straight_bomb(card, filled[index], rules) for card in cards)
            if harmless and next(tries, None) is not None and fill(depth + 1):
                return True
            filled[index].difference_update(cards)
            free.update(cards)
        return False

    if not fill(0):
        raise BadInput("these ranks could make a straight bomb, so write their suits")
    return [tuple(sorted(cards)) for cards in filled]


@hook
def pick_from(hand: Cards, typed: Sequence[Typed], rules: Rules, one_suit: bool = False) -> tuple[Card, ...]:
    """Take bare ranks from a hand: of mixed suits if it allows, unless `one_suit` is asked for."""
    named = [card for card in typed if isinstance(card, Card)]

    def choices(rank: int, count: int) -> Iterator[tuple[Card, ...]]:
        held = _of_rank(hand.difference(named), rank)
        # What the hand lacks comes from outside it, so that the play is refused as not held.
        others = _of_rank(set(SUITED) - hand, rank) or _of_rank(hand, rank)
        return combinations(held + (others * count)[: max(0, count - len(held))], count)

    picks = product(*(choices(rank, count) for rank, count in Counter(_bare_ranks(typed)).items()))
    plays = [tuple(sorted([*named, *(card for cards in pick for card in cards)])) for pick in picks]
    return min(plays, key=lambda cards: (len({card.suit for card in cards}) == 1) != one_suit)


def _bare_ranks(typed: Sequence[Typed]) -> list[int]:
    return [rank for rank in typed if isinstance(rank, int)]


def _of_rank(cards: Collection[Card], rank: int) -> list[Card]:
    return sorted(card for card in cards if card.rank == rank)


@hook
def in_straight_bomb(card: Card, cards: Collection[Card], rules: Rules) -> bool:
    ranks = {other.rank for other in cards if other.suit == card.suit}
    return any(ranks.issuperset(range(low, low + 5)) for low in range(card.rank - 4, card.rank + 1))
