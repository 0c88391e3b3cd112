"""A user's state as piles and facts. The state may be invalid."""

from collections import deque
from collections.abc import Iterable, Mapping

from cardproof.base.values import parts
from cardproof.core.tableau import Item
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.values import cards_within, is_atom, show


def tableau(position: Position) -> list[Item]:
    definition, texts = position.definition, position.describe()
    if not texts:
        return []
    try:
        drawn = [
            item
            for zone in definition.zones
            for item in definition.call(piles, zone, definition.call(getattr, position.state, zone))
        ]
    except GameFault:
        return [Item(name, text=text) for name, text in texts.items()]
    rules = [name for name, value in parts(position.state).items() if type(value) is type(position.rules)]
    facts = (Item(name, text=text) for name, text in texts.items() if name not in (*definition.zones, *rules))
    return [*drawn, *facts]


def piles(name: str, value: object) -> list[Item]:
    """Each collection inside a zone is a pile, named by its index, key or field, to any depth."""
    entries = dict(_entries(value))
    is_keyed = isinstance(value, Mapping) and not cards_within(list(value))
    if entries and (is_keyed or any(map(_is_pile, entries.values()))):
        return [item for key, entry in entries.items() for item in piles(f"{name} {show(key)}", entry)]
    if is_atom(value) and value is not None:
        return [Item(name, text=show(value))]
    cards = [card.name for card in cards_within(value)]
    # The text tells what else lies here, such as who played each card, or which cells are free.
    has_more = any(not isinstance(entry, Card) for entry in entries.values())
    return [Item(name, cards, show(value) if has_more else "")]


def _entries(value: object) -> Iterable[tuple[object, object]]:
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, Card) or is_atom(value):
        return ()
    return parts(value).items() or enumerate(value if isinstance(value, tuple | list | deque) else ())


def _is_pile(value: object) -> bool:
    """A card with a label, such as `(seat, card)` or `Slot(card, is_face_up)`, is none."""
    if isinstance(value, Card) or is_atom(value):
        return False
    inside = [entry for _, entry in _entries(value)]
    labels = [entry for entry in inside if is_atom(entry) and entry is not None]
    is_labelled = len(inside) - 1 == len(labels) > 0 and any(isinstance(each, Card) for each in inside)
    return not is_labelled
