"""A list of moves that makes their objects only when they are looked at.

An exchange in Tichu has 2,184 moves, and making them all costs more than the rest of a round.
"""

from collections.abc import Callable, Sequence
from itertools import repeat
from typing import SupportsIndex, TypeVar, overload

T = TypeVar("T")


class MoveList(list[T]):
    """Its length and single items come from the engine's words. Any other use fills it first."""

    __slots__ = ("_make", "_seat", "_words")

    def __init__(self, make: Callable[[int, int], T], seat: int, words: Sequence[int]) -> None:
        self._make, self._seat = make, seat
        self._words: Sequence[int] | None = words  # None once it is filled

    def _fill(self) -> None:
        if (words := self._words) is not None:
            list.__init__(self, list(map(self._make, repeat(self._seat), words)))
            self._words = None

    def __len__(self) -> int:
        words = self._words
        return list.__len__(self) if words is None else len(words)

    @overload
    def __getitem__(self, place: SupportsIndex) -> T: ...
    @overload
    def __getitem__(self, place: slice) -> list[T]: ...
    def __getitem__(self, place: SupportsIndex | slice) -> T | list[T]:
        if type(place) is int and (words := self._words) is not None:
            return self._make(self._seat, words[place])
        self._fill()
        return list.__getitem__(self, place)

    def __radd__(self, other: object) -> list[T]:
        """A plain list on the left reads this one's items directly, once this has declined."""
        self._fill()
        return NotImplemented

    def __reduce_ex__(self, protocol: SupportsIndex) -> tuple[object, ...]:
        return list, (list(self),)


def _filling_first(name: str) -> Callable[..., object]:
    method = getattr(list, name)

    def filled(*arguments: object, **options: object) -> object:
        for argument in arguments:
            if isinstance(argument, MoveList):
                argument._fill()
        return method(*arguments, **options)

    return filled


_NO_USE_OF_ITEMS = {"__class_getitem__", "__getattribute__", "__hash__", "__new__"}
for _name in vars(list).keys() - vars(MoveList).keys() - _NO_USE_OF_ITEMS:
    setattr(MoveList, _name, _filling_first(_name))
