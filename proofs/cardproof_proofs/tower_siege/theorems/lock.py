"""A locked table stays locked."""

import z3

from cardproof_proofs.answers import Answer
from cardproof_proofs.questions import theorem
from cardproof_proofs.solver import Trail, example, prove
from cardproof_proofs.tower_siege.model.layout import Layout, Transition, exactly
from cardproof_proofs.tower_siege.model.lock import frozen_ranks, locked
from cardproof_spec.tower_siege.rules import Rules


def prove_lock(rules: Rules, trail: Trail) -> None:
    """By induction, a frozen card stays where it is, and so no line of a locked table is ever empty."""
    step = Transition(rules)
    before, after = step.before, step.after
    was, now = frozen_ranks(before), frozen_ranks(after)
    with trail.step(
        "no attack, draw, discard, new line card, guard or reshuffle moves or frees a frozen card"
    ):
        stays = [
            z3.Implies(
                was[card.rank],
                z3.And([before.at[line][card] == after.at[line][card] for line in before.lines]),
            )
            for card in before.cards
        ]
        prove(step.by(), z3.And(*stays, *(z3.Implies(was[rank], now[rank]) for rank in was)))
    with trail.step("a locked table has no empty line, so by induction no line ever opens"):
        prove(step.sound, z3.Implies(locked(before), z3.Not(before.has_open_line())))


def can_lock(rules: Rules, trail: Trail) -> bool:
    layout = Layout(rules, "any")
    in_play = z3.And(layout.each_card_in_one_place(), exactly(rules.hand_size, layout.at["hand 0"].values()))
    if example(in_play, locked(layout)) is not None:
        return True
    with trail.step("while a hand is full, no table is locked"):
        prove(in_play, z3.Not(locked(layout)))
    return False


@theorem("tower-siege.lock")
def lock_is_final(rules: Rules) -> Answer:
    """Once every line holds a card that cannot be removed, is the game lost for good?"""
    trail = Trail()
    prove_lock(rules, trail)
    sentence = "A card that nothing outside the lines can remove keeps its line shut for good."
    return Answer("yes", "proof", sentence, tuple(trail.steps))
