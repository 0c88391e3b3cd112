"""The extra checks that `verify` runs for Tower Siege."""

from cardproof.core.parts import Check
from cardproof.games.tower_siege import encoding
from cardproof.games.tower_siege.checks import policies, shortcuts, solver, stalls
from cardproof.games.tower_siege.game import GAME
from cardproof.tools.env.checks import env_check

CHECKS: list[Check] = [
    stalls.STALLS,
    policies.POLICIES,
    *solver.CHECKS,
    shortcuts.CHECK,
    env_check(GAME, encoding),
]
