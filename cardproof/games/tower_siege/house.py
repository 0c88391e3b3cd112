"""The rules of Tower Siege that a house rule may replace."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import combinations
from random import Random

from cardproof.core.rule_hooks import HouseRule, HouseRules, Housing, Replaceable, Replacement, truth
from cardproof.games.tower_siege.conformance import late
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rule, Rules
from cardproof_spec.tower_siege.attacks import attacks, beats_guard, is_attack
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Attack, Move, State

REPLACEABLE = (
    Replaceable("removes", "cards, head", (Rule.ATTACK_PAIR, Rule.ATTACK_TWO_CARDS)),
    Replaceable("beats_guard", "card, guard", (Rule.ASSAULT_WIN, Rule.ASSAULT_FAIL)),
)


def replacements(house: HouseRules) -> Iterator[Replacement]:
    """The stall and the discard ask the same functions, so they follow."""
    if rule := house.by_name.get("removes"):
        removes = lru_cache(1 << 16)(partial(_removes, rule))
        yield from ((is_attack, removes), (attacks, partial(_attacks, removes)))
    if rule := house.by_name.get("beats_guard"):
        yield beats_guard, cache(partial(rule, truth, beats_guard))


def _removes(rule: HouseRule, cards: tuple[Card, ...], head: Card, rules: Rules) -> bool:
    def usual(others: Iterable[Card], top: Card) -> bool:
        return is_attack(tuple(sorted(others)), top, rules)

    return bool(cards) and rule(truth, usual, cards, head)


def _attacks(
    removes: Callable[[tuple[Card, ...], Card, Rules], bool], state: State, seat: int
) -> Iterator[Attack]:
    """With any number of cards, where the spec tries one, and two only under a switch."""
    hand = sorted(state.hands[seat])
    for size in range(1, len(hand) + 1):
        for cards in combinations(hand, size):
            for index, line in enumerate(state.lines):
                if line and removes(cards, line[-1], state.rules):
                    yield Attack(seat, index, cards)


def _late(rules: Rules, rng: Random) -> State:
    return late(rules, rng).start


def _plays_of(state: State, seat: int, cards: tuple[Card, ...]) -> list[Move]:
    return [Attack(seat, line, cards) for line in range(len(state.lines))]


HOUSING = Housing[Rules, State, Move](
    replaceable=REPLACEABLE,
    replacements=replacements,
    read_cards=read_cards,
    late=_late,
    plays_of=_plays_of,
)
