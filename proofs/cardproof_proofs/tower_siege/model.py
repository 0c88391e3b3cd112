"""Where each card lies, and the ways in which cards move.

The model keeps the order of each line. It forgets whose turn it is and the order of the pile, so its runs
include every real game under every shuffle: what no run reaches, no game does.
"""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from typing import Any

import z3

from cardproof_proofs.solving import Formula, holds
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rules, deck, zones
from cardproof_spec.tower_siege.state import State

Choice = Mapping[Card, Formula]  # one Boolean for each card


def exactly(count: int, flags: Iterable[Formula]) -> Formula:
    return z3.PbEq([(flag, 1) for flag in flags], count)


class Layout:
    """`at[place][card]` says that a card lies there, and `height` orders the cards of a line."""

    def __init__(self, rules: Rules, name: str) -> None:
        self.rules = rules
        self.cards = deck(rules)
        self.hands = [f"hand {seat}" for seat in range(rules.players)]
        self.lines = [f"line {line}" for line in range(rules.lines)]
        self.places = [*self.hands, *self.lines, "pile", "discards", "guard"]
        self.at = {place: self.choice(f"{name} {place}") for place in self.places}
        self.height = {card: z3.Int(f"{name} height {card}") for card in self.cards}
        self.ranks = {rank: [card for card in self.cards if card.rank == rank] for rank, _, _ in self.cards}

    def choice(self, name: str) -> Choice:
        return {card: z3.Bool(f"{name} {card}") for card in self.cards}

    def each_card_in_one_place(self) -> Formula:
        return z3.And([exactly(1, (self.at[place][card] for place in self.places)) for card in self.cards])

    def in_any(self, places: Iterable[str], card: Card) -> Formula:
        return z3.Or([self.at[place][card] for place in places])

    def is_empty(self, place: str) -> Formula:
        return z3.Not(z3.Or(list(self.at[place].values())))

    def has_open_line(self) -> Formula:
        return z3.Or([self.is_empty(line) for line in self.lines])

    def is_head(self, chosen: Choice, line: str) -> Formula:
        """The chosen card lies in this line, above all its others."""
        top = z3.FreshInt("top")
        here, height = self.at[line], self.height
        return z3.And(
            [
                z3.If(chosen[c], z3.And(here[c], height[c] == top), z3.Implies(here[c], height[c] < top))
                for c in self.cards
            ]
        )

    def freshly_dealt(self) -> Formula:
        return z3.And(
            self.each_card_in_one_place(),
            *(exactly(self.rules.hand_size, self.at[hand].values()) for hand in self.hands),
            *(exactly(self.rules.line_length, self.at[line].values()) for line in self.lines),
            self.is_empty("discards"),
            self.is_empty("guard"),
        )

    def matches(self, state: State) -> Formula:
        """This layout is that of a state of the spec."""
        facts = []
        for zone in zones(state):
            facts += [self.at[zone.place][card] == (card in zone.cards) for card in self.cards]
        for line in state.lines:
            facts += [self.height[low] < self.height[high] for low, high in pairwise(line)]
        return z3.And(facts)

    def read(self, model: Any) -> dict[str, list[Card]]:
        """The cards in each place, by a model that Z3 found."""
        found = {place: [c for c in self.cards if holds(model, self.at[place][c])] for place in self.places}
        for line in self.lines:
            found[line].sort(key=lambda card: model.eval(self.height[card], model_completion=True).as_long())
        return found


def steps(before: Layout, after: Layout) -> dict[str, Formula]:
    """Each sort of step, as a relation between two layouts that have each card in one place."""
    cards = before.cards
    stays = {
        card: z3.And(
            before.height[card] == after.height[card],
            *(before.at[place][card] == after.at[place][card] for place in before.places),
        )
        for card in cards
    }
    moved, struck = before.choice("moved"), before.choice("struck")

    def one_card(source: str, target: str) -> Formula:
        travels = [
            z3.If(moved[c], z3.And(before.at[source][c], after.at[target][c]), stays[c]) for c in cards
        ]
        return z3.And(exactly(1, moved.values()), *travels)

    def has_room(hand: str) -> Formula:
        return z3.AtMost(*before.at[hand].values(), before.rules.hand_size - 1)

    def of_rank(chosen: Choice, rank: int) -> Formula:
        return z3.Or([chosen[card] for card in before.ranks[rank]])

    attack = z3.And(
        exactly(1, moved.values()),
        exactly(1, struck.values()),
        *(z3.Implies(moved[card], before.in_any(before.hands, card)) for card in cards),
        z3.Or([before.is_head(struck, line) for line in before.lines]),
        *(of_rank(moved, rank) == of_rank(struck, rank) for rank in before.ranks),
        *(z3.If(z3.Or(moved[c], struck[c]), after.at["discards"][c], stays[c]) for c in cards),
    )
    reshuffle = z3.And(
        before.is_empty("pile"),
        z3.Not(before.is_empty("discards")),
        *(z3.If(before.at["discards"][card], after.at["pile"][card], stays[card]) for card in cards),
    )
    return {
        "attack": attack,
        "draw": z3.Or([z3.And(has_room(hand), one_card("pile", hand)) for hand in before.hands]),
        "lay": z3.Or([z3.And(one_card("pile", line), after.is_head(moved, line)) for line in before.lines]),
        "turn guard": z3.And(before.has_open_line(), before.is_empty("guard"), one_card("pile", "guard")),
        "drop guard": one_card("guard", "discards"),
        "reshuffle": reshuffle,
    }
