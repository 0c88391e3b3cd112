"""Replays a round on the spec, which must confirm every example."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Generic

from cardproof.core.parts import M, R, S
from cardproof.tools.ask.vocabulary import RoundPredicates
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.conditions import Condition, evaluate, events_of, fold
from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.interface import Spec


def holds_of_round(condition: Condition, moves: Sequence[object]) -> bool:
    """Each move is an object with a method for each predicate."""

    def asked(predicate: str, move: object) -> bool:
        return bool(evaluate(Condition(condition.game, predicate), move))

    tricks: list[list[object]] = [[]]
    for move in moves:
        tricks[-1].append(move)
        if asked("ends_trick", move) and not asked("ends_round", move):
            tricks.append([])
    scopes = {"round": [list(moves)], "trick": tricks, "last trick": tricks[-1:]}

    def meaning(predicate: Condition) -> bool:
        if not events_of(predicate):
            return bool(evaluate(predicate, moves[0]))
        return any(_in_order(events_of(predicate), span) for span in scopes[predicate.arguments[0]])

    return bool(fold(condition, meaning))


def _in_order(events: Iterable[Condition], moves: Iterable[object]) -> bool:
    rest = iter(moves)
    return all(any(evaluate(event, move) for move in rest) for event in events)


@dataclass(frozen=True)
class RoundExample(Generic[R, S, M]):
    """A first lead, and moves from there. They need not reach the end of the round."""

    spec: Spec[R, S, M]
    predicates: RoundPredicates[R, S, M]
    lead: S
    moves: Sequence[M]

    def meanings(self) -> list[object]:
        """The predicates of each move from the first lead, with the round played from its deal to its end."""
        spec, (deal, opening), moves = self.spec, self.predicates.opening(self.lead), list(self.moves)
        try:
            start = spec.start(deal, spec.rules_of(self.lead))
            states = list(accumulate([*opening, *moves], spec.apply, initial=start))[len(opening) :]
        except (IllegalMove, BadInput) as refusal:
            raise ProofFault(f"the spec refuses the example ({refusal})") from None
        while (seat := spec.to_act(states[-1])) is not None:
            moves.append(max(spec.legal_moves(states[-1], seat), key=lambda move: len(spec.cards_of(move))))
            states.append(spec.apply(states[-1], moves[-1]))
        return list(map(self.predicates.on_spec, states, moves, states[1:]))

    def witness_of(self, condition: Condition) -> dict[str, object]:
        if not holds_of_round(condition, self.meanings()):
            raise ProofFault("on the spec, the example does not meet the condition")
        deal, opening = self.predicates.opening(self.lead)
        return {
            "deal": names(deal),
            "moves": [self.spec.write_move(move) for move in (*opening, *self.moves)],
            "first_lead": len(opening),
        }
