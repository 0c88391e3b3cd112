"""Z3's part of a question on a round: the fewest moves that meet a condition, or a proof that none do."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice, product
from time import perf_counter
from typing import Any

from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Condition, all_words_of, evaluate
from cardproof_proofs.induction import Clause, System, is_invariant
from cardproof_proofs.logic import both
from cardproof_proofs.rounds.bounds import Bound
from cardproof_proofs.rounds.model import ModelMove, RoundModel
from cardproof_proofs.rounds.watching import Watch
from cardproof_proofs.solving import Formula, Refuted, Trail, example, step_listeners

MOST_MOVES = 12  # Z3 stalls at about this many
QUICK_TRIES = 3  # these cost less than induction, so they come before it


@dataclass(frozen=True)
class RoundInquiry:
    model: RoundModel[Any]
    condition: Condition
    is_known_possible: bool


def settle(inquiry: RoundInquiry) -> Answer:
    """A "yes" has the first lead as its state, and the spec's moves as its witness. They are not checked."""
    trail, bounds = Trail(), list[Bound]()
    tries = _tries(inquiry.model, inquiry.condition, bounds)
    found = next(filter(None, islice(tries, QUICK_TRIES)), None)
    if not found and not inquiry.is_known_possible:
        claim = "no round starts so, and no move makes it so: by induction on the moves, no round does"
        with suppress(Refuted), trail.step(claim):
            if not is_impossible(inquiry.model, inquiry.condition):
                raise Refuted
        if trail.steps:
            return Answer("no", "proof", "It happens in no round.", tuple(trail.steps))
    found = found or next(filter(None, tries), None) or Answer("unknown", "bounded", "")
    return replace(found, steps=tuple(bounds))


def _tries(model: RoundModel[Any], condition: Condition, bounds: list[Bound]) -> Iterator[Answer | None]:
    """One move more each time. Each failure adds a bound, and tells the listeners of it."""
    started, (lead, is_lead) = perf_counter(), model.first_lead()
    state, watch, moves, facts = lead, Watch.first(condition, model.words(lead)), list[ModelMove](), [is_lead]
    for count in range(MOST_MOVES + 1):
        goal = watch.is_met()
        if goal is not False and (found := example(*facts, goal, as_bits=True)) is not None:
            found = model.plainest(found, lead, [*facts, goal])
            witness = {"moves": [move.read(found) for move in moves]}
            yield Answer("yes", "witness", "", (), witness, model.read(found, lead))
            return
        bounds.append(
            Bound(f"no round has settled it by move {count}", "z3", perf_counter() - started, count)
        )
        for listener in step_listeners:
            listener(bounds[-1])
        yield None
        is_legal, move, state = model.advance(state, f"move {count}")
        watch, moves, facts = watch.after(move), [*moves, move], [*facts, is_legal]


def is_impossible(model: RoundModel[Any], condition: Condition) -> bool:
    """The guesses tie each flag of the watch to another, or to a fact of the state."""
    (lead, is_lead), (state, is_sound) = model.first_lead(), model.any_moment()
    first = Watch.first(condition, model.words(lead))
    watch, (is_legal, move, later) = first.unknown(), model.advance(state, "move")
    named = [word for word in dict.fromkeys(all_words_of(condition)) if _is_on_a_state(word)]

    def facts(watch: Watch, state: object) -> list[Formula]:
        words = model.words(state)
        return [watch.is_met(), *watch.flags, *(evaluate(word, words) for word in named), *model.facts(state)]

    sides = facts(first, lead), facts(watch, state), facts(watch.after(move), later)
    literals = list(product(range(1, len(sides[0])), (True, False)))
    guesses: list[Clause] = [(literal,) for literal in literals]
    guesses += [
        (one, other)
        for one, other in product(literals[: 2 * len(first.flags)], literals)
        if one[0] < other[0]
    ]
    return is_invariant(
        System(is_lead, [both(is_sound, is_legal)], *sides, as_bits=True), ((0, False),), guesses
    )


def _is_on_a_state(word: Condition) -> bool:
    return word.subject != "move" and word.word != "occurs"
