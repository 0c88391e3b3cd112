"""Tower Siege, as the tools are handed it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from cardproof.core.bulk import Bulk
from cardproof.core.parts import Check
from cardproof.entry import BoardClass, Entry
from cardproof.games.tower_siege import encoding
from cardproof.games.tower_siege.conformance import conformance
from cardproof.games.tower_siege.game import GAME, load_engine
from cardproof.games.tower_siege.house import RULE_HOOKS
from cardproof.games.tower_siege.policies import STUDY_PRESET
from cardproof.games.tower_siege.space import late, plays_of
from cardproof.loaders.builtin.space import SpecSpace
from cardproof.native.spec_runner import SpecRunner
from cardproof.tools.bench import race
from cardproof.tools.bench.workloads import Speed
from cardproof.tools.perft.checks import perft_check
from cardproof.tools.study.spec_match import SpecMatch
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Move, State

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import Vocabulary

_engine = load_engine  # environments that 0.1.0 pickled name it here


def _checks() -> Sequence[Check]:
    from cardproof.games.tower_siege.checks import CHECKS

    return [*CHECKS, perft_check(GAME, _bulk)]


def _board() -> BoardClass:
    from cardproof.games.tower_siege.board import Board

    return Board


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


ENTRY = Entry(
    SpecSpace(GAME, read_cards, late, plays_of, STUDY_PRESET, SpecRunner),
    match=SpecMatch,
    benchmark=lambda rules, compiles, tell: race.alone(GAME, _speed(), rules, tell),
    checks=_checks,
    conformance=conformance,
    board=_board,
    encoding=encoding,
    questions=_questions,
    vocabulary=_vocabulary,
    speed=_speed,
    perft=Path(__file__).with_name("perft.toml"),
    showcase=Path(__file__).with_name("showcase.toml"),
    rule_hooks=RULE_HOOKS,
)
