"""Cards that are drawn only when the rules look at them.

A tree of every deal would repeat itself for each order of the cards that are never used. So a deal begins as
stand-ins, and the tree branches on a card only when some code reads it.
"""

from functools import cache
from typing import NoReturn, Self

from cardproof.loaders.file.kit import Card


class Looked(BaseException):
    """Not an Exception, so that few of a game's own handlers catch it."""


looked_at: list["Undrawn"] = []  # in case one does


class Undrawn(Card):
    """The card at a `place` of the deal, which is `source` 0, or of the nth shuffle."""

    __slots__ = ("place", "source")
    source: int
    place: int

    def __init__(self, source: int, place: int) -> None:
        object.__setattr__(self, "source", source)
        object.__setattr__(self, "place", place)

    def look(self, *_: object) -> NoReturn:
        looked_at.append(self)
        raise Looked

    name = rank = suit = property(look)
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = __reduce_ex__ = look  # type: ignore[assignment]

    def __deepcopy__(self, _: object) -> Self:
        return self


@cache
def undrawn(source: int, cards: int) -> tuple[Undrawn, ...]:
    return tuple(Undrawn(source, place) for place in range(cards))
