"""What a user's bot is given of the game."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from cardproof_spec.cards import Card
from cardproof_spec.zones import Glimpse


def known_in(place: str, glimpse: Glimpse) -> Sequence[Card]:
    """A built-in game lists a hand zone by zone. In a user's game its order may matter."""
    is_loose = place.startswith("hand ") and all(isinstance(card, Card) for card in glimpse.known)
    return sorted(glimpse.known) if is_loose else glimpse.known


@dataclass(frozen=True)
class SeatView:
    """Each fact and each place is also an attribute, and places such as `hand 0` and `hand 1` are one."""

    seat: int
    turn: int | None  # the seat that play waits for
    facts: Mapping[str, object]
    places: Mapping[str, Glimpse]
    text: Callable[[object], str] = field(repr=False, compare=False)  # of one of the moves on offer

    @property
    def may_wait(self) -> bool:
        return self.turn != self.seat

    def cards(self, place: str, entry: object = None) -> tuple[Card, ...]:
        """Those that the seat knows to be there."""
        return self._glimpse(place, entry).known

    def count(self, place: str, entry: object = None) -> int:
        """Of all the cards there, known or not."""
        found = self._glimpse(place, entry)
        return len(found.known) + found.hidden

    def _glimpse(self, place: str, entry: object) -> Glimpse:
        if (name := place if entry is None else f"{place} {entry}") not in self.places:
            raise LookupError(f"there is no place '{name}'; the places are {', '.join(self.places)}")
        return self.places[name]

    def __getattr__(self, name: str) -> object:
        if name.startswith("_") or "places" not in vars(self):  # `copy` and `pickle` ask before it is filled
            raise AttributeError(name)
        if name in self.facts:
            return self.facts[name]
        own = [f"hand {self.seat}", f"hands {self.seat}"] if name == "hand" else []
        if place := next((each for each in [name, *own] if each in self.places), None):
            return self.cards(place)
        split = [place.partition(" ") for place in self.places]
        if entries := {entry: self.cards(name, entry) for first, _, entry in split if first == name}:
            is_row = list(entries) == list(map(str, range(len(entries))))
            return tuple(entries.values()) if is_row else entries
        known = dict.fromkeys(["seat", "turn", "may_wait", *self.facts, *(first for first, _, _ in split)])
        raise AttributeError(f"the view has no `{name}`; it has {', '.join(known)}")
