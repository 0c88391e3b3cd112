"""The extra checks that `verify` runs for Teech."""

from cardproof.core.parts import Check
from cardproof.games.teech import encoding
from cardproof.games.teech.checks import lists, predicates, random_play, shortcuts, solver
from cardproof.games.teech.game import GAME
from cardproof.tools.env.checks import env_check

CHECKS: list[Check] = [
    lists.LISTS,
    random_play.RANDOM_PLAY,
    *solver.CHECKS,
    shortcuts.CHECK,
    predicates.PREDICATES,
    env_check(GAME, encoding),
    lists.HANDS,
]
