"""Teech for Two as a `Game`."""

from cardproof.core.engine import LoadEngine
from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.games.teech import coverage, generators, rulings
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import as_dealt
from cardproof_spec.teech.state import Move, State


def load_engine() -> LoadEngine[State, Move]:
    from cardproof.games.teech.adapter import Adapter

    return Adapter


GAME = Game[spec.Rules, State, Move](
    spec=spec,
    laws=CommonLaws(spec, coverage.broken_laws),
    coverage=coverage,
    rulings=rulings,
    as_dealt=as_dealt,
    generators=generators,
    engine=load_engine,
)
