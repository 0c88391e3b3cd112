"""Tower Siege, as the tools are handed it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardproof.core.bulk import Bulk
from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.core.parts import Check, LoadEngine
from cardproof.entry import Entry
from cardproof.games.tower_siege import coverage, encoding, generators, rulings
from cardproof.games.tower_siege.conformance import conformance
from cardproof.games.tower_siege.house import HOUSING
from cardproof.games.tower_siege.policies import PLAYING
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.perft.checks import perft_check
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import Move, State

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary


def _engine() -> LoadEngine[State, Move]:
    from cardproof.games.tower_siege.adapter import Adapter

    return Adapter


def _checks() -> Sequence[Check]:
    from cardproof.games.tower_siege.checks import CHECKS

    return [*CHECKS, perft_check(GAME, _bulk)]


def _bulk() -> Bulk[State]:
    return _speed().bulk


def _speed() -> Speed[spec.Rules, State]:
    from cardproof.games.tower_siege.speed import speed

    return speed()


def _questions() -> Sequence[NamedQuestion]:
    from cardproof.games.tower_siege.catalogue import QUESTIONS

    return QUESTIONS


def _vocabulary() -> "Vocabulary[spec.Rules, State, Move]":
    from cardproof.games.tower_siege.vocabulary import VOCABULARY

    return VOCABULARY


GAME = Game[spec.Rules, State, Move](
    spec=spec,
    laws=CommonLaws(spec, coverage.broken_laws),
    coverage=coverage,
    rulings=rulings,
    generators=generators,
    engine=_engine,
)
ENTRY = Entry(
    GAME,
    checks=_checks,
    conformance=conformance,
    encoding=encoding,
    questions=_questions,
    vocabulary=_vocabulary,
    speed=_speed,
    perft=Path(__file__).with_name("perft.toml"),
    showcase=Path(__file__).with_name("showcase.toml"),
    playing=PLAYING,
    housing=HOUSING,
    module=__name__,
)
