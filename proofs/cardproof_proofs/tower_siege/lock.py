"""The lock: every line holds a card whose rank has all four cards in the lines, where nothing can pair it."""

import z3

from cardproof_proofs.solving import Formula, Trail, prove
from cardproof_proofs.tower_siege.model import Layout, steps
from cardproof_spec.tower_siege import Rules


def buried_ranks(layout: Layout) -> dict[int, Formula]:
    return {
        rank: z3.And([layout.in_any(layout.lines, card) for card in cards])
        for rank, cards in layout.ranks.items()
    }


def locked(layout: Layout) -> Formula:
    buried = buried_ranks(layout)
    anchored = [
        z3.Or([z3.And(layout.at[line][c], buried[c.rank]) for c in layout.cards]) for line in layout.lines
    ]
    return z3.And(anchored)


def prove_lock(rules: Rules, trail: Trail) -> None:
    """By induction, no line of a locked layout is ever empty."""
    before, after = Layout(rules, "before"), Layout(rules, "after")
    sound = z3.And(before.each_card_in_one_place(), after.each_card_in_one_place())
    with trail.step("every attack, draw, new line card, guard and reshuffle leaves a locked table locked"):
        prove(z3.And(sound, locked(before), z3.Or(list(steps(before, after).values()))), locked(after))
    with trail.step("a locked table has no empty line, so by induction no line ever opens"):
        prove(z3.And(sound, locked(before)), z3.Not(before.has_open_line()))
