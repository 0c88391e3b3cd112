"""Teech for Two, as the tools are handed it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardproof.core.bulk import Bulk
from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.core.parts import Check, LoadEngine
from cardproof.entry import Entry
from cardproof.games.teech import coverage, encoding, generators, rulings
from cardproof.games.teech.conformance import conformance
from cardproof.games.teech.house import HOUSING
from cardproof.games.teech.policies import PLAYING
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.perft.checks import perft_check
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import as_dealt
from cardproof_spec.teech.state import Move, State

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary


def _engine() -> LoadEngine[State, Move]:
    from cardproof.games.teech.adapter import Adapter

    return Adapter


def _checks() -> Sequence[Check]:
    from cardproof.games.teech.checks import CHECKS

    return [*CHECKS, perft_check(GAME, _bulk)]


def _bulk() -> Bulk[State]:
    return _speed().bulk


def _speed() -> Speed[spec.Rules, State]:
    from cardproof.games.teech.speed import speed

    return speed()


def _questions() -> Sequence[NamedQuestion]:
    from cardproof_proofs.teech.catalogue import QUESTIONS

    return QUESTIONS


def _vocabulary() -> "Vocabulary[spec.Rules, State, Move]":
    from cardproof.games.teech.vocabulary import VOCABULARY

    return VOCABULARY


GAME = Game[spec.Rules, State, Move](
    spec=spec,
    laws=CommonLaws(spec, coverage.broken_laws),
    coverage=coverage,
    rulings=rulings,
    as_dealt=as_dealt,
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
