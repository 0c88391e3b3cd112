"""The lock: every line holds a frozen card.

A rank is frozen if all its cards lie in the lines, and every two-card attack on it needs a frozen rank too.
"""

import z3

from cardproof_proofs.solver import Formula
from cardproof_proofs.tower_siege.model.layout import Choice, Layout
from cardproof_spec.tower_siege.rules import TwoCardAttack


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
    for _ in frozen:  # each pass unfreezes a rank, or no later pass will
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
