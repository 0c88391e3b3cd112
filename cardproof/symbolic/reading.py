"""Builds the symbolic state that a vector stands for."""

from collections.abc import Sequence

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Integer
from cardproof.symbolic.evaluator.natives import (
    SETS,
    Evaluation,
    is_mutable,
)
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Given,
    Guarded,
    Instance,
    Items,
    Unreadable,
    merge,
    present,
)
from cardproof.symbolic.shapes import (
    Composite,
    PileShape,
    RowShape,
    SetShape,
    StateShape,
)
from cardproof.symbolic.vectors import Layout, Name, Vector, Whereabouts

_COUNTED_IN_FULL = 12  # cards that a pile may hold


class StateReader:
    """With no vector, it builds any state, and makes its vector of new variables."""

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
            [flag for flag, _ in entries], len(entries) + 1 if len(entries) <= _COUNTED_IN_FULL else 1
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
