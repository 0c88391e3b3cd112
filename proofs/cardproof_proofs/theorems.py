"""Putting every question that has a known answer. This module does not import Z3."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Event
from time import perf_counter

from cardproof_proofs.answers import Answer, ProofFault, Question
from cardproof_proofs.questions import QUESTIONS, ask

# Theorems among the questions that other catalogues list with no `expects`.
ALSO_YES = (
    *(
        f"tower-siege.{name}"
        for name in ("dead-deal", "lock", "one-each", "unremovable-heads", "shortest-win")
    ),
    *(
        f"teech.{name}"
        for name in ("covering-order", "two-readings", "uncoverable", "fewest-plays", "unbeatable-hand")
    ),
)
_SLOWEST = ("tichu.kernel.wishes",)

THEOREMS = {
    name: replace(question, expects=question.expects or "yes")
    for name, question in QUESTIONS.items()
    if question.expects or name in ALSO_YES
}


@dataclass(frozen=True)
class Verdict:
    question: Question
    answer: Answer | None  # None after a fault
    sentence: str
    seconds: float

    @property
    def holds(self) -> bool:
        return bool(
            self.answer and self.answer.answer == self.question.expects and self.answer.evidence != "bounded"
        )


def prove_all(
    theorems: Sequence[Question], rules_of: Callable[[str], object], seconds: float, jobs: int
) -> Iterator[Verdict]:
    """Each works in its own process. The slowest start first, so that no core is left idle at the end."""
    stop = Event()

    def verdict(question: Question) -> Verdict:
        started = perf_counter()
        try:
            answer = ask(question, rules_of(question.game), seconds, stop=stop)
        except ProofFault as fault:
            return Verdict(question, None, str(fault), perf_counter() - started)
        return Verdict(question, answer, answer.sentence, perf_counter() - started)

    with ThreadPoolExecutor(jobs) as pool:
        try:
            started = {
                q.name: pool.submit(verdict, q)
                for q in sorted(theorems, key=lambda q: q.name not in _SLOWEST)
            }
            yield from (started[question.name].result() for question in theorems)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
