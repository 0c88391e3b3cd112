"""Where each card lies, and the ways in which cards move.

The model keeps the order of each line. It ignores whose turn it is, the order of the pile, and when a switch
allows a discard. So its runs include every real game, and what no run reaches, no game does.
"""

from collections.abc import Iterable, Mapping
from itertools import combinations, pairwise
from typing import Any

import z3

from cardproof_proofs.logic import UnaryCount
from cardproof_proofs.solver import Formula, holds
from cardproof_spec.cards import ACE, Card
from cardproof_spec.tower_siege import Rules, deck, zones
from cardproof_spec.tower_siege.rules import Discarding, Duplicates, Guard, TwoCardAttack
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

    def has_room(self, hand: str) -> Formula:
        return z3.AtMost(*self.at[hand].values(), self.rules.hand_size - 1)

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

    def has_rank(self, cards: Choice, rank: int) -> Formula:
        return z3.Or([cards[card] for card in self.ranks.get(rank, [])])

    def two_remove(self, cards: Choice, rank: int) -> Formula:
        """Two of these cards remove a head of this rank."""
        attack = self.rules.two_card_attack
        suits = [[card for card in self.cards if card.suit == suit] for suit in range(4)]
        if attack is TwoCardAttack.SAME_SUIT:
            return z3.Or([UnaryCount.of((cards[card] for card in suit), 2).at_least(2) for suit in suits])
        if attack is TwoCardAttack.NONE or rank == ACE:
            return z3.BoolVal(False)
        if attack is TwoCardAttack.SURROUND:
            return z3.And(self.has_rank(cards, rank - 1 if rank > 2 else ACE), self.has_rank(cards, rank + 1))
        return z3.Or(
            [
                z3.And(cards[one], cards[other])
                for group in (suits if attack is TwoCardAttack.SUM_SAME_SUIT else [self.cards])
                for one, other in combinations(group, 2)
                if sum(1 if card.rank == ACE else card.rank for card in (one, other)) == rank
            ]
        )

    def can_remove(self, cards: Choice, rank: int) -> Formula:
        return z3.Or(self.has_rank(cards, rank), self.two_remove(cards, rank))

    def freshly_dealt(self) -> Formula:
        return z3.And(
            self.each_card_in_one_place(),
            *(exactly(self.rules.hand_size, self.at[hand].values()) for hand in self.hands),
            *(exactly(self.rules.line_length, self.at[line].values()) for line in self.lines),
            self.is_empty("discards"),
            exactly(int(self.rules.guard is Guard.STANDING), self.at["guard"].values()),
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
    cards, rules = before.cards, before.rules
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

    from_one_hand = z3.Or(
        [z3.And([z3.Implies(moved[c], before.at[hand][c]) for c in cards]) for hand in before.hands]
    )
    one, two = exactly(1, moved.values()), exactly(2, moved.values())
    fits = {
        rank: z3.Or(z3.And(one, before.has_rank(moved, rank)), z3.And(two, before.two_remove(moved, rank)))
        for rank in before.ranks
    }
    attack = z3.And(
        from_one_hand,
        exactly(1, struck.values()),
        z3.Or([before.is_head(struck, line) for line in before.lines]),
        *(z3.Implies(before.has_rank(struck, rank), fits[rank]) for rank in before.ranks),
        *(z3.If(z3.Or(moved[c], struck[c]), after.at["discards"][c], stays[c]) for c in cards),
    )
    reshuffle = z3.And(
        before.is_empty("pile"),
        z3.Not(before.is_empty("discards")),
        *(z3.If(before.at["discards"][card], after.at["pile"][card], stays[card]) for card in cards),
    )
    unprompted = rules.guard is Guard.STANDING or rules.two_card_attack is TwoCardAttack.SAME_SUIT
    guard_is_due = z3.And(z3.Or(unprompted, before.has_open_line()), before.is_empty("guard"))
    found = {
        "attack": attack,
        "draw": z3.Or([z3.And(before.has_room(hand), one_card("pile", hand)) for hand in before.hands]),
        "lay": z3.Or([z3.And(one_card("pile", line), after.is_head(moved, line)) for line in before.lines]),
        "turn guard": z3.And(guard_is_due, one_card("pile", "guard")),
        "drop guard": one_card("guard", "discards"),
        "reshuffle": reshuffle,
    }
    if rules.discard is not Discarding.NONE:
        thrown = (z3.If(moved[card], after.at["discards"][card], stays[card]) for card in cards)
        found["discard"] = z3.And(from_one_hand, z3.Or(one, two), *thrown)
    if rules.duplicates is not Duplicates.KEEP:
        found["pass over"] = one_card("pile", "discards")
    return found


class Transition:
    """Two layouts, a step apart."""

    def __init__(self, rules: Rules) -> None:
        self.before, self.after = Layout(rules, "before"), Layout(rules, "after")
        self.steps = steps(self.before, self.after)
        self.sound = z3.And(self.before.each_card_in_one_place(), self.after.each_card_in_one_place())

    def by(self, *names: str) -> Formula:
        """One of these steps is made, or with no names any step."""
        return z3.And(self.sound, z3.Or([self.steps[name] for name in names or self.steps]))
