"""Connects Tichu's predicates to their implementations."""

from cardproof.tools.ask.recordings import Recorder
from cardproof.tools.ask.vocabulary import RoundPredicates, Vocabulary
from cardproof_proofs.tichu import deal_predicates, events, inquiry
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.state import Move, State


def _recorder() -> Recorder[Rules, State, Move]:
    from cardproof.games.tichu.recorded_rounds import RandomPlay

    return RandomPlay


ROUND_PREDICATES = RoundPredicates(events.Rounds, events.MoveOnSpec, _recorder, events.opening)
VOCABULARY = Vocabulary(inquiry.answer, deal_predicates.Dealing, ROUND_PREDICATES)
