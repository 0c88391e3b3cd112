"""Where the cards of a user's state lie, and what each seat sees of it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from random import Random

from cardproof.base.values import parts
from cardproof.loaders.file.definition import brief
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Place, Position
from cardproof.loaders.file.values import cards_within, rebuilt, refilled, with_parts


def places(position: Position) -> list[Place]:
    if position.places is None:
        position.places = [
            place for field in position.definition.zones for place in _places_of(position, field)
        ]
    return position.places


def hidden_from(position: Position, seat: int) -> list[Place]:
    return [place for place in places(position) if seat not in place.seen_by and place.cards]


def _places_of(position: Position, field: str) -> Iterator[Place]:
    definition, players = position.definition, position.rules.players
    audience, value = definition.zones[field], definition.call(getattr, position.state, field)
    if audience in ("everyone", "nobody"):
        yield Place(field, None, cards_within(value), range(players if audience == "everyone" else 0))
        return
    is_indexed = isinstance(value, Mapping | Sequence)
    entries = dict(value if isinstance(value, Mapping) else enumerate(value)) if is_indexed else {}
    if not is_indexed or (audience == "owner" and set(entries) != set(range(players))):
        due = f"an entry for each of the {players} seats" if audience == "owner" else "entries"
        problem = f"by ZONES, `{field}` is a tuple with {due}, but {position.maker}() made it {brief(value)}"
        raise definition.fault("interface", position.maker, problem)
    for index, entry in entries.items():
        seats = [index] if isinstance(audience, str) else definition.call(audience, position.state, index)
        if not isinstance(seats, Iterable) or not all(map(position.is_seat, seats := list(seats))):
            problem = f"the function for `{field}` must return a list of seats, not {brief(seats)}"
            raise definition.fault("interface", "ZONES", problem)
        yield Place(field, index, cards_within(entry), list(seats))


def facts(position: Position, seat: int) -> dict[str, object]:
    """What a seat knows apart from the zones: the game's own view, or else every other field."""
    definition = position.definition
    if "view" not in definition.functions:
        return {name: value for name, value in parts(position.state).items() if name not in definition.zones}
    shown = position.ask("view", seat)
    return (
        {str(name): item for name, item in shown.items()} if isinstance(shown, Mapping) else {"view": shown}
    )


def rearranged(position: Position, hidden: Sequence[Place], rng: Random) -> Position:
    """The position with the cards of these places shuffled among them."""
    cards = [card for place in hidden for card in place.cards]
    return refilled_with(position, hidden, rng.sample(cards, len(cards)))


def refilled_with(position: Position, hidden: Sequence[Place], cards: Iterable[Card]) -> Position:
    others, changes = iter(cards), parts(position.state).copy()

    def refill(entry: object, index: int, item: object) -> object:
        return refilled(item, others) if index == entry else item

    for field, entry, _, _ in hidden:
        value = changes[field]
        if entry is None:
            changes[field] = refilled(value, others)
        elif isinstance(value, Mapping):
            changes[field] = {**value, entry: refilled(value[entry], others)}
        else:
            changes[field] = rebuilt(value, partial(refill, entry))
    return altered(position, changes)


def altered(position: Position, changes: Mapping[str, object]) -> Position:
    other = position.holding(with_parts(position.state, changes))
    other.watched = False
    return other
