"""Which cards remove a head."""

from collections.abc import Iterator
from itertools import combinations

from cardproof_spec.cards import ACE, Card, Cards
from cardproof_spec.tower_siege.rules import Rules, TwoCardAttack
from cardproof_spec.tower_siege.state import Attack, State


def value(rank: int) -> int:
    return 1 if rank == ACE else rank


def removes(cards: tuple[Card, ...], head_rank: int, rules: Rules) -> bool:
    if len(cards) != 2:
        return [card.rank for card in cards] == [head_rank]
    one, other = cards
    adds_up = value(one.rank) + value(other.rank) == value(head_rank)
    match rules.two_card_attack:
        case TwoCardAttack.NONE:
            return False
        case TwoCardAttack.SAME_SUIT:
            return one.suit == other.suit
        case TwoCardAttack.SURROUND:
            below = ACE if head_rank == 2 else head_rank - 1
            return {one.rank, other.rank} == {below, head_rank + 1}  # nothing is above the Ace
        case TwoCardAttack.SUM_SAME_SUIT:
            return adds_up and one.suit == other.suit
        case TwoCardAttack.SUM:
            return adds_up


def one_or_two(hand: Cards) -> list[tuple[Card, ...]]:
    return [cards for size in (1, 2) for cards in combinations(sorted(hand), size)]


def attacks(state: State, seat: int) -> Iterator[Attack]:
    for cards in one_or_two(state.hands[seat]):
        if len(cards) == 1 or state.rules.two_card_attack is not TwoCardAttack.NONE:
            for index, line in enumerate(state.lines):
                if line and removes(cards, line[-1].rank, state.rules):
                    yield Attack(seat, index, cards)
