"""What attacks can and cannot do."""

from collections import deque
from dataclasses import replace

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import theorem
from cardproof_proofs.solver import Trail, example, holds, prove
from cardproof_proofs.tower_siege.model.deals import Deal
from cardproof_proofs.tower_siege.model.layout import Layout, Transition, exactly
from cardproof_proofs.tower_siege.witnesses import witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES
from cardproof_spec.tower_siege.attacks import removes
from cardproof_spec.tower_siege.rules import Rules, Strengthen, TwoCardAttack
from cardproof_spec.tower_siege.state import Assault, Attack, Move, PickLine, State


def beyond_two_cards(rules: Rules) -> list[int]:
    """The ranks of head that no two cards remove. For each other rank, the spec accepts Z3's two cards."""
    layout = Layout(rules, "any")
    paid, ranks = layout.choice("paid"), []
    for rank in layout.ranks:
        model = example(exactly(2, paid.values()), layout.two_remove(paid, rank))
        if model is None:
            ranks.append(rank)
        elif not removes(tuple(card for card in paid if holds(model, paid[card])), rank, rules):
            raise ProofFault(f"the spec refuses Z3's attack on rank {RANK_NAMES[rank]}")
    return ranks


@theorem("tower-siege.unremovable-heads")
def unremovable_heads(rules: Rules) -> Answer:
    """Are there heads that a two-card attack can never remove, and which?

    Under rules with no two-card attack, this answers for each kind of one.
    """
    kinds = (
        list(TwoCardAttack)[1:] if rules.two_card_attack is TwoCardAttack.NONE else [rules.two_card_attack]
    )
    trail, found = Trail(), {}
    for kind in kinds:
        with trail.step(f"for each rank, two cards remove it under {kind}, or none do"):
            found[str(kind)] = [RANK_NAMES[r] for r in beyond_two_cards(replace(rules, two_card_attack=kind))]
    parts = [f"under {kind}, {' and '.join(ranks) or 'none'}" for kind, ranks in found.items()]
    sentence = f"The heads that only a pair can remove are: {'; '.join(parts)}."
    return Answer(
        "yes" if any(found.values()) else "no", "proof", sentence, tuple(trail.steps), {"ranks": found}
    )


@theorem("tower-siege.shortest-win")
def shortest_win(rules: Rules) -> Answer:
    """Can the game be won in its first turn, and what is the shortest win?"""
    trail, step = Trail(), Transition(rules)
    before, after = step.before, step.after
    leaves = [
        z3.Or([z3.And(before.at[line][card], z3.Not(after.at[line][card])) for line in before.lines])
        for card in before.cards
    ]
    with trail.step(
        f"an attack takes one card from the lines and no other step any, so {rules.line_length} are needed"
    ):
        prove(step.by("attack"), z3.AtMost(*leaves, 1))
        prove(step.by(*(name for name in step.steps if name != "attack")), z3.Not(z3.Or(leaves)))

    # Seat 0 pairs all of line 0, and keeps a card for whichever of these becomes the guard.
    deal = Deal(rules, top_cards=2 if rules.strengthen is Strengthen.TURN_START_SHORTEST else 1)
    hand, line = deal.at["hand 0"], deal.slots["line 0"]
    guards = [*deal.top, *([deal.at["guard"]] if rules.guard == "standing" else [])]
    needs = [deal.alike(hand, slot) for slot in (*line, *guards)]
    needs += [
        z3.Not(deal.alike(slot, other)) for i, slot in enumerate(line) for other in (*line[:i], *guards)
    ]
    cards = deal.find(*needs)
    moves = cards and _first_turn_win(spec.start(cards, rules))
    if not cards or not moves:
        sentence = (
            f"It takes at least {rules.line_length} attacks and an assault, but no first-turn win was found."
        )
        return Answer("unknown", "bounded", sentence, tuple(trail.steps))
    with trail.step("seat 0 wins Z3's deal in its first turn, with no more attacks than that", "spec"):
        if sum(isinstance(move, Attack) for move in moves) != rules.line_length:
            raise ProofFault("the win has another number of attacks")
    sentence = f"The shortest win is {rules.line_length} attacks and an assault, all in seat 0's first turn."
    witness = witness_of(cards, rules, moves) | {"attacks": rules.line_length, "turns": 1}
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness, spec.start(cards, rules))


def _first_turn_win(start: State) -> list[Move] | None:
    waiting: deque[tuple[State, list[Move]]] = deque([(start, [])])
    while waiting:
        state, moves = waiting.popleft()
        if state.winner is not None:
            return moves
        for move in spec.legal_moves(state, 0) if len(moves) < start.rules.line_length + 2 else ():
            if isinstance(move, PickLine) or (isinstance(move, Attack | Assault) and move.line == 0):
                waiting.append((spec.apply(state, move), [*moves, move]))
    return None
