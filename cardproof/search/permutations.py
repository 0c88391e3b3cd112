"""The orders that cards can lie in."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import factorial, prod

from cardproof_spec.cards import Card


def count_orders(cards: Sequence[Card]) -> int:
    return factorial(len(cards)) // prod(map(factorial, Counter(cards).values()))


def following_order(order: tuple[Card, ...]) -> tuple[Card, ...] | None:
    """The next higher one. `itertools.permutations` would tell equal cards apart."""
    row = list(order)
    rise = next((i for i in reversed(range(len(row) - 1)) if row[i] < row[i + 1]), None)
    if rise is None:
        return None
    higher = next(i for i in reversed(range(len(row))) if row[rise] < row[i])
    row[rise], row[higher] = row[higher], row[rise]
    return (*row[: rise + 1], *row[:rise:-1])


def orders(cards: Iterable[Card]) -> Iterator[tuple[Card, ...]]:
    """Each distinct order once, lowest first."""
    order: tuple[Card, ...] | None = tuple(sorted(cards))
    while order:
        yield order
        order = following_order(order)
