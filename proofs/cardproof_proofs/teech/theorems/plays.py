"""Questions on plays by themselves, made from any part of the deck."""

from dataclasses import replace

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import theorem
from cardproof_proofs.solver import Trail, example, prove
from cardproof_proofs.teech.model import Play, in_one_deck
from cardproof_spec.cards import names
from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import JOKER, Pile
from cardproof_spec.teech.combinations import readings


@theorem("teech.covering-order")
def covering_order(rules: Rules) -> Answer:
    """Is covering a strict partial order?"""
    trail = Trail()
    low, middle, high = (Play(name, rules) for name in ("low", "middle", "high"))
    legal = z3.And(*(z3.And(play.is_legal, in_one_deck(play.cards)) for play in (low, middle, high)))
    with trail.step("no play covers itself"):
        prove(legal, z3.Not(low.covers(low)))
    with trail.step("no two plays cover each other"):
        prove(z3.And(legal, high.covers(low)), z3.Not(low.covers(high)))
    with trail.step("what covers a play covers all that it covers"):
        prove(z3.And(legal, high.covers(middle), middle.covers(low)), high.covers(low))
    return Answer("yes", "proof", "Covering is irreflexive, asymmetric and transitive.", tuple(trail.steps))


def groups_with_two_readings(rules: Rules, trail: Trail, under: str) -> list[Pile]:
    one = Play("one", rules)
    other = Play("other", rules, one.cards)
    facts = [in_one_deck(one.cards), one.is_legal, other.is_legal]
    facts.append(z3.Or(one.kind != other.kind, one.rank != other.rank))
    found = {}
    with trail.step(f"{under}, no group has two readings but those named"):
        while (model := example(*facts)) is not None:
            cards = one.cards.read(model)
            found[cards] = {one.read(model), other.read(model)}
            facts.append(z3.Not(one.cards.equals(cards)))
    with trail.step("each of those has just these two readings on the spec", "spec"):
        for cards, plays in found.items():
            if set(readings(cards, rules)) != plays:
                raise ProofFault(f"the spec reads {names(cards)} otherwise")
    return sorted(found, key=lambda cards: (len(cards), cards))


@theorem("teech.two-readings")
def two_readings(rules: Rules) -> Answer:
    """Is A 2 X the only group of cards that can be played in two ways?"""
    trail, draft = Trail(), replace(rules, multiple_sequences=True)
    standard = groups_with_two_readings(
        replace(rules, multiple_sequences=False), trail, "in the standard game"
    )
    in_draft = groups_with_two_readings(draft, trail, "in the first draft")
    added = [cards for cards in in_draft if cards not in standard]
    in_one_hand = sum(cards.count(JOKER) < 2 for cards in added)
    sentence = (
        f"The standard game has only {' and '.join(map(names, standard))}. "
        f"The first draft adds {len(added)} groups, "
        f"of which a dealt hand, with its one Joker, can hold {in_one_hand or 'none'}."
    )
    details = [
        f"{names(cards)} is a " + " or a ".join(play.kind for play in readings(cards, draft))
        for cards in in_draft
    ]
    groups = [names(cards) for cards in (in_draft if rules.multiple_sequences else standard)]
    witness = {"groups": groups, "first_draft_adds": [names(cards) for cards in added]}
    steps = tuple(trail.steps)
    return Answer(
        "yes" if groups == ["A 2 X"] else "no", "proof", sentence, steps, witness, details=tuple(details)
    )
