"""The answer to a question."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from cardproof_spec.cards import Card

Prover = Literal["z3", "spec", "search"]


@dataclass(frozen=True)
class Step:
    """One step of an argument, and the tool that established it."""

    claim: str
    by: Prover
    seconds: float


@dataclass(frozen=True)
class Sample:
    """One game from a witness whose claim is about all play. It illustrates the claim, and is no evidence."""

    moves: tuple[str, ...]
    remarks: Mapping[int, str]  # by move number, from 1
    marked: frozenset[Card]
    ending: str


@dataclass(frozen=True)
class Answer:
    answer: Literal["yes", "no", "unknown"]
    evidence: Literal["proof", "witness", "bounded"]
    sentence: str
    steps: tuple[Step, ...] = ()
    witness: Mapping[str, Any] | None = None  # for JSON; its "deal" and "moves" are also printed
    state: Any = None  # the witness as a state of the spec, for drawing
    marked: frozenset[Card] = field(default_factory=frozenset)  # the cards that matter in it
    details: tuple[str, ...] = ()  # further lines of evidence, to print
    sample: Sample | None = None  # from `state`, for drawing


class ProofFault(Exception):
    """A model contradicts itself or the spec. This is never an answer."""


class Undecided(Exception):
    """Z3 gave up."""
