"""The policies that every game has, by the names that `--policy` takes."""

from collections.abc import Callable
from dataclasses import dataclass

from cardproof.core.players import PlayerFactory
from cardproof.core.policy import Policy
from cardproof.loaders.bots import Bot
from cardproof.loaders.file.source import is_path
from cardproof.search.equilibrium.extensive_form import TreeTooLarge
from cardproof.search.equilibrium.figures import remarks_on
from cardproof.search.equilibrium.payoffs import LEAD, PAYOFFS, SCORE, WINS
from cardproof.search.equilibrium.player import EquilibriumPlayers
from cardproof.search.equilibrium.solution import Unsolved, solve_equilibrium
from cardproof.search.space import SomeSpace
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, read_number, tidy

SEARCH, EQUILIBRIUM = "search", "equilibrium"
_SEARCH_METHOD = "3"  # change it with the player, so that no checkpoint mixes the games of two
_NOT_BEST = (
    "`search` sees only its own seat's view. It is not best play, and a better player may give other figures."
)
_EQUILIBRIUM_METHOD = "1"
_NOT_GREEDY = "`equilibrium` is best play against a perfect opponent. It does not adapt to a weak one."
_SEARCHES = (
    "A player that guesses the hidden cards, plays its moves out, and picks the one that does best. The "
    "number is its budget: how many games it plays out for each choice. More is stronger and slower."
)
_MIXES = "Solves the game, and mixes its moves to get the best mean result that can be guaranteed."
_AIMS = {
    None: "the score, or for wins if the game has no score",
    SCORE: "its own score",
    LEAD: "its score minus the opponent's",
    WINS: "wins",
}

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
        name,
        players=_Search(playouts, is_general),
        code=_SEARCH_METHOD,
        is_slow=True,
        caveat=_NOT_BEST,
        meaning=_SEARCHES,
    )


@dataclass(frozen=True)
class _Equilibrium:
    name: str
    payoff: str | None

    def __call__(self, space: SomeSpace, rules: object, compiles: bool) -> PlayerFactory[object]:
        try:
            solved = solve_equilibrium(space, rules, self.payoff)
        except TreeTooLarge as error:
            raise BadInput(f"the game is too large for `{self.name}`: {error.reason}") from None
        except Unsolved as reason:
            raise BadInput(f"`{self.name}` cannot play: {reason}") from None
        return EquilibriumPlayers(self.name, solved, remarks_on(solved))


def _equilibrium_policy(payoff: str | None) -> SomePolicy:
    name = f"{EQUILIBRIUM}:{payoff}" if payoff else EQUILIBRIUM
    return Policy(
        name,
        players=_Equilibrium(name, payoff),
        code=_EQUILIBRIUM_METHOD,
        caveat=_NOT_GREEDY,
        meaning=f"{_MIXES} It plays for {_AIMS[payoff]}.",
    )


def find_policy(text: str, find_own: Callable[[str], SomePolicy], is_general: bool = False) -> SomePolicy:
    """`find_own` knows the game's own policies, and refuses any other name.

    If `is_general`, `search` is the same player as in every other game.
    """
    if is_path(text) or is_path(text.rpartition(":")[0]):
        bot = Bot.named(text)
        return Policy(str(bot), players=bot, code=bot.source.digest(), meaning=bot.meaning)
    word, has_number, number = (part.strip() for part in tidy(text).partition(":"))
    if word == SEARCH:
        playouts = read_number(number, 1, 10**6, "the number of playouts") if has_number else None
        return search_policy(playouts, is_general)
    if word == EQUILIBRIUM:
        return _equilibrium_policy(choose(number, PAYOFFS, "payoff") if has_number else None)
    return find_own(text)
