"""Finds an invariant by dropping each candidate that a start or a step can break (Houdini)."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import z3

from cardproof_proofs.answers import ProofFault
from cardproof_proofs.logic import both, every, no, some, value
from cardproof_proofs.solver import Formula, example, model_of, new_solver

Clause = tuple[tuple[int, bool], ...]  # holds if any of these facts, by index, has the paired truth value


@dataclass(frozen=True)
class System:
    """Each fact is stated three times: for a start, and before and after a step."""

    start: Formula
    steps: Sequence[Formula]
    at_start: Sequence[Formula]
    before: Sequence[Formula]
    after: Sequence[Formula]
    as_bits: bool = False  # no formula has an integer in it


def _all_hold(clauses: Iterable[Clause], facts: Sequence[Formula]) -> Formula:
    literals = {True: facts, False: [no(fact) for fact in facts]}
    return every(some(literals[truth][number] for number, truth in clause) for clause in clauses)


class _Sieve:
    """Many queries on one premise. They only choose the invariant, so they are not part of the proof."""

    def __init__(
        self, premise: Formula, given: Sequence[Formula], due: Sequence[Formula], as_bits: bool
    ) -> None:
        self.solver = new_solver(as_bits)
        self.given, self.due = ([z3.FreshBool() for _ in facts] for facts in (given, due))
        names = zip([*self.given, *self.due], [*given, *due], strict=True)
        self.solver.add(premise, *(name == fact for name, fact in names))

    def kept(self, clauses: list[Clause], needed: Clause) -> list[Clause]:
        """The clauses that follow from the premise and each other. It stops once `needed` is lost."""
        while needed in clauses:
            self.solver.push()
            self.solver.add(
                not self.given or _all_hold(clauses, self.given), no(_all_hold(clauses, self.due))
            )
            model = model_of(self.solver)
            self.solver.pop()
            if model is None:
                break
            truths = [value(model, fact) for fact in self.due]
            clauses = [clause for clause in clauses if any(truths[n] == truth for n, truth in clause)]
        return clauses


def is_invariant(system: System, claim: Clause, guesses: Iterable[Clause]) -> bool:
    """Does the claim always hold, by induction on itself and some of the guesses?

    This finds the largest set of guesses that holds, so a stronger start never loses a proof.
    """
    clauses = _Sieve(system.start, (), system.at_start, system.as_bits).kept([claim, *guesses], claim)
    sieves = [_Sieve(step, system.before, system.after, system.as_bits) for step in system.steps]
    unbroken = turn = 0
    while claim in clauses and unbroken < len(sieves):
        count, clauses = len(clauses), sieves[turn % len(sieves)].kept(clauses, claim)
        unbroken, turn = unbroken + 1 if len(clauses) == count else 1, turn + 1
    if claim in clauses:
        _confirm(system, clauses)
    return claim in clauses


def _confirm(system: System, clauses: Sequence[Clause]) -> None:
    """The proof itself, which is independent of how the invariant was found."""
    if any(
        example(premise, as_bits=system.as_bits) is None for premise in (system.start, some(system.steps))
    ):
        raise ProofFault("there is no start or no step, so anything would hold")
    held, lost = _all_hold(clauses, system.before), no(_all_hold(clauses, system.after))
    breaks = [both(system.start, no(_all_hold(clauses, system.at_start)))]
    breaks += [both(held, step, lost) for step in system.steps]
    if any(example(way, as_bits=system.as_bits) is not None for way in breaks):
        raise ProofFault("the invariant that was found does not hold")
