"""Connects Tower Siege's predicates to their implementations."""

from collections.abc import Sequence
from functools import partial

from cardproof.tools.ask.vocabulary import Vocabulary
from cardproof_proofs.tower_siege import deal_predicates, inquiry
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rules
from cardproof_spec.tower_siege.state import Move, State

_NODES = 100_000


def _win(deal: Sequence[Card], rules: Rules) -> inquiry.Game | None:
    from cardproof.games.tower_siege import conversion
    from cardproof.games.tower_siege.solver import replay_path
    from cardproof_engine.tower_siege import Solver

    solver = Solver(conversion.switches_of(rules), _NODES)
    if solver.search(conversion.numbers_of(deal), any_pile=True) != "reached":
        return None
    line = replay_path(deal, rules, solver.path(), any_pile=True)
    return line.deal, line.moves


VOCABULARY = Vocabulary[Rules, State, Move](partial(inquiry.answer, win=_win), deal_predicates.Dealing)
