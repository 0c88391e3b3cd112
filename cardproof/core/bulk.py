"""Running an engine on many positions without returning to Python in between."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Generic

from cardproof.core.parts import S

if TYPE_CHECKING:  # they load Numba
    from cardproof_engine.jit import Words
    from cardproof_engine.trees import Tree


@dataclass(frozen=True)
class Bulk(Generic[S]):
    tree: "Tree"
    words_of: "Callable[[S], Words]"

    def lines(self, state: S, depth: int) -> Iterator[tuple[int, int]]:
        """Yields (depth, partial count) pairs until all lines of play up to `depth` are counted."""
        return self.tree.lines(self.words_of(state), depth)

    def lister(self, states: Sequence[S]) -> Callable[[int], int]:
        """A function that lists the moves in all states N times, and returns the move count of one pass."""
        return self.tree.lister(list(map(self.words_of, states)))

    def player(self, start: S) -> Callable[[int], int]:
        """A function that plays N random rounds under the rules of `start`, and returns the step count."""
        return self.tree.player(self.words_of(start))
