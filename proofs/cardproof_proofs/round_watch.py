"""A monitor for a condition on a round. It tracks how far each sequence of events has progressed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import z3

from cardproof_proofs.conditions import Condition, evaluate, events_of, fold, predicates_of
from cardproof_proofs.logic import both, either, every, no, some
from cardproof_proofs.round_model import ModelMove
from cardproof_proofs.solver import Formula


@dataclass(frozen=True, eq=False)
class Watch:
    """A predicate on the first lead has one flag. A sequence has one per event, set once it is reached."""

    condition: Condition
    memory: Mapping[Condition, Sequence[Formula]]
    is_over: Formula

    @classmethod
    def first(cls, condition: Condition, lead: object) -> "Watch":
        """`lead` evaluates the predicates at the first lead."""
        memory = {
            predicate: [False for _ in events_of(predicate)] or [evaluate(predicate, lead)]
            for predicate in predicates_of(condition)
        }
        return cls(condition, memory, False)

    def unknown(self) -> "Watch":
        """The watch at any moment before the round is over."""
        return replace(
            self, memory={predicate: [z3.FreshBool() for _ in old] for predicate, old in self.memory.items()}
        )

    @property
    def flags(self) -> list[Formula]:
        return [flag for flags in self.memory.values() for flag in flags]

    def after(self, move: ModelMove) -> "Watch":
        memory = {
            predicate: _moved_on(predicate, old, move) if events_of(predicate) else old
            for predicate, old in self.memory.items()
        }
        return Watch(self.condition, memory, move.ends_round())

    def is_met(self) -> Formula:
        """Whether the settled predicates make the condition true, however the round continues."""
        surely, _ = fold(
            self.condition,
            self._settled,
            lambda parts: (every(yes for yes, _ in parts), some(not_ for _, not_ in parts)),
            lambda parts: (some(yes for yes, _ in parts), every(not_ for _, not_ in parts)),
            lambda part: part[::-1],
        )
        return surely

    def _settled(self, predicate: Condition) -> tuple[Formula, Formula]:
        """Whether it is surely true, and surely false."""
        truth = self.memory[predicate][-1]
        if not events_of(predicate):
            return truth, no(truth)
        may_be_forgotten = predicate.arguments[0] == "last trick"
        return both(truth, self.is_over if may_be_forgotten else True), both(no(truth), self.is_over)


def _moved_on(predicate: Condition, reached: Sequence[Formula], move: ModelMove) -> list[Formula]:
    happens = {event: evaluate(event, move, every, some, no) for event in set(events_of(predicate))}
    steps = zip(events_of(predicate), reached, [True, *reached], strict=False)
    later = [either(had, both(had_previous, happens[event])) for event, had, had_previous in steps]
    if (scope := predicate.arguments[0]) == "round":
        return later
    goes_on = either(no(move.ends_trick()), move.ends_round())
    kept = [both(flag, goes_on) for flag in later]
    return [*kept[:-1], later[-1]] if scope == "trick" else kept
