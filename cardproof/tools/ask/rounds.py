"""Questions on a whole round. Z3 looks for the shortest example or a proof, the engine for a natural one."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import asdict
from threading import Event
from time import perf_counter

from cardproof.base.intervals import share
from cardproof.base.text import count, percent
from cardproof.core.parts import M, R, S
from cardproof.tools.ask.examples import RoundExample
from cardproof.tools.ask.frequencies import Frequency, frequency_of
from cardproof.tools.ask.vocabulary import RoundPredicates
from cardproof_proofs.answers import Answer, ProofFault, Step
from cardproof_proofs.conditions import Condition
from cardproof_proofs.deadline import ask
from cardproof_proofs.questions import Answerer, NamedQuestion
from cardproof_proofs.round_bounds import Bound
from cardproof_proofs.round_induction import rule_out
from cardproof_proofs.round_model import RoundInquiry
from cardproof_proofs.shortest_round import find_shortest
from cardproof_spec.interface import Spec

ENOUGH_HITS = 400  # they give the frequency to within a tenth


def answer_round(
    spec: Spec[R, S, M],
    predicates: RoundPredicates[R, S, M],
    rules: R,
    condition: Condition,
    seconds: float,
    on_query: Callable[[str], None] | None = None,
) -> Answer:
    predicates.compile()
    started, inquiry = perf_counter(), RoundInquiry(predicates.model(rules), condition)
    stop_proving, stop_seeking = Event(), Event()

    def put(answerer: Answerer, stop: Event, others: Event) -> Answer:
        """Each of the two gets its own process, since either may stall where the other is quick."""
        answer = ask(NamedQuestion(f"{spec.NAME}.own", "", answerer), inquiry, seconds, on_query, stop)
        if answer.answer != "unknown":
            others.set()
        return answer

    def is_enough(found: Frequency[R, S, M]) -> bool:
        if found.hits:
            stop_proving.set()
        share_of_time = 1 / 3 if stop_proving.is_set() else 9 / 10  # more, while there is no example
        is_late = perf_counter() - started > seconds * share_of_time
        return found.hits >= ENOUGH_HITS or is_late or stop_seeking.is_set()

    with ThreadPoolExecutor(2) as beside:
        try:
            proving = beside.submit(put, rule_out, stop_proving, stop_seeking)
            seeking = beside.submit(put, find_shortest, stop_seeking, stop_proving)
            found = frequency_of(spec, predicates, rules, condition, None, is_enough)
            claim = f"the engine played {count(found.played, 'round')}"
            sampled = Step(claim, "search", perf_counter() - started)
            # Once we have an example, a shorter one is not worth the whole time limit.
            wait([proving, seeking], max(0, started + seconds / 2 - perf_counter()) if found.hits else None)
        finally:
            stop_proving.set()
            stop_seeking.set()
    proof, sought = proving.result(), seeking.result()
    shortest = (
        RoundExample(spec, predicates, sought.state, sought.witness["moves"]) if sought.witness else None
    )
    bounds = [step for step in sought.steps if isinstance(step, Bound)]
    shown = _joined(condition, shortest, bounds, found, sampled)
    if proof.answer == "no" and shown.answer == "yes":
        raise ProofFault("the model rules out a round that the spec plays")
    return proof if proof.answer == "no" else shown


def _joined(
    condition: Condition,
    shortest: RoundExample[R, S, M] | None,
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
    if not (example := shortest or found.example):
        return Answer(
            "unknown", "bounded", f"There is no example, and no proof. {longer}. {often}", tuple(steps)
        )
    started, witness = perf_counter(), example.witness_of(condition)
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
    return Answer("yes", "witness", sentence, tuple(steps), witness, example.lead)
