"""A position as named piles and facts, with all cards face up."""

from collections.abc import Sequence
from typing import NamedTuple

from cardproof.core.parts import M, R, S
from cardproof_spec.interface import Spec


class Item(NamedTuple):
    """A pile with the names of its cards, or a fact, which has only text."""

    name: str
    cards: Sequence[str] | None = None
    text: str = ""


def tableau_of(spec: Spec[R, S, M], state: S) -> list[Item]:
    """The facts are the fields of the position's text that are not places."""
    places: dict[str, list[str]] = {}
    for zone in spec.zones(state):
        places.setdefault(zone.place, []).extend(card.name for card in zone.cards)
    items = {name: Item(name, cards) for name, cards in places.items()}
    for line in spec.write_state(state).splitlines():
        name, _, text = line.partition(": ")
        if sorted(text.split()) == sorted(places.get(name, ())) and name in places:
            items[name] = Item(name, text.split())  # zones split a hand by who knows it; this is its order
        else:
            items[name] = Item(name, places.get(name), text)
    return list(items.values())
