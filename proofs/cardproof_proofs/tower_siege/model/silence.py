"""Silence: some ranks are safe from every possible hand, and only safe cards can ever be heads."""

from collections.abc import Mapping

import z3

from cardproof_proofs.solver import Formula
from cardproof_proofs.tower_siege.model.layout import Choice, Layout
from cardproof_spec.tower_siege.rules import Discarding, Rules, Strengthen


def lays_unprovoked(rules: Rules) -> bool:
    """Otherwise a card is laid only after an attack or an assault, and silence allows neither."""
    return rules.strengthen is not Strengthen.ROUND_IF_ATTACKED


def silent(layout: Layout, safe: Mapping[int, Formula], hands: Mapping[str, Choice]) -> Formula:
    """Each line has a card at height 0, and is safe from there up. Without discards, hands are fixed."""
    cards, height, facts = layout.cards, layout.height, []
    for here in (layout.at[line] for line in layout.lines):
        facts.append(z3.Or([z3.And(here[card], height[card] == 0) for card in cards]))
        facts += [z3.Implies(z3.And(here[card], height[card] >= 0), safe[card.rank]) for card in cards]
    loose = {card: z3.Not(layout.in_any(layout.lines, card)) for card in cards}
    possible_hands: list[Choice] = [loose]
    if layout.rules.discard is Discarding.NONE:
        facts += [layout.at[hand][card] == hands[hand][card] for hand in hands for card in cards]
        possible_hands = list(hands.values())
        loose = {card: z3.And(loose[card], z3.Not(layout.in_any(hands, card))) for card in cards}
    if lays_unprovoked(layout.rules):
        facts += [z3.Implies(loose[card], safe[card.rank]) for card in cards]
    for hand in possible_hands:
        facts += [z3.Implies(safe[rank], z3.Not(layout.can_remove(hand, rank))) for rank in safe]
    return z3.And(facts)
