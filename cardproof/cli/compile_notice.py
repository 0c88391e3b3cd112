"""Loading compiled code, with a notice if the user has to wait for compilation."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from cardproof.cli.output import say
from cardproof.core.engine import LoadEngine
from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.entry import SomeEntry
from cardproof.games import GAMES
from cardproof_engine import cache as builds


@cache
def _announce(folder: str, what: str) -> None:
    if sys.stderr.isatty() and not builds.is_compiled(folder):
        lasting = "once" if builds.folder() else "each time until CARDPROOF_CACHE_DIR names a writable folder"
        say(f"Compiling the {what}. This can take a minute or two, {lasting}.", err=True)


def load_engine(game: Game[R, S, M]) -> LoadEngine[S, M]:
    if game.engine and game.name in GAMES:
        _announce(game.name.replace("-", "_"), f"{game.name} engine")
    return game.load_engine()


def load_checks(entry: SomeEntry) -> Sequence[Check]:
    """Compiled once here, not by each worker."""
    if entry.game.engine:
        load_engine(entry.game)
    return entry.checks()


def announcing(game: Game[R, S, M]) -> Game[R, S, M]:
    """Defers loading the engine, and the notice, until a tool needs it."""
    return replace(game, engine=partial(load_engine, game)) if game.engine else game


def load_solver() -> None:
    _announce("teech-solver", "teech solver")
    import cardproof_engine.teech.solver  # noqa: F401


def load_tichu_solver() -> None:
    _announce("tichu-solver", "tichu solver")
    import cardproof_engine.tichu.solver  # noqa: F401
