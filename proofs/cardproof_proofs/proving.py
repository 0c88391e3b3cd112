"""Putting every question that has a known answer. This module does not import Z3."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from threading import Event
from time import perf_counter

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.asking import ask
from cardproof_proofs.questions import NamedQuestion


@dataclass(frozen=True)
class Verdict:
    question: NamedQuestion
    answer: Answer | None  # None after a fault
    sentence: str
    seconds: float

    @property
    def holds(self) -> bool:
        return bool(
            self.answer and self.answer.answer == self.question.expects and self.answer.evidence != "bounded"
        )


def prove_all(
    theorems: Sequence[NamedQuestion], rules_of: Callable[[str], object], seconds: float, jobs: int
) -> Iterator[Verdict]:
    """Each works in its own process. The slowest start first, so that no core is left idle at the end."""
    stop = Event()

    def verdict(question: NamedQuestion) -> Verdict:
        started = perf_counter()
        try:
            answer = ask(question, rules_of(question.game), seconds, stop=stop)
        except ProofFault as fault:
            return Verdict(question, None, str(fault), perf_counter() - started)
        return Verdict(question, answer, answer.sentence, perf_counter() - started)

    with ThreadPoolExecutor(jobs) as pool:
        try:
            started = {q.name: pool.submit(verdict, q) for q in sorted(theorems, key=lambda q: not q.is_slow)}
            yield from (started[question.name].result() for question in theorems)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
