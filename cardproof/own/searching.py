"""Exhaustive search of a user's game, over every deal, move and shuffle, with all cards open."""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from math import factorial, prod

from cardproof.own.kit import Card
from cardproof.own.position import Position, Shuffle


class OutOfBudget(Exception):
    pass


class Budget:
    """Counts the states made, those met before included, and hands each to `examine`."""

    def __init__(self, states: int, examine: Callable[[Position], None] = lambda position: None) -> None:
        self.limit, self.spent, self.examine = states, 0, examine

    def spend(self) -> None:
        if self.spent >= self.limit:
            raise OutOfBudget
        self.spent += 1


def count_orders(cards: Sequence[Card]) -> int:
    return factorial(len(cards)) // prod(map(factorial, Counter(cards).values()))


def orders(cards: Iterable[Card]) -> Iterator[tuple[Card, ...]]:
    """Each distinct order once, lowest first. `itertools.permutations` would tell equal cards apart."""
    row = sorted(cards)
    while True:
        yield tuple(row)
        rise = next((i for i in reversed(range(len(row) - 1)) if row[i] < row[i + 1]), None)
        if rise is None:
            return
        higher = next(i for i in reversed(range(len(row))) if row[rise] < row[i])
        row[rise], row[higher] = row[higher], row[rise]
        row[rise + 1 :] = reversed(row[rise + 1 :])


def successors(position: Position, budget: Budget, first: object = None) -> Iterator[Position]:
    moves = sorted(position.moves.values(), key=lambda move: move != first)
    for step in map(Shuffle, orders(position.to_shuffle)) if position.to_shuffle else moves:
        budget.spend()
        budget.examine(following := position.after(step))
        yield following


def explore(
    start: Position, budget: Budget, seen: set[Hashable], depth_first: bool = False
) -> Iterator[Position]:
    """Each position that play can reach from `start` without passing one in `seen`, to which it is added."""
    waiting = deque([iter([start])])
    while waiting:
        position = next(waiting[-1 if depth_first else 0], None)
        if position is None:
            waiting.pop() if depth_first else waiting.popleft()
        elif position.key not in seen:
            seen.add(position.key)
            yield position
            waiting.append(successors(position, budget))


def can_end(position: Position, states: int) -> bool:
    return any(p.winners is not None for p in explore(position, Budget(states), set(), depth_first=True))


def reach(starts: Iterable[Position], holds: Callable[[Position], bool], budget: Budget) -> Position | None:
    """A position that passes the test, by the fewest moves from the first deal that has one."""
    seen: set[Hashable] = set()
    return next((p for start in starts for p in explore(start, budget, seen) if holds(p)), None)


def dead_deal(starts: Iterable[Position], budget: Budget) -> Position | None:
    """A start from which no play and no shuffle gives anybody a win."""
    alive: set[Hashable] = set()
    for start in starts:
        walk = explore(start, budget, set(), depth_first=True)
        found = next((p for p in walk if p.key in alive or p.winners), None)
        if found is None:
            return start
        alive.update(p.key for p in found.line())
    return None
