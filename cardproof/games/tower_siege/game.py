"""Tower Siege as a `Game`."""

from cardproof.core.engine import LoadEngine
from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.games.tower_siege import coverage, generators, rulings
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import Move, State


def load_engine() -> LoadEngine[State, Move]:
    from cardproof.games.tower_siege.adapter import Adapter

    return Adapter


GAME = Game[spec.Rules, State, Move](
    spec=spec,
    laws=CommonLaws(spec, coverage.broken_laws),
    coverage=coverage,
    rulings=rulings,
    generators=generators,
    engine=load_engine,
)
