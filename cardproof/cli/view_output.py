"""A seat's view as text."""

from collections.abc import Mapping

from cardproof.core.seat_view import known_in
from cardproof.loaders.file.values import show
from cardproof_spec.cards import Card, names
from cardproof_spec.zones import Glimpse, View


def fields_in(view: View) -> dict[str, str]:
    """An empty place, or a fact that is None, has no text."""
    facts = {name: value for name, value in view.facts.items() if name != "rules" and name not in view.places}
    texts = {name: "" if value is None else show(_named(value)) for name, value in facts.items()}
    return texts | {name: _cards_in(name, glimpse) for name, glimpse in view.places.items()}


def changes(before: View, after: View) -> list[str]:
    old, new = fields_in(before), fields_in(after)
    changed = [name for name in old | new if old.get(name, "") != new.get(name, "") and name != "turn"]
    return [f"{name}: {new.get(name) or 'none'}" for name in changed]


def _cards_in(place: str, glimpse: Glimpse) -> str:
    known = names(known_in(place, glimpse))
    return " and ".join(filter(None, [known, f"{glimpse.hidden} hidden" if glimpse.hidden else ""]))


def _named(value: object) -> object:
    """`show` knows the cards of users' games, but not the spec's."""
    if isinstance(value, Card):
        return value.name
    if isinstance(value, Mapping):
        return {key: _named(item) for key, item in value.items()}
    return tuple(map(_named, value)) if type(value) is tuple else value
