"""What `verify` checks beside its properties."""

from cardproof.core.parts import Check
from cardproof.games.teech import encoding
from cardproof.games.teech.checks import lists, random_play, solver, words
from cardproof.games.teech.entry import GAME
from cardproof.tools.env.checking import env_check

CHECKS: list[Check] = [
    lists.LISTS,
    random_play.RANDOM_PLAY,
    *solver.CHECKS,
    words.WORDS,
    env_check(GAME, encoding),
    lists.HANDS,
]
