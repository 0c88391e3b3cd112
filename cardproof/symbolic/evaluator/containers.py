"""Sets and dicts, and the subscripts and membership tests of all containers."""

import enum
import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator import comparisons, numbers, sequences
from cardproof.symbolic.evaluator.comparisons import as_items, inside
from cardproof.symbolic.evaluator.iterators import DictView, added_to, consumed, iterate
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, SETS, Evaluation, constant, real_values
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Guarded,
    Items,
    IteratorCell,
    Kept,
    Others,
    boolean,
    fixed,
    in_no_order,
    is_atom,
    merge,
    present,
)

_FEW_MEMBERS = 20  # unknown ones, which are compared in pairs


def contained(contents: Items | Entries) -> object:
    """A new object with these contents."""
    return contents if contents.kind in (tuple, frozenset) else Cell(contents)


def as_set(run: Evaluation, items: Items, kind: type) -> Items:
    circuit = run.circuit
    entries = [entry for entry in items.entries if not isinstance(entry[1], Others)]
    comparisons.require_hashable(run, [value for _, value in entries])
    unknown = sum(not is_atom(value) for _, value in entries)
    ids = set(map(id, items.values))
    if len(ids) == len(items.entries) and any(ids <= cards.keys() for cards in run.distinct_cards):
        return in_no_order(items).as_kind(kind)
    if 0 < unknown == len(items.entries) <= _FEW_MEMBERS:  # so that its size is seen to be that of the items
        repeats = [
            comparisons.members(run, Items(tuple, (entry,)), Items(tuple, items.entries[:n]))[0]
            for n, entry in enumerate(entries)
        ]
        dropped = tuple(map(circuit.both, items.guards, repeats))
        distinct = [
            (circuit.both(guard, -is_gone), value)
            for (guard, value), is_gone in zip(entries, dropped, strict=True)
        ]
        return Items(kind, present(distinct), is_ordered=False, origin=Kept(items, dropped, None, True))
    if len(entries) > 1 and sequences.holds_only_cards(items):
        distinct = [(flags[0], card) for card, flags in sequences.copies(run, items, 1).values()]
    else:
        known: dict[object, Guarded] = {}
        distinct = []
        for guard, value in entries:
            if (real := constant(value)) is not NOT_CONSTANT:
                known[real] = circuit.either(known.get(real, (FALSE,))[0], guard), value
        for guard, value in (entry for entry in entries if constant(entry[1]) is NOT_CONSTANT):
            earlier = Items(tuple, (*known.values(), *distinct))
            [is_there] = comparisons.members(run, Items(tuple, ((guard, value),)), earlier)
            distinct.append((circuit.both(guard, -is_there), value))
        distinct = [*known.values(), *distinct]
    if [guard for guard, _ in distinct] == items.guards and all(
        map(operator.is_, (v for _, v in distinct), items.values)
    ):
        return in_no_order(items).as_kind(kind)
    others = [entry for entry in items.entries if isinstance(entry[1], Others)]
    return Items(kind, present([*distinct, *others]), is_ordered=False)


def set_operation(run: Evaluation, function: object, one: Items, other: Items) -> Items:
    """The operators -, &, | and ^, on two sets."""
    circuit = run.circuit
    if function is operator.or_ and (
        one.others or other.others or not one.origin or not sequences.holds_only_cards(one)
    ):
        return as_set(run, Items(tuple, one.entries + other.entries, is_ordered=False), one.kind)
    comparisons.require_hashable(run, one.values + other.values)

    def part(items: Items, rivals: Items, sign: int) -> Items:
        flags = comparisons.members(run, items, rivals)
        entries = [
            (circuit.both(g, sign * flag), v) for (g, v), flag in zip(items.entries, flags, strict=True)
        ]
        is_single = sign < 0 and len(rivals.entries) == 1
        gone = circuit.any(map(circuit.both, items.guards, flags)) if is_single else None
        return sequences.kept(run, items, entries, gone)

    if function in (operator.sub, operator.and_):
        return in_no_order(part(one, other, 1 if function is operator.and_ else -1))
    left = one if function is operator.or_ else part(one, other, -1)
    return in_no_order(sequences.joined(left, part(other, one, -1)))


def lookup(run: Evaluation, entries: Entries, key: object) -> Guarded:
    """Whether the dict has the key, and its value if so."""
    found = [
        (run.circuit.both(guard, entry[0]), guard, entry[1])
        for guard, real in real_values(run, key)
        if (entry := entries.by_key.get(real))
    ]
    is_there = run.circuit.any([both for both, _, _ in found])
    return is_there, merge(run.circuit, [(guard, value) for _, guard, value in found] or [(TRUE, None)])


def with_value(run: Evaluation, entries: Entries, key: object, value: object) -> Entries:
    circuit, by_key, is_ordered = run.circuit, dict(entries.by_key), entries.is_ordered
    last = next(reversed(by_key), None)
    for guard, real in present(real_values(run, key)):
        was_there, old = by_key.get(real, (FALSE, value))
        if real in by_key:
            is_ordered &= was_there == TRUE or real == last
        by_key[real] = circuit.either(was_there, guard), merge(circuit, [(guard, value), (-guard, old)])
    kinds = {type(real): real for real in entries.by_key if not isinstance(real, tuple)}
    nested = [real for real in entries.by_key if isinstance(real, tuple)]
    comparisons.require_hashable(run, [key, *map(run.lift, [*kinds.values(), *nested])])
    return replace(entries, by_key=by_key, is_ordered=is_ordered)


def without_key(run: Evaluation, entries: Entries, key: object) -> Entries:
    by_key = dict(entries.by_key)
    for guard, real in real_values(run, key):
        if real in by_key:
            by_key[real] = run.circuit.both(by_key[real][0], -guard), by_key[real][1]
    return replace(entries, by_key={real: entry for real, entry in by_key.items() if entry[0] != FALSE})


def updated(run: Evaluation, entries: Entries, pairs: Items) -> Entries:
    """The dict after each (key, value) has been set in it."""
    keys = [
        constant((run.where(guard, unpacked, run, pair, 2) or [None])[0]) for guard, pair in pairs.entries
    ]
    are_distinct = NOT_CONSTANT not in keys and len(set(keys)) == len(keys)
    pairs = pairs if pairs.is_ordered or are_distinct else sequences.dense(run, pairs)

    def setting(old: Entries, pair: object) -> Entries:
        return with_value(run, old, *unpacked(run, pair, 2))

    for guard, pair in pairs.entries:
        entries = _one_dict(run, entries, run.where(guard, setting, entries, pair), guard)
    return replace(entries, is_ordered=entries.is_ordered and pairs.is_ordered)


def _one_dict(run: Evaluation, old: Entries, new: Entries | None, guard: int) -> Entries:
    if new is None:
        return old
    circuit, by_key = run.circuit, dict(new.by_key)
    for key, entry in by_key.items():
        if entry is not (before := old.by_key.get(key)):
            was_there, value = before or (FALSE, entry[1])
            by_key[key] = (
                circuit.branch(guard, entry[0], was_there),
                merge(circuit, [(guard, entry[1]), (-guard, value)]),
            )
    return replace(new, by_key=by_key)


def counted(run: Evaluation, items: Items) -> Entries:
    flags: dict[Hashable, list[int]] = {}
    comparisons.require_hashable(run, items.values)
    for guard, value in items.entries:
        for inner, real in run.where(guard, real_values, run, value) or ():
            flags.setdefault(real, []).append(run.circuit.both(guard, inner))
    by_key = {
        real: (run.circuit.any(each), numbers.count(run, each, items.memo)) for real, each in flags.items()
    }
    return Entries(Counter, by_key, items.is_fixed and constant(items.as_kind(tuple)) is not NOT_CONSTANT)


def unpacked(run: Evaluation, value: object, count: int) -> list[object]:
    found = sequences.taken(run, consumed(run, value), count + 1, FIRST)
    guards = [TRUE, *found.guards, *[FALSE] * (count + 1)]
    run.raise_if(-run.circuit.both(guards[count], -guards[count + 1]), ValueError)
    return found.values[:count]


def contains(run: Evaluation, container: object, value: object) -> int:
    def of(each: object) -> object:
        match as_items(each):
            case Entries() as entries:
                return boolean(lookup(run, entries, value)[0])
            case Items() as items:
                if items.kind in SETS:
                    comparisons.require_hashable(run, [value])
                return boolean(comparisons.has(run, items, value))
            case str() | range():
                return numbers.natively(run, operator.contains, each, value)
            case DictView(cell, "keys"):
                return boolean(contains(run, cell, value))
            case IteratorCell() | DictView(_, "values"):
                return boolean(comparisons.has(run, iterate(run, each, is_partial=True), value))
        return run.give_up("`in` on a value of this type")

    return run.literal(inside(run, container, of))


def each_index(
    run: Evaluation,
    indexes: Sequence[object],
    then: Callable[..., object],
    known: tuple[int | None, ...] = (),
) -> object:
    """Calls `then` with each combination of whole numbers, or None, that the indexes may be."""
    if not indexes:
        return then(*known)

    def with_index(index: object) -> object:
        if not (index is None or isinstance(index, int)):
            run.give_up("an index of this type")
        return each_index(run, indexes[1:], then, (*known, index if index is None else int(index)))

    return run.each(numbers.cases(run, run.readable(indexes[0])), with_index)


def item_of(run: Evaluation, container: object, key: object) -> object:
    def of(owner: object, each: object) -> object:
        match as_items(each):
            case Items() as items if items.kind not in SETS:
                return each_index(run, [key], partial(_item_at, run, items))
            case Entries() as entries if isinstance(owner, Cell):
                is_there, value = lookup(run, entries, key)
                return run.if_else(is_there, lambda: value, partial(_missing, run, owner, entries, key))
            case str() | range():
                return numbers.natively(run, operator.getitem, each, key)
            case enum.EnumType() as kind:
                run.natives.fields_of(kind)
                return numbers.natively(run, kind.__getitem__, key)
        return run.give_up("a subscript of a value of this type")

    return run.each(container, lambda owner: inside(run, owner, partial(of, owner)))


def _item_at(run: Evaluation, items: Items, index: int | None) -> object:
    return run.give_up("an index of this type") if index is None else sequences.item_at(run, items, index)


def _missing(run: Evaluation, cell: Cell, entries: Entries, key: object) -> object:
    if entries.kind is Counter:
        return 0
    if entries.factory is None:
        run.raise_(KeyError)
    set_item(run, cell, key, value := run.call(entries.factory))
    return value


def slice_of(run: Evaluation, container: object, bounds: Sequence[object]) -> object:
    def of(each: object, *known: int | None) -> object:
        match as_items(each):
            case Items() as items if items.kind not in SETS:
                return sequences.sliced(run, items, slice(*known))
            case str() | range():
                return numbers.natively(run, operator.itemgetter(slice(*known)), each)
        return run.give_up("a slice of a value of this type")

    def boxed(part: object) -> object:
        return contained(part) if isinstance(part, Items) else part

    return run.each(inside(run, container, lambda each: each_index(run, bounds, partial(of, each))), boxed)


def change(run: Evaluation, container: object, new_contents: Callable[..., object]) -> None:
    """Gives a mutable container the contents that the function makes of its present ones."""

    def of(cell: object) -> None:
        if type(cell) is not Cell:
            run.give_up("a change to a value of this type")
        run.write(cell, run.each(run.read(cell), new_contents))

    run.each(container, of)


def spliced(run: Evaluation, items: Items, place: int | None, values: Sequence[object]) -> Items:
    """A list with one item replaced by these."""
    if place is None or items.kind is not list:
        run.give_up("a change to a value of this type")
    sequences.item_at(run, items, place)
    if items.is_dense and place >= 0 and len(values) == 1:
        entries = [(guard, values[0] if n == place else old) for n, (guard, old) in enumerate(items.entries)]
        return Items(list, tuple(entries), is_dense=True)
    before = sequences.sliced(run, items, slice(place))
    after = fixed(list, ()) if place == -1 else sequences.sliced(run, items, slice(place + 1, None))
    return sequences.joined(sequences.joined(before, fixed(list, values)), after)


def set_item(run: Evaluation, container: object, key: object, *value: object) -> None:
    """With no value, deletes the item."""

    def of(contents: object) -> object:
        if isinstance(contents, Items):
            return each_index(run, [key], lambda place: spliced(run, contents, place, value))
        if not isinstance(contents, Entries):
            run.give_up("a change to a value of this type")
        if value:
            return with_value(run, contents, key, *value)
        if contents.kind is not Counter:
            run.raise_if(-lookup(run, contents, key)[0], KeyError)
        return without_key(run, contents, key)

    change(run, container, of)


def set_slice(run: Evaluation, container: object, bounds: Sequence[object], source: object) -> None:
    def of(cell: object) -> None:
        if type(cell) is not Cell or getattr(run.peek(cell), "kind", None) is not list:
            run.give_up("an assignment to a slice of a value of this type")
        new = added_to(run, cell, partial(iterate, run, source), source)

        def replaced(items: Items, start: int | None, stop: int | None) -> Items:
            return sequences.with_slice(run, items, start, stop, new)

        change(run, cell, lambda items: each_index(run, bounds, partial(replaced, items)))

    run.each(container, of)
