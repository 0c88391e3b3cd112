"""Proves claims about kernels, or shows the inputs that break them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING, Any

import z3

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import both, value
from cardproof_proofs.solver import Formula, Refuted, Trail, counterexample

if TYPE_CHECKING:  # it loads Numba, which a catalogue must not
    from cardproof_proofs.kernels.symbolic import Run


@dataclass(frozen=True)
class Outline:
    """What an earlier claim derived from the premises: a formula, and terms that equal shorter ones."""

    facts: Formula
    equal: Sequence[tuple[Formula, Formula]]


@dataclass(frozen=True)
class Claim:
    text: str
    run: "Run"
    premises: Formula
    conclusion: Formula
    describe: Callable[[Any], Mapping[str, str]]  # a counterexample, with the spec's answer to it
    outline: Outline | None = None


def settle(claims: Iterable[Claim], sentence: str) -> Answer:
    """Proves each claim, and that no kernel has undefined behaviour on the way.

    Consecutive claims with the same text are the cases of one step.
    """
    trail = Trail()
    for text, cases in groupby(claims, lambda claim: claim.text):
        try:
            with trail.step(text):
                for claim in cases:
                    if (model := _counterexample(claim)) is not None:
                        raise Refuted
        except Refuted:
            return _refutation(claim, model)
    return Answer("yes", "proof", sentence, tuple(trail.steps))


def _counterexample(claim: Claim) -> Any:
    """An outline is far quicker to prove from, but a counterexample must meet the real premises."""
    conclusion = both(claim.run.is_defined, claim.conclusion)
    if outline := claim.outline:
        premises = z3.substitute(outline.facts, *outline.equal)
        if counterexample(premises, z3.substitute(z3.And(conclusion), *outline.equal)) is None:
            return None
    return counterexample(claim.premises, conclusion)


def _refutation(claim: Claim, model: Any) -> Answer:
    faults = [fault for fault, avoided in claim.run.demands.items() if not value(model, avoided)]
    sentence = f"On these cards, {faults[0]}." if faults else f"These cards refute that {claim.text}."
    witness = claim.describe(model)
    details = tuple(f"{name}: {text}" for name, text in witness.items())
    return Answer("no", "witness", sentence, witness=witness, details=details)


def verdicts(ruled: object, found: object) -> dict[str, str]:
    return {"spec": str(ruled), "kernel": str(found)}
