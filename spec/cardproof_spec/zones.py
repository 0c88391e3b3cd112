"""Where cards lie and who knows them, from which each seat's view follows."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from cardproof_spec.cards import Card


@dataclass(frozen=True)
class Zone:
    """Cards in one place that the same seats know. A place that is partly known is several zones.

    Where a deck has equal cards, a card does not tell where it lies. A hidden zone then gives in `kept_in`
    the state's field, and any index into it, that holds its cards lowest first.
    """

    place: str
    cards: tuple[Card, ...]
    seen_by: Collection[int]
    kept_in: tuple[str] | tuple[str, int] | None = None


@dataclass(frozen=True)
class Glimpse:
    """One place as a seat sees it."""

    known: tuple[Card, ...] = ()
    hidden: int = 0


@dataclass(frozen=True)
class View:
    places: Mapping[str, Glimpse]
    facts: Mapping[str, object]  # all else that the seat knows


def glimpses(zones: Iterable[Zone], seat: int) -> dict[str, Glimpse]:
    places: dict[str, Glimpse] = {}
    for zone in zones:
        so_far = places.get(zone.place, Glimpse())
        if seat in zone.seen_by:
            places[zone.place] = Glimpse(so_far.known + zone.cards, so_far.hidden)
        else:
            places[zone.place] = Glimpse(so_far.known, so_far.hidden + len(zone.cards))
    return places
