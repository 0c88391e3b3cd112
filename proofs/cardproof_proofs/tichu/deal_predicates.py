"""Predicates on Tichu's hands as dealt, before the exchange."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from cardproof_proofs.conditions import Condition, evaluate
from cardproof_proofs.deck import Shuffle
from cardproof_proofs.logic import every, no, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.inquiry import InModel, OnSpec
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.whole_rounds import any_lead
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card
from cardproof_spec.tichu.cards import DECK, FULL_HAND, PHOENIX
from cardproof_spec.tichu.state import SEATS, State

_FIRST_EIGHT = 8


class _Dealt(InModel):
    def __init__(self, shuffle: Shuffle, rules: spec.Rules, count: int) -> None:
        shares = (
            dict(zip(shuffle.cards, shuffle.among(seat * FULL_HAND, count), strict=True)) for seat in SEATS
        )
        super().__init__(replace(any_lead(rules), hands=[CardSet(has.__getitem__) for has in shares]), rules)
        self.shuffle = shuffle

    @cached_property
    def _early(self) -> "_Dealt":
        return _Dealt(self.shuffle, self.rules, _FIRST_EIGHT)

    def in_first_eight(self, condition: Condition) -> Formula:
        return evaluate(condition, self._early, every, some, no)


class _DealtOnSpec(OnSpec):
    def __init__(self, start: State) -> None:
        hands = tuple(seen | rest for seen, rest in zip(start.hands, start.undealt, strict=True))
        super().__init__(replace(start, hands=hands))
        self.start = start

    def in_first_eight(self, condition: Condition) -> bool:
        return bool(evaluate(condition, OnSpec(self.start)))


class Dealing:
    def __init__(self, rules: spec.Rules) -> None:
        self.rules, self.shuffle = rules, Shuffle(sorted(DECK, key=lambda card: (card != PHOENIX, card.rank)))
        self._predicates = _Dealt(self.shuffle, rules, FULL_HAND)

    def in_model(self, condition: Condition) -> Formula:
        return evaluate(condition, self._predicates, every, some, no)

    def on_spec(self, condition: Condition, order: Sequence[Card]) -> bool:
        return bool(evaluate(condition, _DealtOnSpec(spec.start(order, self.rules))))
