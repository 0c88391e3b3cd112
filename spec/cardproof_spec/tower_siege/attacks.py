"""Which cards remove a head, and which beat the guard."""

from collections.abc import Iterator
from itertools import combinations

from cardproof_spec.cards import ACE, Card, Cards
from cardproof_spec.hooks import hook, in_force
from cardproof_spec.tower_siege.rules import Rules, TwoCardAttack
from cardproof_spec.tower_siege.state import Attack, State


def value(rank: int) -> int:
    """In a sum the Ace counts 1, and the King 13 [attack.two-cards]."""
    return 1 if rank == ACE else rank


def removes(cards: tuple[Card, ...], head_rank: int, rules: Rules) -> bool:
    """One card removes a head of its own rank [attack.pair].

    Two cards remove it if they meet the condition of `two_card_attack` [attack.two-cards].
    """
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


@hook
def is_attack(cards: tuple[Card, ...], head: Card, rules: Rules) -> bool:
    """Of a head only the rank counts [attack.pair] [attack.two-cards]."""
    return removes(cards, head.rank, rules)


@hook
def beats_guard(card: Card, guard: Card, rules: Rules) -> bool:
    """A card of the guard's rank beats it [assault.win]."""
    return card.rank == guard.rank


def one_or_two(hand: Cards) -> list[tuple[Card, ...]]:
    """Every choice of one or two cards from the hand."""
    return [cards for size in (1, 2) for cards in combinations(sorted(hand), size)]


@hook
def groups(hand: Cards, rules: Rules) -> list[tuple[Card, ...]]:
    """The cards that are worth trying in an attack: one at a time, and two only under a switch."""
    if rules.two_card_attack is TwoCardAttack.NONE:
        return [(card,) for card in sorted(hand)]
    return one_or_two(hand)


def attacks(state: State, seat: int) -> Iterator[Attack]:
    """Every way in which this seat's cards remove the head of a line [attack.pair] [attack.two-cards]."""
    succeeds = in_force(is_attack, state.rules)
    for cards in groups(state.hands[seat], state.rules):
        for index, line in enumerate(state.lines):
            if line and succeeds(cards, line[-1], state.rules):
                yield Attack(seat, index, cards)
