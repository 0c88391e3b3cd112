"""The extra checks that `verify` runs for Tichu."""

from cardproof.core.parts import Check
from cardproof.games.tichu import encoding
from cardproof.games.tichu.checks import (
    api,
    endings,
    lists,
    logs,
    patterns,
    policy,
    predicates,
    random_play,
    redeals,
    search_player,
    shortcuts,
    solver,
)
from cardproof.games.tichu.game import GAME
from cardproof.tools.env.checks import env_check

CHECKS: list[Check] = [
    lists.LISTS,
    endings.SCORING,
    api.API,
    random_play.PLAYOUTS,
    random_play.DEALS,
    redeals.REDEALS,
    policy.POLICY,
    search_player.SEARCH_PLAYER,
    predicates.PREDICATES,
    logs.LOGS,
    *solver.CHECKS,
    shortcuts.CHECK,
    env_check(GAME, encoding),
    patterns.PATTERNS,
]
