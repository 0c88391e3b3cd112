"""Tichu, as the tools are handed it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardproof.core.bulk import Bulk
from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.core.parts import Check, LoadEngine
from cardproof.entry import Entry
from cardproof.games.tichu import coverage, encoding, generators, rulings
from cardproof.games.tichu.brettspielwelt.reader import read_log
from cardproof.games.tichu.conformance import conformance
from cardproof.games.tichu.house import HOUSING
from cardproof.games.tichu.policies import PLAYING
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.perft.checks import perft_check
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.state import Move, State

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary


def _engine() -> LoadEngine[State, Move]:
    from cardproof.games.tichu.adapter import Adapter

    return Adapter


def _checks() -> Sequence[Check]:
    from cardproof.games.tichu.checks import CHECKS

    return [*CHECKS, perft_check(GAME, _bulk)]


def _bulk() -> Bulk[State]:
    return _speed().bulk


def _speed() -> Speed[spec.Rules, State]:
    from cardproof.games.tichu.speed import speed

    return speed()


def _questions() -> Sequence[NamedQuestion]:
    from cardproof_proofs.tichu.catalogue import QUESTIONS

    return QUESTIONS


def _vocabulary() -> "Vocabulary[spec.Rules, State, Move]":
    from cardproof.games.tichu.vocabulary import VOCABULARY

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
    logs=read_log,
    questions=_questions,
    vocabulary=_vocabulary,
    speed=_speed,
    perft=Path(__file__).with_name("perft.toml"),
    showcase=Path(__file__).with_name("showcase.toml"),
    playing=PLAYING,
    housing=HOUSING,
    module=__name__,
)
