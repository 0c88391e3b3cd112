"""Can nobody ever attack?"""

from collections.abc import Mapping
from typing import TypeVar

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import theorem
from cardproof_proofs.solver import Formula, Trail, example, holds, prove
from cardproof_proofs.tower_siege.model.deals import Deal
from cardproof_proofs.tower_siege.model.layout import Layout, Transition, exactly
from cardproof_proofs.tower_siege.model.silence import lays_unprovoked, silent
from cardproof_proofs.tower_siege.witnesses import dead_game, random_states, witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.rules import Discarding, Rules

T = TypeVar("T")


def always_able(rules: Rules, trail: Trail) -> bool:
    """Can every full hand remove every head?"""
    layout = Layout(rules, "any")
    hand = layout.at["hand 0"]
    full, able = (
        exactly(rules.hand_size, hand.values()),
        z3.And([layout.can_remove(hand, r) for r in layout.ranks]),
    )
    if example(full, z3.Not(able)) is not None:
        return False
    with trail.step(f"any {rules.hand_size} cards can remove any head"):
        prove(full, able)
    return True


@theorem("tower-siege.dead-deal-nobody-plays")
def nobody_plays(rules: Rules) -> Answer:
    """Is there a dead deal in which nobody can ever attack?"""
    trail = Trail()
    if always_able(rules, trail):
        return Answer(
            "no", "proof", "Whatever is dealt, seat 0 can attack in its first turn.", tuple(trail.steps)
        )
    if rules.discard is not Discarding.NONE and lays_unprovoked(rules):
        sentence = (
            "With discards, any card outside the lines may be held or be laid, so no rank is plainly safe."
        )
        return Answer("unknown", "bounded", sentence)
    deal = Deal(rules)
    heights = [
        z3.Implies(slot[card], deal.height[card] == -depth)
        for line in deal.lines
        for depth, slot in enumerate(reversed(deal.slots[line]))
        for card in deal.cards
    ]
    # Symmetry makes Z3 very slow here, so fixed hands are drawn from as few ranks as can fill them.
    enough = -(-rules.players * rules.hand_size // 4)
    unheld = deal.cards[4 * enough :] if rules.discard is Discarding.NONE else ()
    safe = {rank: z3.Bool(f"safe {rank}") for rank in deal.ranks}
    invariant = silent(deal, safe, {hand: deal.at[hand] for hand in deal.hands})
    cards = deal.find(invariant, *heights, *(z3.Not(deal.in_any(deal.hands, card)) for card in unheld))
    if cards is None:
        sentence = (
            "No deal was found that keeps every head out of reach of every card that a hand could hold."
        )
        return Answer("unknown", "bounded", sentence + " One might be silent for another reason.")

    def fixed(flags: Mapping[T, Formula]) -> dict[T, Formula]:
        return {key: z3.BoolVal(holds(deal.model, flag)) for key, flag in flags.items()}

    step, hands = Transition(rules), {hand: fixed(deal.at[hand]) for hand in deal.hands}
    was, still = (silent(layout, fixed(safe), hands) for layout in (step.before, step.after))
    others = [name for name in step.steps if name != "attack" and (name != "lay" or lays_unprovoked(rules))]
    with trail.step("while only safe cards can be heads, no attack is possible and no line is open"):
        prove(
            z3.And(step.sound, was),
            z3.Not(z3.Or(step.steps["attack"], step.before.has_open_line())),
        )
    with trail.step("every other step keeps it so, and so by induction nobody ever attacks"):
        prove(z3.And(step.by(*others), was), still)
    start = spec.start(cards, rules)
    with trail.step("nobody can attack in 10 random games from Z3's deal", "spec"):
        if any(any(attacks(state, seat)) for state in random_states(start, 10) for seat in spec.seats(state)):
            raise ProofFault("the spec found an attack")
    sentence = "No card that can ever be a head can be removed by any hand that a player can ever hold."
    witness = witness_of(cards, rules)
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness, start, sample=dead_game(start))
