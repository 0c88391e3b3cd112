"""What one seat can make sure of, against all the other seats and chance together."""

from collections.abc import Callable, Hashable, Iterator
from itertools import islice

from cardproof.own.position import Position
from cardproof.own.searching import Budget, OutOfBudget, successors

DEEPEST = 250  # moves; the search recurses


def on_offer(start: Position, seat: int, budget: Budget) -> Iterator[Position]:
    """Where the seat can get to if the others always take their first choice. It can force nothing else."""
    seen: set[Hashable] = set()
    waiting = [start]
    while waiting:
        if (position := waiting.pop()).key not in seen:
            seen.add(position.key)
            yield position
            waiting += islice(successors(position, budget), None if position.turn == seat else 1)


class Forcer:
    """Minimax for one aim. Play that goes round in a circle does not reach it."""

    def __init__(self, seat: int, is_reached: Callable[[Position], bool], budget: Budget) -> None:
        self.seat, self.is_reached, self.budget = seat, is_reached, budget
        self._known: dict[Hashable, bool] = {}
        self._on_path: set[Hashable] = set()
        self._circles = 0
        self._decisive: dict[int, object] = {}  # by depth, the move that last settled a position: tried first

    def forces(self, position: Position) -> bool:
        key = position.key
        if (known := self._known.get(key)) is not None:
            return known
        if self.is_reached(position):
            return True
        if key in self._on_path:
            self._circles += 1
            return False
        if position.depth >= DEEPEST:
            raise OutOfBudget
        circles = self._circles
        self._on_path.add(key)
        found = self._by_its_moves(position)
        self._on_path.remove(key)
        if found or circles == self._circles:  # a failure by a circle may hold only for this way here
            self._known[key] = found
        return found

    def _by_its_moves(self, position: Position) -> bool:
        is_own, has_moves = position.turn == self.seat, False
        for option in successors(position, self.budget, self._decisive.get(position.depth)):
            has_moves = True
            if self.forces(option) == is_own:
                self._decisive[position.depth] = option.move
                return is_own
        return has_moves and not is_own
