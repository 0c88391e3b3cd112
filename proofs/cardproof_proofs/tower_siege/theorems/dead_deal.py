"""Dead deals: any at all, and those of a less obvious kind."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.solver import Formula, Trail
from cardproof_proofs.tower_siege.model.deals import Deal
from cardproof_proofs.tower_siege.model.lock import buried_ranks, locked
from cardproof_proofs.tower_siege.theorems.lock import can_lock, prove_lock
from cardproof_proofs.tower_siege.witnesses import random_states, witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES, Card, Cards
from cardproof_spec.tower_siege.certificate import check_dead
from cardproof_spec.tower_siege.futures import explore
from cardproof_spec.tower_siege.lock import frozen_cards, is_locked
from cardproof_spec.tower_siege.rules import Rules, Strengthen
from cardproof_spec.tower_siege.state import State

REPLAYS = 25
MOST_FORKS = 5000  # in an opening that should be forced

DealCondition = Callable[[Deal], Formula]


@dataclass(frozen=True)
class DealKind:
    """A kind of deal, defined twice: for Z3 to find one, and for the spec to confirm it."""

    in_logic: DealCondition
    on_the_spec: Callable[[State], bool]


ANY = DealKind(lambda deal: z3.BoolVal(True), lambda state: True)
NO_SHARED_RANK = DealKind(
    lambda deal: z3.Not(z3.Or(list(deal.shared_ranks().values()))),
    lambda state: not set.intersection(*({card.rank for card in line} for line in state.lines)),
)
NO_BURIED_RANK = DealKind(
    lambda deal: z3.Not(z3.Or(list(buried_ranks(deal).values()))),
    lambda state: 4 not in Counter(card.rank for line in state.lines for card in line).values(),
)


def dead_deal(rules: Rules, kind: DealKind = ANY) -> Answer:
    condition = kind.in_logic
    trail = Trail()
    answer = None
    if can_lock(rules, trail):
        answer = _locked_at_once(rules, condition, trail) or _locked_by_force(rules, condition, trail)
    if answer is None:
        sentence = "No such deal starts locked, and none was found that is sure to lock."
        return Answer("unknown", "bounded", sentence, tuple(trail.steps))
    if not kind.on_the_spec(answer.state):
        raise ProofFault("on the spec, the deal is not of the kind asked for")
    return answer


def locked_deal(rules: Rules, condition: DealCondition) -> list[Card] | None:
    """A deal that starts locked, by as few ranks as possible."""
    deal = Deal(rules)
    facts, buried = [locked(deal), condition(deal)], buried_ranks(deal).values()
    found = deal.find(*facts)
    fewer = (deal.find(*facts, z3.AtMost(*buried, count)) for count in range(1, rules.lines))
    return found and next(filter(None, fewer), found)


def _locked_at_once(rules: Rules, condition: DealCondition, trail: Trail) -> Answer | None:
    if (cards := locked_deal(rules, condition)) is None:
        with trail.step("no such deal starts locked"):
            return None
    prove_lock(rules, trail)
    start = spec.start(cards, rules)
    with trail.step(f"Z3's deal is locked on the spec too, and stays so in {REPLAYS} random games", "spec"):
        if not all(map(is_locked, random_states(start, REPLAYS))):
            raise ProofFault("the spec reached an unlocked table")
    frozen = frozen_cards(start)
    sentence = (
        f"All four cards of {_ranks(frozen)} lie in the lines, and each line has one. No hand can ever "
        "remove them, so no line opens and nobody can assault, in play of any length."
    )
    return Answer("yes", "proof", sentence, tuple(trail.steps), witness_of(cards, rules), start, frozen)


def _locked_by_force(rules: Rules, condition: DealCondition, trail: Trail) -> Answer | None:
    """Nobody can attack before strengthening has laid the top of the pile, and those cards lock the table."""
    spare = 4 * rules.ranks - rules.players * rules.hand_size - rules.lines * rules.line_length
    forced = 0 if rules.strengthen is Strengthen.ROUND_IF_ATTACKED else min(rules.lines, spare)
    for count in range(1, forced + 1):
        deal = Deal(rules, top_cards=count)
        laid = {card: z3.Or([slot[card] for slot in deal.top]) for card in deal.cards}
        attacks = [deal.attacks(hand, head) for hand in deal.hands for head in (*deal.heads, laid)]
        cards = deal.find(condition(deal), locked(deal, also=laid), z3.Not(z3.Or(attacks)))
        forks = cards and explore(spec.start(cards, rules), MOST_FORKS)
        if not cards or not forks or any(fork.state.winner is not None for fork in forks):
            continue
        start = spec.start(cards, rules)
        with trail.step(f"from Z3's deal, all play through {len(forks)} positions ends in the lock", "spec"):
            doom = check_dead(start, forks)
        prove_lock(rules, trail)
        ranks = {card.rank for card in start.pile[:count]} & set(doom.frozen)
        marked = frozenset(card for card in cards if card.rank in ranks)
        sentence = (
            f"Nobody can attack before strengthening lays the last free cards of {_ranks(marked)} from the "
            "top of the pile. Then each line holds a card that no hand can remove, so no line opens."
        )
        return Answer("yes", "proof", sentence, tuple(trail.steps), witness_of(cards, rules), start, marked)
    return None


def _ranks(cards: Cards) -> str:
    ranks = [RANK_NAMES[rank] for rank in sorted({card.rank for card in cards})]
    return f"rank {ranks[0]}" if len(ranks) == 1 else f"ranks {', '.join(ranks[:-1])} and {ranks[-1]}"
