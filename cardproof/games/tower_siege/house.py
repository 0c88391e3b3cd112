"""The rules of Tower Siege that a house rule may replace."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import combinations

from cardproof.core.rule_hooks import (
    HouseRule,
    Replacement,
    RuleHook,
    RuleHooks,
    UserFunction,
    as_bool,
    overriding,
)
from cardproof_spec.cards import Card, Cards
from cardproof_spec.hooks import usual
from cardproof_spec.tower_siege import Rule, Rules
from cardproof_spec.tower_siege.attacks import beats_guard, groups, is_attack

_HOOKS = (
    RuleHook("removes", "cards, head", (Rule.ATTACK_PAIR, Rule.ATTACK_TWO_CARDS)),
    RuleHook("beats_guard", "card, guard", (Rule.ASSAULT_WIN, Rule.ASSAULT_FAIL)),
)


def _replacements(house: HouseRule) -> Iterator[Replacement]:
    """The rules on stalls and discards call the same functions, so they follow the house rule too."""
    if rule := house.functions.get("removes"):
        yield from ((is_attack, lru_cache(1 << 16)(partial(_is_attack, rule))), (groups, _every_subset))
    if rule := house.functions.get("beats_guard"):
        yield beats_guard, cache(overriding(beats_guard, rule, as_bool))


def _is_attack(rule: UserFunction, cards: tuple[Card, ...], head: Card, rules: Rules) -> bool:
    def original(others: Iterable[Card], top: Card) -> bool:
        return usual(is_attack)(tuple(sorted(others)), top, rules)

    return bool(cards) and rule(as_bool, original, cards, head)


def _every_subset(hand: Cards, rules: Rules) -> list[tuple[Card, ...]]:
    return [cards for size in range(1, len(hand) + 1) for cards in combinations(sorted(hand), size)]


RULE_HOOKS = RuleHooks(_HOOKS, _replacements)
