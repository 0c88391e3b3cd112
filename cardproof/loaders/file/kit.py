"""What a game's file imports from cardproof."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TypeVar

from cardproof_spec.cards import RANK_NAMES

T = TypeVar("T")


@dataclass(frozen=True, order=True, slots=True, init=False)
class Card:
    """`Card("star3", 3, "star")`. Cards sort by rank, then suit. A deck may hold equal cards."""

    rank: int = field(default=0, kw_only=True)
    suit: str = field(default="", kw_only=True)
    name: str

    __match_args__ = ("name", "rank", "suit")

    def __init__(self, name: str, rank: int = 0, suit: str = "") -> None:
        """The fields are declared in sort order, which differs from the order of the parameters."""
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "rank", rank)
        object.__setattr__(self, "suit", suit)

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return str(self.name)

    def _repr_html_(self) -> str:
        from cardproof.pages.notebook import draw_cards  # `import cardproof` stays quick

        return draw_cards([self])


class Unmet(ValueError):
    """Raised when a game's `require` fails."""


def require(condition: object, reason: str) -> None:
    """Refuse a move, or a setting of the rules, unless the condition holds."""
    if not condition:
        raise Unmet(reason)


def standard_deck(ranks: str = "23456789TJQKA", suits: str = "cdhs") -> tuple[Card, ...]:
    """Cards such as `Th`, with the ranks 2 to 14 and a letter for a suit."""
    numbers = {name: rank for rank, name in RANK_NAMES.items()}
    wanted = _letters(ranks).upper().replace("10", "T")
    if unknown := [name for name in wanted if name not in numbers]:
        raise ValueError(f"{unknown[0]!r} is not a rank; the ranks are {' '.join(numbers)}")
    return tuple(
        Card(name + suit, rank=numbers[name], suit=suit) for name in wanted for suit in _letters(suits)
    )


def _letters(text: str) -> str:
    return "".join("".join(text).replace(",", " ").split())


def put(items: Iterable[T], index: int, item: T) -> tuple[T, ...]:
    """A copy of `items` with the one at `index` replaced."""
    copy = list(items)
    copy[index] = item
    return tuple(copy)


def without(cards: Iterable[T], *gone: T) -> tuple[T, ...]:
    """A copy of `cards` without one copy of each card in `gone`. All of them must be present."""
    kept = list(cards)
    for card in gone:
        if card not in kept:
            spread = "; for several cards write without(cards, *several)"
            hint = spread if isinstance(card, tuple | list | set | frozenset) else ""
            raise ValueError(f"{card!r} is not among {kept}{hint}")
        kept.remove(card)
    return tuple(kept)
