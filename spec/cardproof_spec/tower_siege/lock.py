"""The lock: a reason, visible on the table, why no line will ever open. Z3 proves that it lasts."""

from functools import lru_cache
from itertools import combinations

from cardproof_spec.cards import Cards
from cardproof_spec.tower_siege.attacks import removes
from cardproof_spec.tower_siege.rules import Rules, deck
from cardproof_spec.tower_siege.state import State


@lru_cache(maxsize=64)
def tools(rules: Rules) -> dict[int, set[frozenset[int]]]:
    """For each rank of head, the ranks of every two cards that remove it."""
    cards = deck(rules)
    return {
        rank: {frozenset(c.rank for c in two) for two in combinations(cards, 2) if removes(two, rank, rules)}
        for rank in {card.rank for card in cards}
    }


def frozen_ranks(state: State) -> set[int]:
    """Ranks with no card outside the lines, whose every two-card attack needs such a rank too."""
    outside = state.discards.union(*state.hands, state.pile, [state.guard] if state.guard else [])
    needs = tools(state.rules)
    frozen = set(needs) - {card.rank for card in outside}
    while thawed := {rank for rank in frozen if any(frozen.isdisjoint(tool) for tool in needs[rank])}:
        frozen -= thawed
    return frozen


def frozen_cards(state: State) -> Cards:
    frozen = frozen_ranks(state)
    return frozenset(card for line in state.lines for card in line if card.rank in frozen)


def is_locked(state: State) -> bool:
    """Every line holds a card that can never be removed."""
    frozen = frozen_cards(state)
    return not any(frozen.isdisjoint(line) for line in state.lines)
