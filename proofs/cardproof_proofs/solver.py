"""Asking Z3 for an example or a proof."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from typing import Any

import z3

from cardproof_proofs.answers import Answer, ProofFault, Prover, Step, Undecided
from cardproof_proofs.smtlib import standard

Formula = Any  # Z3's Python terms carry no types

# A process that works on one question reports to its parent through these.
query_listeners: list[Callable[[str], None]] = []
verdict_listeners: list[Callable[[bool], None]] = []  # whether the last query has a model
step_listeners: list[Callable[[Step], None]] = []


def new_solver(as_bits: bool) -> Any:
    return z3.Then("simplify", "bit-blast", "sat").solver() if as_bits else z3.Solver()


def example(*facts: Formula, as_bits: bool = False) -> Any:
    """A Z3 model of the facts, or None if they have none.

    `as_bits` goes straight to the SAT solver, which is faster on sequences of moves but has no integers.
    """
    solver = new_solver(as_bits)
    solver.add(*facts)
    for listener in query_listeners:
        listener(standard(solver.to_smt2()))
    model = model_of(solver)
    for told in verdict_listeners:
        told(model is not None)
    return model


def model_of(solver: Any) -> Any:
    """Does not notify the listeners, so use it only for a search whose result `example` then confirms."""
    verdict = solver.check()
    if verdict == z3.unknown:
        raise Undecided(solver.reason_unknown())
    return solver.model() if verdict == z3.sat else None


def counterexample(premises: Formula, conclusion: Formula) -> Any:
    """A Z3 model of the premises in which the conclusion fails, or None if it follows from them."""
    if example(premises) is None:
        raise ProofFault("the premises contradict each other, so they would prove anything")
    return example(premises, z3.Not(conclusion))


def prove(premises: Formula, conclusion: Formula) -> None:
    if counterexample(premises, conclusion) is not None:
        raise ProofFault("Z3 found a counterexample")


def holds(model: Any, formula: Formula) -> bool:
    return bool(z3.is_true(model.eval(formula, model_completion=True)))


class Refuted(Exception):
    """Raised inside a step whose claim turns out false, so that it is not reported as shown."""


class Trail:
    """The steps of an argument, each timed."""

    def __init__(self) -> None:
        self.steps: list[Step] = []

    @contextmanager
    def step(self, claim: str, by: Prover = "z3") -> Iterator[None]:
        started = perf_counter()
        try:
            yield
        except ProofFault as fault:
            raise ProofFault(f"could not show that {claim}: {fault}") from None
        self.steps.append(Step(claim, by, perf_counter() - started))
        for listener in step_listeners:
            listener(self.steps[-1])

    def proved(self, sentence: str) -> Answer:
        return Answer("yes", "proof", sentence, tuple(self.steps))
