"""The lock: every line holds a frozen card.

A rank is frozen if all its cards lie in the lines, and every two-card attack on it needs a frozen rank too.
"""

import z3

from cardproof_proofs.answers import Answer
from cardproof_proofs.solving import Formula, Trail, example, prove
from cardproof_proofs.tower_siege.model import Choice, Layout, Transition, exactly
from cardproof_spec.tower_siege.rules import Rules, TwoCardAttack


def buried_ranks(layout: Layout, also: Choice | None = None) -> dict[int, Formula]:
    """For each rank, whether all its cards lie in the lines, or are among `also`."""
    inside = {
        card: z3.Or(layout.in_any(layout.lines, card), also[card] if also else False) for card in layout.cards
    }
    return {rank: z3.And([inside[card] for card in cards]) for rank, cards in layout.ranks.items()}


def frozen_ranks(layout: Layout, also: Choice | None = None) -> dict[int, Formula]:
    frozen = buried_ranks(layout, also)
    if layout.rules.two_card_attack is TwoCardAttack.NONE:
        return frozen
    last = {rank: z3.Bool(f"frozen in the last pass {rank}") for rank in frozen}
    free = {card: z3.Not(last[card.rank]) for card in layout.cards}
    stays = {rank: z3.simplify(z3.And(last[rank], z3.Not(layout.two_remove(free, rank)))) for rank in last}
    for _ in frozen:  # each pass thaws a rank, or no later one will
        frozen = {
            rank: z3.substitute(stays[rank], *zip(last.values(), frozen.values(), strict=True))
            for rank in last
        }
    return frozen


def locked(layout: Layout, also: Choice | None = None) -> Formula:
    frozen = frozen_ranks(layout, also)
    return z3.And(
        [z3.Or([z3.And(layout.at[line][c], frozen[c.rank]) for c in layout.cards]) for line in layout.lines]
    )


def prove_lock(rules: Rules, trail: Trail) -> None:
    """By induction, a frozen card stays where it is, and so no line of a locked table is ever empty."""
    step = Transition(rules)
    before, after = step.before, step.after
    was, now = frozen_ranks(before), frozen_ranks(after)
    with trail.step(
        "no attack, draw, discard, new line card, guard or reshuffle moves or thaws a frozen card"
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


def lock_is_final(rules: Rules) -> Answer:
    trail = Trail()
    prove_lock(rules, trail)
    sentence = "A card that nothing outside the lines can remove keeps its line shut for good."
    return Answer("yes", "proof", sentence, tuple(trail.steps))
