"""Predicates on Teech's hands as dealt. Only the plain cards are shuffled."""

from collections.abc import Sequence

from cardproof_proofs.conditions import Condition, evaluate
from cardproof_proofs.deck import Shuffle
from cardproof_proofs.logic import UnaryCount, every, no, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.teech.inquiry import InHands, OnSpec
from cardproof_proofs.teech.model import LONGEST, Hand
from cardproof_spec import teech as spec
from cardproof_spec.cards import Card
from cardproof_spec.teech.cards import DECK, LADDER, PLAIN, PLAIN_SHARE, WILD_SHARE
from cardproof_spec.teech.state import SEATS


class _Dealt(InHands):
    can_play = InHands.holds_a  # the table is empty


class Dealing:
    def __init__(self, rules: spec.Rules) -> None:
        self.rules, self.shuffle = rules, Shuffle([card for card in DECK if card in PLAIN])
        self._predicates = _Dealt([self._hand(seat) for seat in SEATS], rules)

    def _hand(self, seat: int) -> Hand:
        held = [*zip(self.shuffle.cards, self.shuffle.among(seat * PLAIN_SHARE, PLAIN_SHARE), strict=True)]
        held += [(card, True) for card in WILD_SHARE]
        return Hand(
            {of.rank: UnaryCount.of((flag for card, flag in held if card == of), LONGEST) for of in LADDER}
        )

    def in_model(self, condition: Condition) -> Formula:
        return evaluate(condition, self._predicates, every, some, no)

    def on_spec(self, condition: Condition, order: Sequence[Card]) -> bool:
        return bool(evaluate(condition, OnSpec(spec.start([*order, *WILD_SHARE * len(SEATS)], self.rules))))
