"""Tichu, as the tools are handed it."""

from collections.abc import Sequence
from pathlib import Path

from cardproof.core.game import Game
from cardproof.core.laws import CommonLaws
from cardproof.core.parts import Check, LoadEngine
from cardproof.entry import Entry
from cardproof.games.tichu import coverage, encoding, generators, rulings
from cardproof.games.tichu.brettspielwelt.reader import read_log
from cardproof.games.tichu.conformance import conformance
from cardproof_proofs.questions import Answerer, NamedQuestion
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.state import Move, State


def _engine() -> LoadEngine[State, Move]:
    from cardproof.games.tichu.adapter import Adapter

    return Adapter


def _checks() -> Sequence[Check]:
    from cardproof.games.tichu.checks import CHECKS

    return CHECKS


def _questions() -> Sequence[NamedQuestion]:
    from cardproof_proofs.tichu.catalogue import QUESTIONS

    return QUESTIONS


def _answerer() -> Answerer:
    from cardproof_proofs.tichu.inquiry import answer

    return answer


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
    answerer=_answerer,
    showcase=Path(__file__).with_name("showcase.toml"),
)
