"""Can nobody ever attack?

The invariant: some ranks are safe from every hand there can be, and only safe cards can ever be heads.
"""

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.solving import Formula, Trail, example, prove
from cardproof_proofs.tower_siege.deals import Deal
from cardproof_proofs.tower_siege.model import Layout, Transition, exactly
from cardproof_proofs.tower_siege.witnesses import random_states, witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.rules import Discarding, Rules, Strengthen


def _lays_unprovoked(rules: Rules) -> bool:
    """Otherwise a card is laid only after an attack or an assault, and silence allows neither."""
    return rules.strengthen is not Strengthen.ROUND_IF_ATTACKED


def silent(layout: Layout) -> Formula:
    """`safe` and `level` are the same in every layout. A line's cards from its level up are all safe."""
    rules, cards = layout.rules, layout.cards
    safe = {rank: z3.Bool(f"safe {rank}") for rank in layout.ranks}
    facts = []
    for line in layout.lines:
        level, here = z3.Int(f"level {line}"), layout.at[line]
        facts.append(z3.Or([z3.And(here[card], layout.height[card] == level) for card in cards]))
        facts += [z3.Implies(z3.And(here[c], layout.height[c] >= level), safe[c.rank]) for c in cards]
    loose = {card: z3.Not(layout.in_any(layout.lines, card)) for card in cards}
    if rules.discard is Discarding.NONE:  # full hands never change
        facts += [z3.Not(layout.has_room(hand)) for hand in layout.hands]
        hands = [layout.at[hand] for hand in layout.hands]
        loose = {card: z3.And(loose[card], z3.Not(layout.in_any(layout.hands, card))) for card in cards}
    else:
        hands = [loose]
    if _lays_unprovoked(rules):
        facts += [z3.Implies(loose[card], safe[card.rank]) for card in cards]
    facts += [
        z3.Implies(safe[rank], z3.Not(layout.can_remove(hand, rank))) for hand in hands for rank in safe
    ]
    return z3.And(facts)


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


def nobody_plays(rules: Rules) -> Answer:
    trail = Trail()
    if always_able(rules, trail):
        return Answer(
            "no", "proof", "Whatever is dealt, seat 0 can attack in its first turn.", tuple(trail.steps)
        )
    deal = Deal(rules)
    heights = [
        z3.Implies(slot[card], deal.height[card] == level)
        for line in deal.lines
        for level, slot in enumerate(deal.slots[line])
        for card in deal.cards
    ]
    # Left to itself Z3 drowns in symmetry, so full hands are drawn from as few ranks as can fill them.
    enough = -(-rules.players * rules.hand_size // 4)
    unheld = [card for card in deal.cards[4 * enough :] if rules.discard is Discarding.NONE]
    cards = deal.find(silent(deal), *heights, *(z3.Not(deal.in_any(deal.hands, card)) for card in unheld))
    if cards is None:
        sentence = (
            "No deal was found that keeps every head out of reach of every card that a hand could hold."
        )
        return Answer("unknown", "bounded", sentence + " One might be silent for another reason.")

    step = Transition(rules)
    others = [name for name in step.steps if name != "attack" and (name != "lay" or _lays_unprovoked(rules))]
    with trail.step("while only safe cards can be heads, no attack is possible and no line is open"):
        prove(
            z3.And(step.sound, silent(step.before)),
            z3.Not(z3.Or(step.steps["attack"], step.before.has_open_line())),
        )
    with trail.step("every other step keeps it so, and so by induction nobody ever attacks"):
        prove(z3.And(step.by(*others), silent(step.before)), silent(step.after))
    start = spec.start(cards, rules)
    with trail.step("nobody can attack in 10 random games from Z3's deal", "spec"):
        if any(any(attacks(state, seat)) for state in random_states(start, 10) for seat in spec.seats(state)):
            raise ProofFault("the spec found an attack")
    sentence = "No card that can ever be a head can be removed by any hand that a player can ever hold."
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness_of(cards, rules), start)
