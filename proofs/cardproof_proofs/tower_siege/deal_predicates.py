"""Predicates on a Tower Siege position as dealt."""

from collections.abc import Sequence

from cardproof_proofs.conditions import Condition, evaluate
from cardproof_proofs.deck import Shuffle
from cardproof_proofs.solver import Formula
from cardproof_proofs.tower_siege.model.layout import Choice
from cardproof_proofs.tower_siege.predicates import InModel, OnSpec, is_dealt_plainly
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card


class Dealing:
    def __init__(self, rules: spec.Rules) -> None:
        self.rules, self.shuffle = rules, Shuffle(spec.deck(rules))
        self._predicates = predicates = InModel(rules, "deal")
        feet = [rules.players * rules.hand_size + line * rules.line_length for line in range(rules.lines)]
        predicates.at |= {
            hand: self._among(n * rules.hand_size, rules.hand_size) for n, hand in enumerate(predicates.hands)
        }
        predicates.at |= {
            line: self._among(foot, rules.line_length)
            for foot, line in zip(feet, predicates.lines, strict=True)
        }
        predicates.heads = [self._among(foot + rules.line_length - 1, 1) for foot in feet]

    def _among(self, first: int, count: int) -> Choice:
        return dict(zip(self.shuffle.cards, self.shuffle.among(first, count), strict=True))

    def in_model(self, condition: Condition) -> Formula | None:
        formula = self._predicates.meets(condition)  # always run, to report an unknown line or seat
        return formula if is_dealt_plainly(self.rules) else None

    def on_spec(self, condition: Condition, order: Sequence[Card]) -> bool:
        return bool(evaluate(condition, OnSpec(spec.start(order, self.rules))))
