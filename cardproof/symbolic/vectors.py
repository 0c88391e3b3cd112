"""A state as a flat set of flags and amounts, and back."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit, Integer, plus
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.natives import (
    NOT_CONSTANT,
    SETS,
    Evaluation,
    constant,
    is_mutable,
    real_values,
)
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Given,
    Guarded,
    Instance,
    Items,
    Unreadable,
    identity,
    merge,
    present,
)
from cardproof.symbolic.shapes import (
    Composite,
    FieldsShape,
    Guesser,
    PileShape,
    RowShape,
    SetShape,
    StateShape,
)

# The way to a place in the state: a type, then a field or an index, and so on. A name adds what it says of it.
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


class Reading:
    """Builds the state that a vector stands for. With no vector, it builds any state, and makes its vector."""

    def __init__(self, run: Evaluation, vector: Vector | None = None) -> None:
        self.run, self.circuit, self.is_free = run, run.circuit, vector is None
        self.vector, self.layout = vector or Vector(), Layout()

    def _flags(self, names: Sequence[Name], active: int) -> list[int]:
        if self.is_free:
            self.vector.flags |= {name: self.circuit.boolean() for name in names}
            self.run.define(self.circuit.implies(-active, -self.circuit.any(map(self.vector.flag, names))))
        return list(map(self.vector.flag, names))

    def _one_of(self, names: Sequence[Name], active: int) -> list[int]:
        if len(names) == 1:
            return [self.vector.flags.setdefault(names[0], active)]
        flags = self._flags(names, active)
        if self.is_free:
            self.run.define(self.circuit.at_most_one(flags))
            self.run.define(self.circuit.implies(active, self.circuit.any(flags)))
        return flags

    def _amount(self, name: Name, low: int, high: int, active: int) -> Amount:
        if self.is_free:
            self.vector.amounts[name] = self.circuit.integer(low, high)
            self.run.define(self.circuit.implies(-active, self.circuit.equal(self.vector.amounts[name], 0)))
        found = self.vector.amount(name)
        return found if isinstance(found, int) else Integer(found.terms, found.constant, low, high)

    def value(
        self, shape: StateShape, path: Name = (), active: int = TRUE, place: Name | None = None
    ) -> object:
        keys = [*shape.atoms, *[Integer] * bool(shape.numbers), *shape.parts]
        if not keys:
            return Unreadable("a value that no sampled game had")
        names = [(*path, "is", key) for key in keys]
        guards = dict(zip(keys, self._one_of(names, active), strict=True))
        cards = [
            Whereabouts((*path, "is", k), v, place or path) for k, v in shape.atoms.items() if type(v) is Card
        ]
        self.layout.cards += cards
        self.layout.card_slots += [[each.flag for each in cards]] * bool(cards)
        if len(names) > 1 and (
            others := [name for name in names if name not in {each.flag for each in cards}]
        ):
            self.layout.controls.append(others)
        if len(small := [((*path, "is", k), v) for k, v in shape.atoms.items() if type(v) is int]) > 1:
            self.layout.small_numbers.append(small)
        options: list[Guarded] = [(guards[key], atom) for key, atom in shape.atoms.items()]
        if shape.numbers:
            self.layout.counters.append(name := (*path, "number"))
            options.append((guards[Integer], self._amount(name, *shape.numbers, guards[Integer])))
        for kind, part in shape.parts.items():
            contents = self._contents(kind, part, (*path, kind), guards[kind])
            options.append((guards[kind], Cell(contents, is_frozen=True) if is_mutable(kind) else contents))
        return merge(self.circuit, options)

    def _contents(self, kind: type, part: Composite, path: Name, active: int) -> object:
        if isinstance(part, PileShape):
            return self._pile(kind, part, path, active)
        if isinstance(part, SetShape):
            self.layout.controls += [[name] for name in [(*path, "has", key) for key in part.members]]
            flags = self._flags([(*path, "has", key) for key in part.members], active)
            return Items(kind, present(zip(flags, part.members.values(), strict=True)), is_ordered=False)
        if isinstance(part, RowShape):
            names = [(*path, "has", place) for place in range(part.shortest, len(part.slots))]
            flags = self._flags(names, active)
            if names:
                self.layout.controls.append(names)
                self.layout.small_numbers.append([(name, 1) for name in names])
                self.run.assume(self.circuit.all(map(self.circuit.implies, flags[1:], flags)))
            guards = [TRUE] * part.shortest + flags
            entries = [
                (guard, self.value(slot, (*path, place), active if guard == TRUE else guard, path))
                for place, (guard, slot) in enumerate(zip(guards, part.slots, strict=True))
            ]
            return Items(kind, present(entries), is_dense=True)
        optional = [(*path, "has", key) for key in part.fields if key in part.optional]
        self.layout.controls += [[name] for name in optional]
        has = dict(zip((name[-1] for name in optional), self._flags(optional, active), strict=True))
        values = {
            key: self.value(each, (*path, key), has.get(key, active)) for key, each in part.fields.items()
        }
        if not issubclass(kind, dict):
            return Instance(kind, {str(name): value for name, value in values.items()})
        by_key = {key: (has.get(key, TRUE), value) for key, value in values.items() if has.get(key) != FALSE}
        return Entries(kind, by_key, part.is_ordered, part.factory)

    def _pile(self, kind: type, part: PileShape, path: Name, active: int) -> Items:
        circuit, run, entries = self.circuit, self.run, []
        for key, (card, most) in part.cards.items():
            names = [(*path, "card", key, copy) for copy in range(most)]
            flags = self._flags(names, active)
            run.assume(circuit.all(map(circuit.implies, flags[1:], flags)))
            self.layout.cards += [Whereabouts(name, card, path) for name in names]
            entries += [(flag, card) for flag in flags]
        self.layout.lengths.append(name := (*path, "length"))
        self.layout.piles[path] = part
        length = self._amount(name, 0, part.longest, active)
        # Tying the length to the cards in full would stall the solver, unless they are few.
        counts = circuit.at_least(
            [flag for flag, _ in entries], len(entries) + 1 if len(entries) <= 16 else 1
        )
        run.assume(
            circuit.all(circuit.iff(flag, circuit.at_most(n, length)) for n, flag in enumerate(counts))
        )
        ends = {}
        for end in sorted(part.ends):
            marks = self._one_of([(*path, "end", end, key) for key in part.cards], counts[1])
            held = [self.vector.flag((*path, "card", key, 0)) for key in part.cards]
            run.assume(circuit.all(map(circuit.implies, marks, held)))
            ends[end] = merge(
                circuit, [(mark, card) for mark, (card, _) in zip(marks, part.cards.values(), strict=True)]
            )

        def card_at(end: int) -> object | None:
            if kind not in SETS:
                part.ends_read.add(end)
            return ends.get(end)

        return Items(kind, present(entries), is_ordered=False, origin=Given(length, card_at))


class Writing:
    """Makes the vector of a state. Where the state may not fit the shape, the evaluation stops."""

    def __init__(self, run: Evaluation, guesser: Guesser) -> None:
        self.run, self.circuit, self.guesser = run, run.circuit, guesser
        self.vector = Vector()
        self.doubles: list[Double] = []
        self._cells: dict[Cell, int] = {}

    def _misfit(self, condition: int, path: Name, widen: Callable[[], None], is_likely: bool = False) -> None:
        if condition != FALSE:
            first = len(self.run.stops)
            field_name = next(fields_in(path), "the state")
            try:
                self.run.give_up_if(
                    condition, f"a value of `{field_name}` unlike those of the sampled games", widen
                )
            finally:
                self.run.stops[first:] = [
                    replace(stop, is_likely=is_likely) for stop in self.run.stops[first:]
                ]

    def _set(self, name: Name, flag: int) -> None:
        self.vector.flags[name] = self.circuit.either(self.vector.flag(name), flag)

    def _add(self, name: Name, amount: Amount, guard: int) -> None:
        self.vector.amounts[name] = plus(self.vector.amount(name), self.circuit.select(guard, amount, 0))

    def value(self, shape: StateShape, value: object, path: Name = (), active: int = TRUE) -> None:
        options, circuit = self.run.options(value), self.circuit
        terms = [(g, each) for g, each in options if shape.numbers and type(each) in (int, Integer)]
        if terms:
            guard = (
                active
                if len(terms) == len(options)
                else circuit.both(active, circuit.any(g for g, _ in terms))
            )
            self._set((*path, "is", Integer), guard)
            self._add((*path, "number"), numbers.amount(self.run, merge(circuit, terms)), guard)
        for inner, each in options:
            guard = circuit.both(active, inner)
            if identity(each) in shape.atoms:
                self._set((*path, "is", identity(each)), guard)
            elif not (terms and type(each) in (int, Integer)) and not numbers.is_plain(each):
                self.run.where(inner, partial(self._option, shape, each, path, guard))
        new = [
            (g, each)
            for g, each in options
            if numbers.is_plain(each)
            and identity(each) not in shape.atoms
            and not (terms and type(each) is int)
        ]
        widen = partial(self.guesser.add_atoms, shape, [each for _, each in new])
        self._misfit(circuit.any([g for g, _ in new]), path, widen, _is_bare(shape))

    def _option(self, shape: StateShape, value: object, path: Name, guard: int) -> None:
        circuit, run, widen = self.circuit, self.run, partial(self.guesser.widen, shape, value)
        if isinstance(value, Integer):
            flags = {
                key: circuit.equal(value, each) for key, each in shape.atoms.items() if type(each) is int
            }
            self._misfit(-circuit.any(flags.values()), path, widen)
            for key, flag in flags.items():
                self._set((*path, "is", key), circuit.both(guard, flag))
            return
        if type(value) is Cell:
            run.give_up_if(self._cells.get(value, FALSE), "a state that holds one mutable object twice")
            self._cells[value] = circuit.either(self._cells.get(value, FALSE), guard)
        for inner, each in run.options(run.readable(run.peek(value) if type(value) is Cell else value)):
            part = shape.parts.get(each.kind) if isinstance(each, Items | Entries | Instance) else None
            widen = partial(self.guesser.widen, shape, settled(run, each))
            if part is None or not isinstance(each, Items | Entries | Instance):
                self._misfit(inner, path, widen, _is_bare(shape))
            else:
                self._set((*path, "is", each.kind), here := circuit.both(guard, inner))
                run.where(inner, partial(self._contents, part, each, (*path, each.kind), here, widen))

    def _contents(
        self, part: Composite, value: object, path: Name, guard: int, widen: Callable[[], None]
    ) -> None:
        circuit, run = self.circuit, self.run
        match part, value:
            case PileShape(), Items():
                self._pile(part, value, path, guard, widen)
            case SetShape(), Items():
                for held, member in value.entries:
                    found = run.where(held, partial(real_values, run, member))
                    for inner, real in found if isinstance(found, list) else ():
                        is_it = circuit.both(held, inner)
                        if real in part.members and repr(real) == repr(constant(part.members[real])):
                            self._set((*path, "has", real), circuit.both(guard, is_it))
                        else:
                            self._misfit(is_it, path, widen)
            case RowShape(), Items():
                entries = sequences.taken(run, value, len(part.slots) + 1, 0).entries
                guards = [TRUE, *(held for held, _ in entries), *[FALSE] * (len(part.slots) + 1)]
                self._misfit(-guards[part.shortest], path, partial(setattr, part, "shortest", 0))
                self._misfit(guards[len(part.slots) + 1], path, widen, is_likely=not part.slots)
                for place, ((held, each), slot) in enumerate(zip(entries, part.slots, strict=False)):
                    held = TRUE if place < part.shortest else held
                    self._set((*path, "has", place), here := circuit.both(guard, held))
                    run.where(held, partial(self.value, slot, each, (*path, place), here))
            case FieldsShape(), Instance():
                for name, each in value.fields.items():
                    self.value(part.fields[name], each, (*path, name), guard)
            case FieldsShape(), Entries():
                self._dict(part, value, path, guard, widen)

    def _dict(
        self, part: FieldsShape, value: Entries, path: Name, guard: int, widen: Callable[[], None]
    ) -> None:
        circuit, known = self.circuit, {key: key for key in part.fields}
        in_order = value.is_ordered and [k for k in value.by_key if k in known] == [
            k for k in known if k in value.by_key
        ]
        if (part.is_ordered and not in_order) or part.factory is not value.factory:
            self._misfit(TRUE, path, partial(setattr, part, "is_ordered", False))
        for key in {**known, **value.by_key}:
            held, each = value.by_key.get(key, (FALSE, None))
            if repr(known.get(key, NOT_CONSTANT)) != repr(next((k for k in value.by_key if k == key), key)):
                self._misfit(held, path, widen)
                continue
            if key not in part.optional:
                self._misfit(-held, path, partial(part.optional.add, key))
            self._set((*path, "has", key), here := circuit.both(guard, held))
            self.run.where(held, partial(self.value, part.fields[key], each, (*path, key), here))

    def _pile(self, part: PileShape, items: Items, path: Name, guard: int, widen: Callable[[], None]) -> None:
        circuit, run = self.circuit, self.run
        self._add((*path, "length"), numbers.amount(run, sequences.length(run, items)), guard)
        deck, foreign, unseen, doubled = self.guesser.deck, list[int](), list[int](), []
        for key, (_, flags) in sequences.copies(run, items, 1 + max(n for _, n in deck.values())).items():
            most = part.cards[key][1] if key in part.cards else 0
            if most:
                doubled += [(key, flag) for flag in flags[most : most + 1]]
            else:
                (unseen if key in deck else foreign).append(flags[0])
            for copy, flag in enumerate(flags[:most]):
                self._set((*path, "card", key, copy), circuit.both(guard, flag))
        self._misfit(circuit.any(foreign), path, widen)
        self._misfit(circuit.any(unseen), path, partial(part.cards.update, deck), is_likely=True)
        reason = f"a card that is doubled in `{next(fields_in(path))}`"
        self.doubles += [
            Double(path, key, Stop(circuit.both(guard, flag), run.place, reason)) for key, flag in doubled
        ]
        for end in sorted(part.ends) if items.entries else ():
            is_there = sequences.has_any(run, items)
            for inner, card in run.options(run.where(is_there, partial(sequences.at_end, run, items, end))):
                self._set((*path, "end", end, id(card)), circuit.all([guard, is_there, inner]))


def _is_bare(shape: StateShape) -> bool:
    """Whether the samples give no reason to think that they showed all there is."""
    return shape.is_widened or shape.has_rare_values or len(shape.atoms) + len(shape.parts) <= 1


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
            inner = {name: each for name, each in value.fields.items()}
        case FieldsShape(shapes), Entries() if value.by_key.keys() <= shapes.keys():
            inner = {key: each for key, (_, each) in value.by_key.items()}
        case _:
            return False
    vector.flags |= {(*path, "has", key): TRUE for key in inner}
    return all(record(vector, shapes[key], each, (*path, key), with_cards) for key, each in inner.items())


def settled(run: Evaluation, value: object) -> object:
    """The value as it is now, in a form that other evaluations can read."""
    match value:
        case Cell():
            return value if value.is_frozen else Cell(settled(run, run.peek(value)), is_frozen=True)
        case Items() if any(not numbers.is_plain(each) for each in value.values):
            entries = tuple((guard, settled(run, each)) for guard, each in value.entries)
            return Items(value.kind, entries, value.is_ordered, value.is_dense, value.origin, value.memo)
        case Instance(kind, fields):
            return Instance(kind, {name: settled(run, each) for name, each in fields.items()})
        case Entries(kind, by_key, is_ordered, factory):
            return Entries(
                kind, {k: (g, settled(run, each)) for k, (g, each) in by_key.items()}, is_ordered, factory
            )
    options = run.options(value)
    if len(options) == 1 or all(numbers.is_plain(each) for _, each in options):
        return value if options[0][1] is value or len(options) > 1 else settled(run, options[0][1])
    return type(value)(tuple((guard, settled(run, each)) for guard, each in options))  # type: ignore[call-arg]


def same_vector(circuit: Circuit, layout_of: Vector, one: Vector, other: Vector) -> list[int]:
    """A literal for each name in `layout_of`, which says that the two agree on it."""
    flags = [circuit.iff(one.flag(name), other.flag(name)) for name in layout_of.flags]
    return flags + [circuit.equal(one.amount(name), other.amount(name)) for name in layout_of.amounts]
