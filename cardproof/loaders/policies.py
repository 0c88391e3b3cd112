"""The policies that every game has, by the names that `--policy` takes."""

from collections.abc import Callable
from dataclasses import dataclass

from cardproof.core.players import PlayerFactory
from cardproof.core.policy import Policy
from cardproof.loaders.bots import Bot
from cardproof.loaders.file.source import is_path
from cardproof.search.space import SomeSpace
from cardproof_spec.text import read_number, tidy

SEARCH = "search"
_SEARCH_METHOD = "2"  # change it with the player, so that no checkpoint mixes the games of two
_NOT_BEST = (
    "`search` sees only its own seat's view. It is not best play, and a better player may give other figures."
)

SomePolicy = Policy[object, object]


@dataclass(frozen=True)
class _Search:
    playouts: int | None
    is_general: bool

    def __call__(self, space: SomeSpace, rules: object, compiles: bool) -> PlayerFactory[object]:
        make = space.general_players if self.is_general else space.search_players
        return make(rules, self.playouts, compiles)


def search_policy(playouts: int | None = None, is_general: bool = False) -> SomePolicy:
    name = f"{SEARCH}:{playouts}" if playouts else SEARCH
    return Policy(
        name, players=_Search(playouts, is_general), code=_SEARCH_METHOD, is_slow=True, caveat=_NOT_BEST
    )


def find_policy(text: str, find_own: Callable[[str], SomePolicy], is_general: bool = False) -> SomePolicy:
    """`find_own` knows the game's own policies, and refuses any other name.

    If `is_general`, `search` is the same player as in every other game.
    """
    if is_path(text) or is_path(text.rpartition(":")[0]):
        bot = Bot.named(text)
        return Policy(str(bot), players=bot, code=bot.source.digest())
    word, has_number, number = (part.strip() for part in tidy(text).partition(":"))
    if word == SEARCH:
        playouts = read_number(number, 1, 10**6, "the number of playouts") if has_number else None
        return search_policy(playouts, is_general)
    return find_own(text)
