"""The order of work in a proof: cheap invariants first, and a wider shape when the states may not fit."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import combinations

from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.events import Claim
from cardproof.symbolic.induction import FOLLOWS, Induction
from cardproof.symbolic.invariants import CaseSplit, control_names
from cardproof.symbolic.model import GameModel
from cardproof.symbolic.vectors import fields_in

_FEW_CASES, _MOST_CASES = 50, 500  # combinations of control flags in the sampled games
_WELL_SAMPLED = 10  # examples of each
_MOST_ATTEMPTS = 6


def _forms_of_invariant(proof: Induction) -> Iterator[list[CaseSplit]]:
    layout = proof.model.layout
    names, lengths = control_names(layout), len(layout.lengths)
    amounts, bits = lengths + len(layout.counters), range(len(names))
    groups = [[names.index(name) for name in group] for group in layout.controls]
    turn = next((group for group in groups if next(fields_in(names[group[0]]), None) == "turn"), [])
    seen = Counter(point.bits for point in proof.examples if point)
    are_few = len(seen) <= _MOST_CASES
    is_complete = (
        0 < len(seen) <= _FEW_CASES and min(seen.values()) >= _WELL_SAMPLED and not proof.model.is_widened
    )
    by_case = [bits] if are_few else [[*turn, *group] for group in groups if group is not turn]
    lengths_by_case = [CaseSplit(each, lengths, lengths, lengths) for each in by_case]

    def usual(group: list[int]) -> int:
        return max(group, key=lambda bit: sum(count for case, count in seen.items() if case[bit] == TRUE))

    if is_complete:
        yield lengths_by_case
    yield [CaseSplit((), amounts, lengths), *(CaseSplit([bit]) for bit in bits)]
    if groups and not is_complete:
        yield [CaseSplit(pair) for pair in combinations(map(usual, groups), 2)]
        yield lengths_by_case
    everything = amounts + len(layout.small_numbers)
    if amounts > lengths or (everything > lengths and not are_few):
        yield [
            CaseSplit((), everything, everything),
            CaseSplit(bits if are_few else turn, amounts, amounts, lengths),
        ]


def established(
    model: GameModel, claims: Mapping[str, Claim], deadline: float
) -> Iterator[tuple[Induction, bool]]:
    """Yields the induction after each stage, and whether that was the last."""
    lemmas, trusts_cards = [name for name, claim in claims.items() if claim.is_lemma], True
    for _ in range(_MOST_ATTEMPTS):
        model.provide_for([claim.event for claim in claims.values()])
        proof = Induction(model, claims, trusts_cards, deadline)
        proof.compare_with_real_games()
        misfits, has_cases = list[Stop](), not model.layout.controls
        for parts in filter(proof.strengthen, _forms_of_invariant(proof)):
            has_cases |= any(part.bits and part.size for part in parts)
            proof.prove_conservation()
            proof.prove_directly()
            yield proof, False
            if misfits := proof.misfits(only_likely=True):
                break
            # A second step doubles the formula, so most claims wait for an invariant that is likely to do.
            proof.prove_by_a_step(list(proof.claims) if has_cases and FOLLOWS in proof.proved else lemmas)
            yield proof, False
        if misfits := misfits or proof.misfits(only_likely=False):
            model.widen(misfits)
            continue
        proof.prove_by_a_step(list(proof.claims))
        proof.prove_conservation()
        is_last = FOLLOWS not in proof.proved or proof.holds(FOLLOWS)
        yield proof, is_last
        if is_last:
            return
        trusts_cards = False
