"""Questions on dealt hands: twelve plain cards, two Twos and a Joker."""

from itertools import groupby
from typing import Any

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import theorem
from cardproof_proofs.solver import Trail, example, prove
from cardproof_proofs.teech.model import Form, Group, Play, forms, in_one_deck
from cardproof_proofs.teech.witnesses import as_move, deal_with, follow, run_out
from cardproof_spec import teech as spec
from cardproof_spec.cards import names
from cardproof_spec.climbing import Pass
from cardproof_spec.teech.cards import DECK, FULL_HAND, JOKER, LADDER, Pile, without
from cardproof_spec.teech.combinations import Combination, playable
from cardproof_spec.teech.reading import spell
from cardproof_spec.teech.state import State

_RANK_NAMES = {card.rank: card.name for card in LADDER}


@theorem("teech.uncoverable")
def uncoverable(rules: spec.Rules) -> Answer:
    """Are there plays that no opponent, dealt two Twos and a Joker, can ever cover?"""
    trail, every = Trail(), list(forms(rules))
    mine, theirs, lead, cover = map(Group.unknown, ("mine", "theirs", "lead", "cover"))
    dealt = z3.And(
        in_one_deck(mine, theirs), mine.is_dealt(), theirs.is_dealt(), mine.holds(lead), theirs.holds(cover)
    )
    goes_on = lead.size < FULL_HAND  # a whole hand wins at once
    safe, covered = {}, []
    with trail.step("in no deal are these plays covered, and every other shape and rank is in some deal"):
        for form in (form for form in every if form.length <= FULL_HAND):
            led = z3.And(dealt, lead.makes(form))
            higher = [f for f in every if f[:2] == form[:2] and f.rank > form.rank]
            if (model := example(led, goes_on, z3.Or(*map(cover.makes, higher)))) is not None:
                covered.append((form, model))
            elif (model := example(led)) is not None:
                safe[form] = model
    with trail.step(f"the spec allows those {len(covered)} covers, and has none for the rest", "spec"):
        for form, model in covered:
            state = _after_lead(rules, mine.read(model), theirs.read(model), lead.read(model), form)
            follow(state, [spec.read_move(f"{form.kind}: {names(cover.read(model))}", state)])
        for form, model in safe.items():
            state = _after_lead(rules, mine.read(model), theirs.read(model), lead.read(model), form)
            if set(spec.legal_moves(state, 1)) - {Pass(1)}:
                raise ProofFault(f"the spec covers {form}")
    details = tuple(
        f"{kind} of {length}: rank " + " or ".join(_RANK_NAMES[form.rank] for form in alike)
        for (kind, length), alike in groupby(safe, key=lambda form: form[:2])
    )
    sentence = f"{len(safe)} of the {len(safe) + len(covered)} shapes and ranks that a dealt hand can play:"
    plays = [form._asdict() | {"example": names(lead.read(model))} for form, model in safe.items()]
    return Answer(
        "yes" if safe else "no", "proof", sentence, tuple(trail.steps), {"plays": plays}, details=details
    )


def _after_lead(rules: spec.Rules, mine: Pile, theirs: Pile, cards: Pile, form: Form) -> State:
    lead = as_move(0, Combination(form.kind, cards, form.rank), rules)
    return follow(deal_with(rules, mine, theirs)[1], [lead])


def _shortest_run(rules: spec.Rules, safe: bool = False) -> tuple[Pile, list[Combination]]:
    """A dealt hand with the fewest plays that any hand needs. If `safe`, all but the last reach the Joker."""
    hand, plays = Group.unknown("hand"), list[Play]()
    for _ in range(FULL_HAND):
        plays.append(Play(f"play {len(plays)}", rules))
        facts = [in_one_deck(hand), hand.is_dealt(), hand.splits_into([play.cards for play in plays])]
        facts += [play.is_legal for play in plays] + [play.rank == JOKER.rank for play in plays[:-1] if safe]
        if (model := example(*facts)) is not None:
            return hand.read(model), [play.read(model) for play in plays]
    raise ProofFault("no dealt hand splits so")


def _shown(
    rules: spec.Rules, trail: Trail, hand: Pile, plays: list[Combination]
) -> tuple[dict[str, Any], State]:
    with trail.step("on the spec, this hand is dealt and these plays empty it", "spec"):
        deal, state = deal_with(rules, hand)
        moves = [spec.write_move(move) for move in run_out(state, plays)]
    return {"hand": names(hand), "plays": list(map(spell, plays)), "deal": names(deal), "moves": moves}, state


@theorem("teech.fewest-plays")
def fewest_plays(rules: spec.Rules) -> Answer:
    """Can a dealt hand be emptied in two plays, and what is the fewest that will do?"""
    trail = Trail()
    with trail.step("some dealt hand splits into that many plays, and none into fewer"):
        hand, plays = _shortest_run(rules)
    witness, state = _shown(rules, trail, hand, plays)
    sentence = f"The fewest is {len(plays)}, as with {' and then '.join(map(spell, plays))}."
    witness["fewest"] = len(plays)
    return Answer("yes" if len(plays) <= 2 else "no", "proof", sentence, tuple(trail.steps), witness, state)


@theorem("teech.unbeatable-hand")
def unbeatable_hand(rules: spec.Rules) -> Answer:
    """Is there a hand with which the leader wins against every opposing hand and any defence?"""
    trail = Trail()
    with trail.step("a dealt hand splits into plays of which all but the last rank as the Joker"):
        hand, plays = _shortest_run(rules, safe=True)
    mine, theirs, lead, cover = (
        Group.unknown("mine"),
        Group.unknown("theirs"),
        Play("lead", rules),
        Play("cover", rules),
    )
    opposed = z3.And(
        mine.equals(hand), in_one_deck(mine, theirs), theirs.is_dealt(), theirs.holds(cover.cards)
    )
    for play in plays[:-1]:
        with trail.step(f"no opposing hand covers {spell(play)}"):
            led = z3.And(lead.cards.equals(play.cards), lead.has(Form(play.kind, len(play.cards), play.rank)))
            prove(z3.And(opposed, led, cover.is_legal), z3.Not(cover.covers(lead)))
        with trail.step("nor, on the spec, do all the other cards together", "spec"):
            if playable(without(DECK, hand), play, rules):
                raise ProofFault("the spec finds a cover")
    witness, state = _shown(rules, trail, hand, plays)
    sentence = (
        f"The leader plays {' and then '.join(map(spell, plays))}, and the dealer never gets to play a card."
    )
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness, state)
