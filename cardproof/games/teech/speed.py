"""Teech for `bench` and `perft`."""

from collections.abc import Sequence

from cardproof.core.bulk import Bulk
from cardproof.games.teech.adapter import Adapter
from cardproof.games.teech.game import GAME
from cardproof.games.teech.rulings import facing
from cardproof.tools.bench.workloads import HANDS, Speed
from cardproof_engine.teech.tree import tree
from cardproof_spec.teech import Rules, start
from cardproof_spec.teech.cards import pile
from cardproof_spec.teech.notation import read_cards
from cardproof_spec.teech.state import State


def _workloads(rules: Rules, met: Sequence[State]) -> dict[str, Sequence[State]]:
    """Under the standard rules, no hand has more leads than one with every rank."""
    worst = [pile(read_cards(f"56789TJQKA22X 5{rank}")) for rank in "56789T"]
    return {
        "leads": [start(GAME.deal(rules, seed), rules) for seed in range(HANDS)],
        "follows": [state for state in met if state.table],
        "worst hands": [facing(rules, hand) for hand in worst],
        "whole rounds": met,
    }


def speed() -> Speed[Rules, State]:
    return Speed(Bulk[State](tree(), lambda state: Adapter(state).match.words), _workloads)
