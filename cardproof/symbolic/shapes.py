"""A guess at the form of a game's states, from examples. A proof must show that no state falls outside it."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import Integer
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, SETS, constant
from cardproof.symbolic.evaluator.numbers import is_plain
from cardproof.symbolic.evaluator.sequences import holds_only_cards
from cardproof.symbolic.evaluator.values import Cell, Entries, Instance, Items, identity, options_of

_FEW_NUMBERS = 6  # that are told apart by flags; a wider range is an integer variable
_OFTEN = 10  # examples. A pile that is so often at its longest seems to be limited by the rules.
_MANY_ROWS = 8  # of cards, such as the fans of a patience, are too many to keep in order
_LONGEST_ROW = 64  # of anything but cards


@dataclass(eq=False)
class PileShape:
    """Cards of which the model keeps the set, the number and perhaps the ends, but not the order."""

    cards: dict[int, tuple[object, int]]  # by id, each with its most copies
    longest: int
    ends: frozenset[int] = frozenset()  # that are kept
    ends_read: set[int] = field(default_factory=set)  # by the rules, so far


@dataclass(eq=False)
class RowShape:
    slots: list["StateShape"]
    shortest: int


@dataclass(eq=False)
class SetShape:
    members: dict[Hashable, object]


@dataclass(eq=False)
class FieldsShape:
    """Of an instance, or of a dict. A dict may lack the `optional` keys."""

    fields: dict[Hashable, "StateShape"]
    optional: set[Hashable] = field(default_factory=set)
    is_ordered: bool = True
    factory: object = None


Composite = PileShape | RowShape | SetShape | FieldsShape


@dataclass(eq=False)
class StateShape:
    """The alternatives at one place in a state."""

    atoms: dict[Hashable, object] = field(default_factory=dict)
    numbers: tuple[int, int] | None = None  # any int; this is the range that was seen
    parts: dict[type, Composite] = field(default_factory=dict)
    examples: list[object] = field(default_factory=list)
    has_rare_values: bool = False  # so the samples may well have missed others
    is_widened: bool = False


class Guesser:
    """`short` is the most cards that are kept in order."""

    def __init__(self, deck: Sequence[object], short: int) -> None:
        self.short, self.size = short, len(deck)
        self.deck: dict[int, tuple[object, int]] = {}
        for card in deck:
            self.deck[id(card)] = card, self.deck.get(id(card), (card, 0))[1] + 1

    def shape_of(self, examples: Iterable[object], is_one_of_many: bool = False) -> StateShape:
        every = [each for value in examples for _, each in options_of(value)]
        distinct, times = {identity(each): each for each in every}, Counter(map(identity, every))
        has_rare = any(
            times[key] < _OFTEN for key, each in distinct.items() if is_plain(each) and type(each) is not Card
        )
        shape = StateShape(examples=list(distinct.values()), has_rare_values=has_rare)
        by_kind: dict[type, list[object]] = {}
        numbers: list[int] = []
        for each in distinct.values():
            contents = each.initial if isinstance(each, Cell) else each
            for _, inner in options_of(contents):
                if isinstance(inner, Items | Entries | Instance):
                    by_kind.setdefault(inner.kind, []).append(inner)
                elif type(inner) is int:
                    numbers.append(inner)
                elif isinstance(inner, Integer):
                    numbers += [inner.low, max(inner.high, inner.low + _FEW_NUMBERS)]
                elif is_plain(inner):
                    shape.atoms[identity(inner)] = inner
        if sum(type(each) is Card for each in shape.atoms.values()) > 1:
            shape.atoms |= {key: card for key, (card, _) in self.deck.items()}
        if numbers and max(numbers) - min(numbers) >= _FEW_NUMBERS and len(set(numbers)) > 2:
            shape.numbers = min(numbers), max(numbers)
        else:
            shape.atoms |= {identity(number): number for number in sorted(numbers)}
        if len(shape.atoms) > 1 and any(isinstance(each, Integer) for each in shape.examples):
            self.widen_numbers(shape, numbers)
        shape.parts = {
            kind: part for kind, found in by_kind.items() if (part := self._part(kind, found, is_one_of_many))
        }
        return shape

    def widen_numbers(self, shape: StateShape, more: Sequence[int] = ()) -> None:
        numbers = [
            *more,
            *(shape.numbers or ()),
            *(each for each in shape.atoms.values() if type(each) is int),
        ]
        shape.atoms = {key: each for key, each in shape.atoms.items() if type(each) is not int}
        shape.numbers = min(numbers, default=0), max(numbers, default=0)

    def widen_ranges(self, shape: StateShape) -> None:
        """Piles may grow to the whole deck, and numbers to twice their range."""
        waiting = [shape]
        for each in waiting:
            if each.numbers:
                low, high = each.numbers
                each.numbers = min(low, 2 * low), 2 * high - low + 1
            for part in each.parts.values():
                if isinstance(part, PileShape):
                    part.longest = self.size
                elif not isinstance(part, SetShape):
                    waiting += dict.fromkeys(
                        part.slots if isinstance(part, RowShape) else part.fields.values()
                    )

    def add_atoms(self, shape: StateShape, atoms: Sequence[object]) -> None:
        """All at once, since one may be unreachable only for want of another."""
        for atom in atoms:
            was_widened = shape.is_widened
            self.widen(shape, atom)
            shape.is_widened = was_widened
        shape.is_widened = True

    def widen(self, shape: StateShape, value: object) -> None:
        """Makes room for a value that did not fit."""
        was_widened, shape.is_widened = shape.is_widened, True
        if isinstance(value, Integer) or (type(value) is int and (was_widened or shape.numbers)):
            self.widen_numbers(shape, [value] if type(value) is int else [])
        elif type(value) is Card:
            shape.atoms |= {key: card for key, (card, _) in self.deck.items()} | {id(value): value}
        elif is_plain(value):
            shape.atoms[identity(value)] = value
        else:
            shape.examples.append(value)
            kind = getattr(value.initial if isinstance(value, Cell) else value, "kind", None)
            if kind in (wider := self.shape_of(shape.examples).parts):
                shape.parts[kind] = wider[kind]

    def _part(self, kind: type, found: Sequence[object], is_one_of_many: bool) -> Composite | None:
        rows = [each for each in found if isinstance(each, Items)]
        if not rows:
            return self._fields(found)
        longest = max(len(row.entries) for row in rows)
        if all(map(holds_only_cards, rows)) and longest > (
            0 if kind in SETS else 1 if is_one_of_many else self.short
        ):
            seen = {id(card) for row in rows for value in row.values for _, card in options_of(value)}
            is_most = 4 * len(seen) > 3 * len(self.deck)
            cards = {key: copies for key, copies in self.deck.items() if is_most or key in seen}
            is_often_reached = sum(len(row.entries) == longest for row in rows) > _OFTEN
            return PileShape(cards, min(longest, self.size) if is_often_reached else self.size)
        if kind in SETS:
            values = [each for row in rows for value in row.values for _, each in options_of(value)]
            return SetShape({real: each for each in values if (real := constant(each)) is not NOT_CONSTANT})
        shortest = min(row.guards.count(1) for row in rows)
        if longest > _LONGEST_ROW:
            return None
        if shortest == longest:
            slots = [self.shape_of(row.values[place] for row in rows) for place in range(longest)]
            if not _are_alike(slots):
                return RowShape(slots, shortest)
        return RowShape(
            [self.shape_of((value for row in rows for value in row.values), longest >= _MANY_ROWS)] * longest,
            shortest,
        )

    def _fields(self, found: Sequence[object]) -> FieldsShape:
        if instances := [each for each in found if isinstance(each, Instance)]:
            names = instances[0].fields
            return FieldsShape(
                {name: self.shape_of(each.fields[name] for each in instances) for name in names}
            )
        dicts = [each for each in found if isinstance(each, Entries)]
        keys = dict.fromkeys(key for each in dicts for key in each.by_key)
        return FieldsShape(
            {key: self.shape_of(each.by_key[key][1] for each in dicts if key in each.by_key) for key in keys},
            {key for key in keys if any(each.by_key.get(key, (-1,))[0] != 1 for each in dicts)},
            all(
                each.is_ordered and [*each.by_key] == [key for key in keys if key in each.by_key]
                for each in dicts
            ),
            dicts[0].factory,
        )


def _are_alike(slots: Sequence[StateShape]) -> bool:
    """Such as each seat's hand. What was seen of one is then a better guess for all."""

    def types(shape: StateShape) -> frozenset[type]:
        return frozenset(
            {*map(type, shape.atoms.values()), *shape.parts, *[int] * bool(shape.numbers)} - {type(None)}
        )

    varies = any(len({constant(each) for each in slot.examples} - {NOT_CONSTANT}) != 1 for slot in slots)
    return varies and len(set(map(types, slots)) - {frozenset()}) == 1
