"""Finds the fewest moves from a first lead that meet a condition, by iterative deepening."""

from time import perf_counter

from cardproof_proofs.answers import Answer
from cardproof_proofs.round_bounds import Bound
from cardproof_proofs.round_model import ModelMove, RoundInquiry
from cardproof_proofs.round_watch import Watch
from cardproof_proofs.solver import example, step_listeners

MOST_MOVES = 12  # Z3 stalls at about this many


def find_shortest(inquiry: RoundInquiry) -> Answer:
    """A "yes" has the first lead as its state, and the spec's moves as its witness. They are not checked."""
    started, model, bounds = perf_counter(), inquiry.model, list[Bound]()
    state, is_lead = model.first_lead()
    lead, watch, moves, facts = (
        state,
        Watch.first(inquiry.condition, model.predicates(state)),
        list[ModelMove](),
        [is_lead],
    )
    for count in range(MOST_MOVES + 1):
        goal = watch.is_met()
        if goal is not False and (found := example(*facts, goal, as_bits=model.as_bits)) is not None:
            found = model.plainest(found, lead, [*facts, goal])
            witness = {"moves": [move.read(found) for move in moves]}
            return Answer("yes", "witness", "", tuple(bounds), witness, model.read(found, lead))
        bounds.append(
            Bound(f"no round has settled it by move {count}", "z3", perf_counter() - started, count)
        )
        for listener in step_listeners:
            listener(bounds[-1])
        is_legal, move, state = model.advance(state, f"move {count}")
        watch, moves, facts = watch.after(move), [*moves, move], [*facts, is_legal]
    return Answer("unknown", "bounded", "", tuple(bounds))
