"""Running an algorithm as compiled code, where a game has any."""

from collections.abc import Callable
from typing import NoReturn, TypeVar

from cardproof.core.tree import Choice

T = TypeVar("T")

Algorithm = Callable[..., object]  # a function whose first parameter is a GameTree

Groups = tuple[tuple[str, ...], ...]  # fields of a state; those in a group are reordered together

MEMORY = 1000  # megabytes, by default


class Fallback(Exception):
    """Python must do this piece of work."""


class Runner:
    """This one has no compiled code, so all work falls back."""

    is_compiled = False
    is_discredited = False  # Python has disagreed with it, so nothing that it returned can be trusted
    fallbacks = 0  # runs that began and then fell back

    @property
    def remark(self) -> str | None:
        """Why work first fell back, for the user."""
        return None

    def run(self, algorithm: Callable[..., T], rules: object, *arguments: object) -> T:
        """`algorithm(tree, *arguments)`."""
        raise Fallback

    def search(self, algorithm: Callable[..., T], rules: object, *arguments: object) -> T:
        """As `run`, but out of memory it raises OutOfMemory, since Python would need even more."""
        raise Fallback

    def hold(self, value: object) -> None:
        """Says that this very object, which never changes, will be an argument of many runs."""

    def noted(self) -> list[Choice]:
        """The line that the last run noted."""
        return []

    def discredit(self, what: str, function: str | None = None) -> NoReturn:
        """Python disagrees with it on `what`, which that function of the game decides."""
        raise Fallback

    def forget(self, returns_memory: bool = False) -> None:
        """Clears the transposition table."""

    def interchange(self, groups: Groups) -> None:
        """Clears the table, which then ignores the order of the piles in these fields. That is unproved."""

    def what_matters(self, node: object) -> dict[str, str]:
        """For each field of the state that the table does not take whole, the part that it takes."""
        return {}
