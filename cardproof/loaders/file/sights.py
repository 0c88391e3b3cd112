"""A number for each distinct thing that a seat of a user's game can see."""

from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

from cardproof.base.values import parts
from cardproof.loaders.file import zones
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.values import cards_within, show, snapshot
from cardproof_spec.zones import View

_Zone = tuple[str, tuple[str, ...], int]  # a place, the names of its known cards, and the number hidden


class _Sight(NamedTuple):
    zones: Sequence[_Zone]
    facts: Mapping[str, object]


def _facts_key(facts: Mapping[str, object]) -> Hashable:
    return frozenset(zip(facts, map(snapshot, facts.values()), strict=True))


class Sights:
    """`template` is any position of the game."""

    def __init__(self, template: Position) -> None:
        self._template, self._definition = template, template.definition
        self._has_view = "view" in self._definition.functions
        self._numbers: dict[Hashable, int] = {}
        self._sights: list[_Sight] = []

    def of_state(self, state: object, turn: int | None) -> tuple[int, int]:
        """For both seats. It reads only the cards that they see."""
        if self._has_view:
            facts, other = (zones.facts(self._template.holding(state), seat) for seat in (0, 1))
            key, other_key = _facts_key(facts), _facts_key(other)
        else:
            hidden = self._definition.zones
            facts = other = {name: value for name, value in parts(state).items() if name not in hidden}
            key = other_key = _facts_key(facts)
        seen, other_seen = self._zones(state)
        return self._number(turn, seen, facts, key), self._number(turn, other_seen, other, other_key)

    def _number(self, turn: int | None, seen: list[_Zone], facts: Mapping[str, object], key: Hashable) -> int:
        number = self._numbers.setdefault((turn, frozenset(seen), key), len(self._sights))
        if number == len(self._sights):
            self._sights.append(_Sight(seen, facts))
        return number

    def _zones(self, state: object) -> tuple[list[_Zone], list[_Zone]]:
        first, second = list[_Zone](), list[_Zone]()
        for name, cards, to_first, to_second in self._places(state):
            unseen = name, (), len(cards)
            seen = (name, tuple([card.name for card in cards]), 0) if to_first or to_second else unseen
            first.append(seen if to_first else unseen)
            second.append(seen if to_second else unseen)
        return first, second

    def _places(self, state: object) -> list[tuple[str, list[Card], bool, bool]]:
        """As `zones.places` gives them, which is too slow for the usual zones."""
        found = []
        for field, audience in self._definition.zones.items():
            value = getattr(state, field)
            if audience == "everyone" or audience == "nobody":
                found.append((field, cards_within(value), audience == "everyone", audience == "everyone"))
            elif audience == "owner" and type(value) in (tuple, list) and len(value) == 2:
                found.append((f"{field} 0", cards_within(value[0]), True, False))
                found.append((f"{field} 1", cards_within(value[1]), False, True))
            else:
                places = zones.places(self._template.holding(state))
                return [(each.name, each.cards, 0 in each.seen_by, 1 in each.seen_by) for each in places]
        return found

    def of_view(self, view: View, turn: int | None) -> int | None:
        places = view.places.items()
        seen = ((name, tuple(card.name for card in each.known), each.hidden) for name, each in places)
        return self._numbers.get((turn, frozenset(seen), _facts_key(view.facts)))

    def described(self, number: int) -> dict[str, str]:
        seen, facts = self._sights[number]
        cards = {name: f"{hidden} hidden" if hidden else " ".join(known) for name, known, hidden in seen}
        return cards | {name: self._definition.call(show, fact) for name, fact in facts.items()}
