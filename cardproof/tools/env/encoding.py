"""How a game looks to a learner. Each game's `encoding.py` is an `Encoding`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeVar

from cardproof_spec.cards import Card
from cardproof_spec.zones import View

COMMIT, WAIT = "commit", "wait"


_R = TypeVar("_R", contravariant=True)
_S = TypeVar("_S", contravariant=True)
_M = TypeVar("_M", contravariant=True)


class Encoding(Protocol[_R, _S, _M]):
    def actions(self, rules: _R) -> list[str]: ...

    def spell(self, move: _M) -> tuple[str, ...]:
        """The actions that make a move. None begins another's. After COMMIT, only real choices are asked."""

    def features(self, view: View, seat: int) -> list[int]:
        """Numbers from 0 to 127. They come from a view alone, so they cannot show a hidden card."""

    def may_interrupt(self, view: View) -> list[int]:
        """The seats to ask before the one to act. It must be the same from every seat's view."""

    def rewards(self, start: _S, state: _S) -> Sequence[float] | None:
        """Each seat's, once the episode is over."""


def one_hot(value: object, options: Iterable[object]) -> list[int]:
    return [value == option for option in options]


def counts(cards: Iterable[Card], kinds: Iterable[Card]) -> list[int]:
    held = Counter(cards)
    return [held.get(card, 0) for card in kinds]


def places(items: Iterable[object], kinds: Iterable[object]) -> list[int]:
    """Where each kind last stands among the items, from 1; 0 if nowhere."""
    found = {item: place for place, item in enumerate(items, start=1)}
    return [found.get(kind, 0) for kind in kinds]


def clockwise(seat: int, players: int) -> list[int]:
    return [(seat + steps) % players for steps in range(players)]


def hands(view: View, seats: Iterable[int], kinds: Sequence[Card]) -> list[int]:
    """For each seat: the cards known to be in its hand, then how many more it holds."""
    seen = [view.places[f"hand {seat}"] for seat in seats]
    return [number for hand in seen for number in (*counts(hand.known, kinds), hand.hidden)]
