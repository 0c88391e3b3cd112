"""Turning a position that a fast check rejects into a finding."""

from typing import NoReturn

from cardproof.core.game import Game
from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault, History, Violation


def blame_list(game: Game[R, S, M], state: S, message: str) -> NoReturn:
    """The spec names the rule, if the engine's `Match` is wrong there too. Else the message must do."""
    Lockstep(Subject(game, game.load_engine(), position_laws=False), state).inspect()
    raise Violation(Fault("move-list", None, message), History[S, M](state))
