"""A state as a flat set of flags and amounts, and back."""

from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit, Integer
from cardproof.symbolic.evaluator.natives import (
    constant,
)
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    identity,
)
from cardproof.symbolic.shapes import (
    FieldsShape,
    PileShape,
    RowShape,
    SetShape,
    StateShape,
)

# The way to a place in the state (a type, then a field or an index, and so on), and then what is said of it.
Name = tuple[Hashable, ...]


@dataclass
class Vector:
    """What is missing is false or 0, as is all that lies in an alternative that the state does not take."""

    flags: dict[Name, int] = field(default_factory=dict)
    amounts: dict[Name, Amount] = field(default_factory=dict)

    def flag(self, name: Name) -> int:
        return self.flags.get(name, FALSE)

    def amount(self, name: Name) -> Amount:
        return self.amounts.get(name, 0)


class Whereabouts(NamedTuple):
    flag: Name
    card: object
    place: Name  # the pile or the row that holds it


class Double(NamedTuple):
    """A pile with more copies of a card than the deck has."""

    pile: Name
    card: int  # its id
    stop: Stop


@dataclass
class Layout:
    """What the names of a vector mean."""

    controls: list[list[Name]] = field(default_factory=list)  # in groups; the flags that are not about cards
    counters: list[Name] = field(default_factory=list)  # amounts
    lengths: list[Name] = field(default_factory=list)  # amounts too, of the piles
    small_numbers: list[list[tuple[Name, int]]] = field(
        default_factory=list
    )  # each is a sum of weighted flags
    cards: list[Whereabouts] = field(default_factory=list)
    card_slots: list[list[Name]] = field(default_factory=list)
    piles: dict[Name, PileShape] = field(default_factory=dict)


def fields_in(name: Name) -> Iterator[Hashable]:
    return (part for part in name if not isinstance(part, type))


def record(
    vector: Vector, shape: StateShape, value: object, path: Name = (), with_cards: bool = True
) -> bool:
    """Writes a real state into the vector, without the evaluator. False if it does not fit the shape."""
    value = value.initial if isinstance(value, Cell) else value
    if type(value) is int and shape.numbers:
        vector.flags[*path, "is", Integer], vector.amounts[*path, "number"] = TRUE, value
        return True
    if not isinstance(value, Items | Entries | Instance):
        vector.flags[*path, "is", identity(value)] = TRUE
        return identity(value) in shape.atoms
    vector.flags[*path, "is", value.kind], path = TRUE, (*path, value.kind)
    match shape.parts.get(value.kind), value:
        case PileShape() as pile, Items():
            vector.amounts[*path, "length"], cards = len(value.entries), value.values if with_cards else []
            names = [
                ("card", key, copy)
                for key, copies in Counter(map(id, cards)).items()
                for copy in range(copies)
            ]
            names += [("end", end, id(cards[end])) for end in pile.ends if cards]
            vector.flags |= {(*path, *name): TRUE for name in names}
            return all(id(card) in pile.cards for card in cards)
        case SetShape(members), Items():
            vector.flags |= {(*path, "has", constant(each)): TRUE for each in value.values}
            return all(constant(each) in members for each in value.values)
        case RowShape(slots, shortest), Items() if shortest <= len(value.entries) <= len(slots):
            inner: dict[Hashable, object] = dict(enumerate(value.values))
            shapes: dict[Hashable, StateShape] = dict(enumerate(slots))
        case FieldsShape(shapes), Instance():
            inner = dict[Hashable, object](value.fields.items())
        case FieldsShape(shapes), Entries() if value.by_key.keys() <= shapes.keys():
            inner = {key: each for key, (_, each) in value.by_key.items()}
        case _:
            return False
    vector.flags |= {(*path, "has", key): TRUE for key in inner}
    return all(record(vector, shapes[key], each, (*path, key), with_cards) for key, each in inner.items())


def same_vector(circuit: Circuit, layout_of: Vector, one: Vector, other: Vector) -> list[int]:
    """A literal for each name in `layout_of`, which says that the two agree on it."""
    flags = [circuit.iff(one.flag(name), other.flag(name)) for name in layout_of.flags]
    return flags + [circuit.equal(one.amount(name), other.amount(name)) for name in layout_of.amounts]
