"""An engine on many positions at once, with no Python between them."""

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
        """Pairs of a depth and some lines of play of that length, until all up to `depth` are counted."""
        return self.tree.lines(self.words_of(state), depth)

    def lister(self, states: Sequence[S]) -> Callable[[int], int]:
        """Lists the moves of each seat to act, so many times over, and returns those of one pass."""
        return self.tree.lister(list(map(self.words_of, states)))

    def player(self, start: S) -> Callable[[int], int]:
        """Deals and plays so many random rounds under the rules of `start`, and returns their steps."""
        return self.tree.player(self.words_of(start))
