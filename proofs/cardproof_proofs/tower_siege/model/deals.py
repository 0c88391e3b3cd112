"""A deal for Z3 to choose: a fresh layout whose lines, and the top of whose pile, are in order."""

from itertools import pairwise
from typing import Any

import z3

from cardproof_proofs.solver import Formula, example, holds
from cardproof_proofs.tower_siege.model.layout import Choice, Layout, exactly
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege.rules import Duplicates, Rules


class Deal(Layout):
    def __init__(self, rules: Rules, top_cards: int = 0) -> None:
        super().__init__(rules, "deal")
        depths = dict.fromkeys(self.lines, rules.line_length) | {"pile": top_cards}
        self.slots = {
            place: [self.choice(f"{place} slot {i}") for i in range(n)] for place, n in depths.items()
        }
        self.heads = [self.slots[line][-1] for line in self.lines]
        self.top = self.slots["pile"]
        self.model: Any = None  # from the last `find`

    def _is_a_deal(self) -> Formula:
        facts = [self.freshly_dealt()]
        for place, slots in self.slots.items():
            facts += [exactly(1, slot.values()) for slot in slots]
            for card in self.cards if slots else ():
                fills = [slot[card] for slot in slots]
                facts += [z3.AtMost(*fills, 1), z3.Implies(z3.Or(fills), self.at[place][card])]
        if self.rules.duplicates is not Duplicates.KEEP:  # or the set-up would pass over a card
            neighbours = [two for line in self.lines for two in pairwise(self.slots[line])]
            facts += [z3.Not(self.alike(low, high)) for low, high in neighbours]
        return z3.And(facts)

    def alike(self, one: Choice, other: Choice) -> Formula:
        """The two sets of cards share a rank."""
        return z3.Or([z3.And(self.has_rank(one, rank), self.has_rank(other, rank)) for rank in self.ranks])

    def attacks(self, hand: str, heads: Choice) -> Formula:
        """This hand could remove one of these cards, were it a head."""
        return z3.Or([z3.And(self.has_rank(heads, r), self.can_remove(self.at[hand], r)) for r in self.ranks])

    def shared_ranks(self) -> dict[int, Formula]:
        """For each rank, whether it lies in every line."""
        return {
            rank: z3.And([self.has_rank(self.at[line], rank) for line in self.lines]) for rank in self.ranks
        }

    def find(self, *facts: Formula) -> list[Card] | None:
        """A deal of which the facts hold, in the order drawn. None is a proof that there is none."""
        self.model = model = example(self._is_a_deal(), *facts)
        if model is None:
            return None
        places, deal = self.read(model), []
        for place in (*self.hands, *self.lines, "guard", "pile"):
            placed = [card for slot in self.slots.get(place, []) for card in slot if holds(model, slot[card])]
            deal += placed + [card for card in places[place] if card not in placed]
        return deal
