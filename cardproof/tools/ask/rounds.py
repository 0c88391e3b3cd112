"""A question on a whole round. Z3 seeks the shortest example or a proof, and the engine a natural example."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import asdict
from threading import Event
from time import perf_counter

from cardproof.base.intervals import share
from cardproof.base.wording import count, percent
from cardproof.core.parts import M, R, S
from cardproof.tools.ask.frequencies import Frequency, frequency_of
from cardproof.tools.ask.stories import Story
from cardproof.tools.ask.vocabulary import RoundWords
from cardproof_proofs.answers import Answer, ProofFault, Step
from cardproof_proofs.asking import ask
from cardproof_proofs.conditions import Condition
from cardproof_proofs.questions import NamedQuestion
from cardproof_proofs.rounds.bounds import Bound
from cardproof_proofs.rounds.settling import RoundInquiry, settle
from cardproof_spec.interface import Spec

ENOUGH_HITS = 400  # they give the frequency to within a tenth
_FIRST_LOOK = 2_000  # rounds; one hit among them spares Z3 the search for a proof


def answer_round(
    spec: Spec[R, S, M],
    words: RoundWords[R, S, M],
    rules: R,
    condition: Condition,
    seconds: float,
    on_query: Callable[[str], None] | None = None,
) -> Answer:
    words.recorder()  # compiling is not counted
    started, stop = perf_counter(), Event()
    glance = frequency_of(spec, words, rules, condition, None, lambda found: found.played >= _FIRST_LOOK)
    inquiry = RoundInquiry(words.model(rules), condition, glance.hits > 0)

    def is_enough(found: Frequency[R, S, M]) -> bool:
        return found.hits >= ENOUGH_HITS or perf_counter() - started > seconds / 3 or _is_no(by_z3)

    with ThreadPoolExecutor(1) as beside:
        try:
            question = NamedQuestion(f"{spec.NAME}.own", "", settle)
            by_z3 = beside.submit(ask, question, inquiry, seconds, on_query, stop)
            found = frequency_of(spec, words, rules, condition, None, is_enough)
            sampled = Step(
                f"the engine played {count(found.played, 'round')}", "search", perf_counter() - started
            )
            # With one example in hand, a shorter one is not worth the whole time.
            wait([by_z3], max(0, started + seconds / 2 - perf_counter()) if found.hits else None)
        finally:
            stop.set()
    solved = by_z3.result()
    if solved.answer == "no":
        if found.example:
            found.example.witness_of(condition)
            raise ProofFault("the model rules out a round that the spec plays")
        return solved
    shortest = Story(spec, words, solved.state, solved.witness["moves"]) if solved.witness else None
    return _joined(
        condition, shortest, [step for step in solved.steps if isinstance(step, Bound)], found, sampled
    )


def _is_no(by_z3: Future[Answer]) -> bool:
    return by_z3.done() and (by_z3.exception() is not None or by_z3.result().answer == "no")


def _joined(
    condition: Condition,
    shortest: Story[R, S, M] | None,
    bounds: Sequence[Bound],
    found: Frequency[R, S, M],
    sampled: Step,
) -> Answer:
    steps = [*(Step(bound.claim, bound.by, bound.seconds) for bound in bounds[-1:]), sampled]
    estimate, rounds = share(found.hits, found.played), f"{found.played:,} random rounds{found.manner}"
    often = f"It happened in {f'{found.hits:,}' if found.hits else 'none'} of {rounds}"
    often += (
        f": {percent(estimate.value)} ({percent(estimate.low)} to {percent(estimate.high)})."
        if found.hits
        else "."
    )
    longer = f"It takes more than {count(bounds[-1].moves, 'move')}" if bounds else "Z3 reached no bound"
    if not (story := shortest or found.example):
        return Answer(
            "unknown", "bounded", f"There is no example, and no proof. {longer}. {often}", tuple(steps)
        )
    started, witness = perf_counter(), story.witness_of(condition)
    witness["frequency"] = {"hits": found.hits, "rounds": found.played, **asdict(estimate)}
    if shortest:
        witness["natural"] = found.example and found.example.witness_of(condition)
        sentence = (
            f"The shortest example takes {count(len(shortest.moves), 'move')} from the first lead. {often}"
        )
    else:
        sentence = f"Here is such a round, though perhaps not the shortest. {often}"
    steps.append(
        Step(
            "the spec plays each example from its deal to the score, and agrees",
            "spec",
            perf_counter() - started,
        )
    )
    return Answer("yes", "witness", sentence, tuple(steps), witness, story.lead)
