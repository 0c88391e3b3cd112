"""Makes the vector of a symbolic state."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Integer, plus
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.natives import (
    NOT_CONSTANT,
    Evaluation,
    constant,
    real_values,
)
from cardproof.symbolic.evaluator.paths import Stop
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    identity,
    merge,
    options_of,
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
from cardproof.symbolic.vectors import Double, Name, Vector, fields_in

SHARED_OBJECT = "a state that holds one mutable object twice"


class StateWriter:
    """Where the state may not fit the shape, the evaluation stops."""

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
            run.give_up_if(self._cells.get(value, FALSE), SHARED_OBJECT)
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


def mutables(run: Evaluation, value: object, guard: int = TRUE) -> Iterator[tuple[Cell, int]]:
    """Each mutable object in a value, with the guard under which it is there."""
    for inner, each in options_of(value):
        here, parts = run.circuit.both(guard, inner), list[tuple[int, object]]()
        match each:
            case Cell():
                yield each, here
                parts = [(TRUE, run.peek(each))]
            case Items(entries=entries):
                parts = list(entries)
            case Entries(by_key=by_key):
                parts = list(by_key.values())
            case Instance(fields=fields):
                parts = [(TRUE, field) for field in fields.values()]
        for held, part in parts:
            yield from mutables(run, part, run.circuit.both(here, held))
