"""Tower Siege for `bench` and `perft`."""

from collections.abc import Sequence

from cardproof.core.bulk import Bulk
from cardproof.games.tower_siege.adapter import Adapter
from cardproof.games.tower_siege.game import GAME
from cardproof.tools.bench.workloads import HANDS, Speed
from cardproof_engine.tower_siege.tree import tree
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import State

_WORST = 10


def _workloads(rules: spec.Rules, met: Sequence[State]) -> dict[str, Sequence[State]]:
    """The worst hands are those with the most moves in the rounds, since every switch changes them."""
    return {
        "first turns": [spec.start(GAME.deal(rules, seed), rules) for seed in range(HANDS)],
        "worst hands": sorted(met, key=lambda state: -len(spec.legal_moves(state, state.turn)))[:_WORST],
        "whole rounds": met,
    }


def speed() -> Speed[spec.Rules, State]:
    return Speed(Bulk[State](tree(), lambda state: Adapter(state).match.words), _workloads, step="turn")
