"""Ruling out a goal by induction, with every invariant that is known to matter in Tower Siege."""

from collections.abc import Iterator

from cardproof_proofs.conditions import Condition, predicates_of
from cardproof_proofs.induction import System, is_invariant
from cardproof_proofs.logic import UnaryCount, both, every, implies, no, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tower_siege.model.layout import steps
from cardproof_proofs.tower_siege.predicates import InModel


def never_follows(first: InModel, start: Condition, goal: Condition) -> bool:
    before, after = InModel(first.rules, "before"), InModel(first.rules, "after")
    named = [goal, start, *dict.fromkeys(predicates_of(start & goal))]
    dealt, held, kept = ([*map(layout.meets, named), *_known(layout)] for layout in (first, before, after))
    moves = [both(before.is_sound(), after.is_sound(), step) for step in steps(before, after).values()]
    guesses = [((number, truth),) for number in range(1, len(named)) for truth in (True, False)]
    guesses += [((number, True),) for number in range(len(named), len(dealt))]
    return is_invariant(
        System(both(first.is_dealt(), first.meets(start)), moves, dealt, held, kept), ((0, False),), guesses
    )


def _known(layout: InModel) -> Iterator[Formula]:
    """The lock, whole and in its parts, and silence."""
    yield layout.locked()
    yield from map(layout.line_is_shut, range(len(layout.lines)))
    yield from layout.frozen.values()
    for rank, frozen in layout.frozen.items():
        for line in layout.lines:
            copies = UnaryCount.of((layout.at[line][card] for card in layout.ranks[rank]), 5)
            yield from (both(frozen, copies.at_least(count)) for count in (1, 2, 3, 4))
            yield both(frozen, copies.at_most(0))
    yield _is_silent(layout)


def _is_silent(layout: InModel) -> Formula:
    """Hands are full, and can remove no head, nor any card that is still to be laid."""
    safe = {
        rank: no(some(layout.can_remove(layout.at[h], rank) for h in layout.hands)) for rank in layout.ranks
    }
    exposed = [*layout.heads, *(layout.at[place] for place in ("pile", "discards", "guard"))]
    return both(
        no(some(map(layout.has_room, layout.hands))),
        no(layout.has_open_line()),
        every(implies(place[card], safe[card.rank]) for place in exposed for card in layout.cards),
    )
