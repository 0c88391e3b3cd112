"""A proof that no round meets a condition, by induction on its moves."""

from contextlib import suppress
from itertools import product

from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Condition, all_predicates_of, evaluate
from cardproof_proofs.induction import Clause, System, is_invariant
from cardproof_proofs.logic import both
from cardproof_proofs.round_model import RoundInquiry
from cardproof_proofs.round_watch import Watch
from cardproof_proofs.solver import Formula, Refuted, Trail


def rule_out(inquiry: RoundInquiry) -> Answer:
    trail = Trail()
    with suppress(Refuted):
        with trail.step("an invariant of every first lead, which no move breaks, rules it out"):
            if not _is_impossible(inquiry):
                raise Refuted
        return Answer("no", "proof", "It happens in no round.", tuple(trail.steps))
    return Answer("unknown", "bounded", "")


def _is_impossible(inquiry: RoundInquiry) -> bool:
    """The candidate invariants relate each flag of the watch to another flag, or to a fact of the state."""
    model, condition = inquiry.model, inquiry.condition
    (lead, is_lead), (state, is_sound) = model.first_lead(), model.any_moment()
    first = Watch.first(condition, model.predicates(lead))
    watch, (is_legal, move, later) = first.unknown(), model.advance(state, "move")
    named = [
        predicate for predicate in dict.fromkeys(all_predicates_of(condition)) if _is_on_a_state(predicate)
    ]

    def facts(watch: Watch, state: object) -> list[Formula]:
        predicates = model.predicates(state)
        return [
            watch.is_met(),
            *watch.flags,
            *(evaluate(predicate, predicates) for predicate in named),
            *model.facts(state),
        ]

    sides = facts(first, lead), facts(watch, state), facts(watch.after(move), later)
    literals = list(product(range(1, len(sides[0])), (True, False)))
    guesses: list[Clause] = [(literal,) for literal in literals]
    guesses += [
        (one, other)
        for one, other in product(literals[: 2 * len(first.flags)], literals)
        if one[0] < other[0]
    ]
    return is_invariant(
        System(is_lead, [both(is_sound, is_legal)], *sides, as_bits=model.as_bits), ((0, False),), guesses
    )


def _is_on_a_state(predicate: Condition) -> bool:
    return predicate.subject != "move" and predicate.name != "occurs"
