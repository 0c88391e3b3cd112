"""What `verify` checks beside its properties."""

from cardproof.core.parts import Check
from cardproof.games.tichu import encoding
from cardproof.games.tichu.checks import (
    api,
    lists,
    logs,
    patterns,
    policy,
    random_play,
    redeals,
    scoring,
    solver,
    words,
)
from cardproof.games.tichu.entry import GAME
from cardproof.tools.env.checking import env_check

CHECKS: list[Check] = [
    lists.LISTS,
    scoring.SCORING,
    api.API,
    random_play.PLAYOUTS,
    random_play.DEALS,
    redeals.REDEALS,
    policy.POLICY,
    words.WORDS,
    logs.LOGS,
    *solver.CHECKS,
    env_check(GAME, encoding),
    patterns.PATTERNS,
]
