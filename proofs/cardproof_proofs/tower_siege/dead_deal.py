"""Is there a deal that nobody can win?"""

from collections import Counter
from random import Random

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.solving import Trail, example
from cardproof_proofs.tower_siege.lock import buried_ranks, locked, prove_lock
from cardproof_proofs.tower_siege.model import Layout
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES, Card, Cards, names
from cardproof_spec.tower_siege.state import State

REPLAYS, REPLAY_LENGTH = 25, 200


def dead_deal(rules: spec.Rules) -> Answer:
    trail = Trail()
    with trail.step("this deal starts locked: each line holds a card whose whole rank lies in the lines"):
        deal = locked_deal(rules)
    if deal is None:
        sentence = "No deal starts locked under these rules; whether one is dead for another reason is open."
        return Answer("unknown", "bounded", sentence)
    prove_lock(rules, trail)
    state = spec.start(deal, rules)
    with trail.step(f"the deal is locked on the spec too, and stays so in {REPLAYS} random games", "spec"):
        replay(state)
    ranks = sorted({card.rank for card in buried_cards(state)})
    sentence = (
        f"All four cards of rank {' and '.join(RANK_NAMES[rank] for rank in ranks)} lie in the lines, and "
        "each line has one. No hand can ever pair them, so no line opens and nobody can assault."
    )
    witness = {"deal": names(deal), "position": spec.write_state(state)}
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness, state, buried_cards(state))


def locked_deal(rules: spec.Rules) -> list[Card] | None:
    """A deal that starts locked, by as few ranks as will do."""
    layout = Layout(rules, "deal")
    facts = [layout.freshly_dealt(), locked(layout)]
    for count in range(1, min(rules.lines, rules.lines * rules.line_length // 4) + 1):
        model = example(*facts, z3.AtMost(*buried_ranks(layout).values(), count))
        if model is not None:
            return [card for cards in layout.read(model).values() for card in cards]
    return None


def buried_cards(state: State) -> Cards:
    in_lines = [card for line in state.lines for card in line]
    copies = Counter(card.rank for card in in_lines)
    return frozenset(card for card in in_lines if copies[card.rank] == 4)


def replay(start: State) -> None:
    """A guard against a model that is not the game. The proof itself covers play of any length."""
    rng = Random(0)
    for _ in range(REPLAYS):
        state = start
        for _ in range(REPLAY_LENGTH):
            if any(buried_cards(state).isdisjoint(line) for line in state.lines):
                raise ProofFault(f"the spec reached an unlocked table:\n{spec.write_state(state)}")
            if spec.outcome(state):
                break
            if cards := spec.to_shuffle(state):
                state = spec.apply(state, spec.shuffled(rng.sample(cards, len(cards))))
            else:
                state = spec.apply(state, rng.choice(spec.legal_moves(state, state.turn)))
