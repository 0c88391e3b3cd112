"""Predicates on a Tower Siege position. Each is implemented in the model and on the spec."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cardproof_proofs.conditions import Condition, evaluate
from cardproof_proofs.logic import both, either, every, exactly_one, no, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tower_siege.model.layout import Choice, Layout, exactly
from cardproof_proofs.tower_siege.model.lock import frozen_ranks, locked
from cardproof_proofs.typed_cards import includes
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.lock import frozen_cards, is_locked
from cardproof_spec.tower_siege.rules import Duplicates, Strengthen
from cardproof_spec.tower_siege.state import State

Typed = Sequence[Card | int]


def is_dealt_plainly(rules: spec.Rules) -> bool:
    """Whether the set-up skips no card, and lays no extra one before the first move."""
    lays_at_once = rules.strengthen is Strengthen.TURN_START_SHORTEST and rules.lines == 1
    return rules.duplicates is Duplicates.KEEP and not lays_at_once


class InModel(Layout):
    """A layout that knows its heads, and whose steps share no unknowns with another's."""

    def __init__(self, rules: spec.Rules, name: str) -> None:
        self.name = name
        super().__init__(rules, name)
        self.heads = [self.choice(f"head of {line}") for line in self.lines]

    def choice(self, name: str) -> Choice:
        return super().choice(f"{self.name}: {name}")

    def is_sound(self) -> Formula:
        headed = (
            both(self.is_head(head, line), either(self.is_empty(line), exactly_one(head.values())))
            for head, line in zip(self.heads, self.lines, strict=True)
        )
        return both(self.each_card_in_one_place(), *headed)

    def is_dealt(self) -> Formula:
        """Unless it is dealt plainly, the lines and discards of a deal vary."""
        if is_dealt_plainly(self.rules):
            return both(self.is_sound(), self.freshly_dealt())
        return both(
            self.is_sound(), *(exactly(self.rules.hand_size, self.at[h].values()) for h in self.hands)
        )

    def meets(self, condition: Condition) -> Formula:
        return evaluate(condition, self, every, some, no)

    def _place(self, places: Sequence[str], index: int) -> Choice:
        if index >= len(places):
            raise BadInput(
                f"under these rules the last is {places[-1]}, and the question names number {index}"
            )
        return self.at[places[index]]

    def holds(self, seat: int, cards: Typed) -> Formula:
        return includes(self._place(self.hands, seat), cards)

    def line_holds(self, line: int, cards: Typed) -> Formula:
        return includes(self._place(self.lines, line), cards)

    def line_is_empty(self, line: int) -> Formula:
        return no(some(self._place(self.lines, line).values()))

    def head_is(self, line: int, card: Typed) -> Formula:
        self._place(self.lines, line)  # it must exist
        return includes(self.heads[line], card)

    def can_attack(self, seat: int, line: int | None) -> Formula:
        hand, lines = self._place(self.hands, seat), range(len(self.lines)) if line is None else [line]
        return some(
            both(some(self.head_is(index, [rank]) for index in lines), self.can_remove(hand, rank))
            for rank in self.ranks
        )

    def locked(self) -> Formula:
        return locked(self)

    @cached_property
    def frozen(self) -> dict[int, Formula]:
        return frozen_ranks(self)

    def line_is_shut(self, line: int) -> Formula:
        return some(both(self.line_holds(line, [rank]), self.frozen[rank]) for rank in self.ranks)


@dataclass(frozen=True)
class OnSpec:
    state: State

    def holds(self, seat: int, cards: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.hands[seat], True), cards))

    def line_holds(self, line: int, cards: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.lines[line], True), cards))

    def line_is_empty(self, line: int) -> bool:
        return not self.state.lines[line]

    def head_is(self, line: int, card: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.lines[line][-1:], True), card))

    def can_attack(self, seat: int, line: int | None) -> bool:
        return any(line in (None, attack.line) for attack in attacks(self.state, seat))

    def locked(self) -> bool:
        return is_locked(self.state)

    def line_is_shut(self, line: int) -> bool:
        return not frozen_cards(self.state).isdisjoint(self.state.lines[line])
