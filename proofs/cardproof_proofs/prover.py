"""Runs every question whose answer is known. This module does not import Z3."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from threading import Event
from time import perf_counter

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.deadline import ask
from cardproof_proofs.questions import NamedQuestion
from cardproof_proofs.second_solver import Opinion, Query, second_opinion


@dataclass(frozen=True)
class Verdict:
    question: NamedQuestion
    answer: Answer | None  # None after a fault
    sentence: str
    seconds: float
    opinion: Opinion | None = None  # cvc5's, if it was asked

    @property
    def holds(self) -> bool:
        return bool(
            self.answer and self.answer.answer == self.question.expects and self.answer.evidence != "bounded"
        )


def prove_all(
    theorems: Sequence[NamedQuestion],
    rules_of: Callable[[str], object],
    seconds: float,
    jobs: int,
    with_cvc5: bool = False,
) -> Iterator[Verdict]:
    """Each theorem runs in its own process. The slowest start first, so that no core idles at the end."""
    stop = Event()

    def by_z3(question: NamedQuestion, texts: list[str], results: list[bool]) -> Verdict:
        started, on_query = perf_counter(), texts.append if with_cvc5 else None
        try:
            answer = ask(question, rules_of(question.game), seconds, on_query, stop, results.append)
        except ProofFault as fault:
            return Verdict(question, None, str(fault), perf_counter() - started)
        return Verdict(question, answer, answer.sentence, perf_counter() - started)

    def verdict(question: NamedQuestion) -> Verdict:
        started, texts, results = perf_counter(), list[str](), list[bool]()
        found = by_z3(question, texts, results)
        if not with_cvc5:
            return found
        if not found.holds:
            return replace(found, opinion=Opinion("not checked", "Z3 did not establish it."))
        opinion = second_opinion([Query(*pair) for pair in zip(texts, results, strict=True)], seconds, stop)
        return replace(found, opinion=opinion, seconds=perf_counter() - started)

    with ThreadPoolExecutor(jobs) as pool:
        try:
            started = {q.name: pool.submit(verdict, q) for q in sorted(theorems, key=lambda q: not q.is_slow)}
            yield from (started[question.name].result() for question in theorems)
        finally:
            stop.set()
            pool.shutdown(cancel_futures=True)
