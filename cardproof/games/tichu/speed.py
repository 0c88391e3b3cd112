"""Tichu for `bench` and `perft`."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cardproof.core.bulk import Bulk
from cardproof.games.tichu import headline
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.shapes import facing
from cardproof.tools.bench.workloads import HANDS, Speed
from cardproof_engine.tichu.tree import tree
from cardproof_spec.cards import RANKS, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.state import Phase, State, is_on_turn

_MOST_LEADS = (2, 4, 4, 3)  # cards of four ranks in a row, beside the Phoenix


def _worst(lowest: int) -> Cards:
    copies = dict(enumerate(_MOST_LEADS, start=lowest))
    return frozenset([PHOENIX, *(card for card in SUITED if (card.suit or 0) < copies.get(card.rank, 0))])


def _workloads(rules: Rules, met: Sequence[State]) -> dict[str, Sequence[State]]:
    rng = Random(0)
    turns = [state for state in met if state.phase is Phase.PLAY and is_on_turn(state, state.turn)]
    follows = [state for state in turns if state.table and not state.wish]
    wishes = []
    for state in follows:
        assert state.table
        held = {card.rank for card in state.hands[state.turn]} - {card.rank for card in state.table.cards}
        if (ranks := sorted(held.intersection(RANKS))) and not any(MAH_JONG in hand for hand in state.hands):
            wishes.append(replace(state, wish=rng.choice(ranks)))
    return {
        "leads": [facing(rules, frozenset(rng.sample(DECK, FULL_HAND))) for _ in range(HANDS)],
        "follows": follows,
        "follows under a wish": wishes,
        "worst hands": [facing(rules, _worst(lowest)) for lowest in range(3, 11)],
        "whole rounds": turns,
    }


def speed() -> Speed[Rules, State]:
    return Speed(
        Bulk[State](tree(), lambda state: Adapter(state).match.words), _workloads, headline=headline.measure
    )
