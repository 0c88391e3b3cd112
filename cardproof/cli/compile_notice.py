"""Waiting for the engines to compile: the notice, and doing it before a time limit starts."""

import sys
from collections.abc import Sequence
from functools import cache

from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.entry import SomeEntry
from cardproof_engine import cache as builds


def announce_compiling() -> None:
    if sys.stderr and sys.stderr.isatty():
        builds.listeners.append(lambda is_compiling: _say_once())


@cache
def _say_once() -> None:
    lasting = "once" if builds.folder() else "each time until CARDPROOF_CACHE_DIR names a writable folder"
    # Unlike `say`, this goes above a spinner that is running.
    sys.stderr.write(f"Compiling the engine. This can take up to a minute, {lasting}.\n")


def compile_engine(game: Game[R, S, M]) -> None:
    """Kernels otherwise compile on first use, which would count against a time limit."""
    game.load_engine()
    from cardproof_engine.jit import compile_imported

    compile_imported()


def load_checks(entry: SomeEntry, is_timed: bool = False) -> Sequence[Check]:
    """Without a time limit, the workers share the compiling."""
    checks = entry.checks()
    if is_timed and entry.game.engine:
        compile_engine(entry.game)
    return checks
