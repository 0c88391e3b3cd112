"""Shows that two files are the same game: the same moves, with the same results, from the same states."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import replace
from enum import Enum
from functools import partial

from cardproof.symbolic.circuit import FALSE, TRUE, Integer
from cardproof.symbolic.evaluator import comparisons, numbers, sequences
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, SETS, Evaluation, constant
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    Joined,
    Kept,
    Merged,
    OneOf,
    Reversed,
    boolean,
    identity,
)


class Translation:
    """Turns a value of one file into the other's, whose classes have the same names."""

    def __init__(self, run: Evaluation, names: Mapping[str, object]) -> None:
        self.run, self.names = run, names

    def _class(self, kind: type) -> type:
        found = self.names.get(kind.__name__, kind)
        fields_of = self.run.natives.fields_of
        if (
            not isinstance(found, type)
            or fields_of(found) != fields_of(kind)
            or _style(found) != _style(kind)
        ):
            self.run.give_up(f"a rewrite in which {kind.__name__} has other fields")
        return found

    def __call__(self, value: object) -> object:
        match value:
            case OneOf(options):
                found = tuple((guard, self(each)) for guard, each in options)
                return value if _is_unchanged(found, options) else OneOf(found)
            case Cell():
                return Cell(self(value.initial), is_frozen=True)
            case Instance(kind, fields):
                return Instance(self._class(kind), {name: self(each) for name, each in fields.items()})
            case Items():
                entries = tuple((guard, self(each)) for guard, each in value.entries)
                return (
                    value
                    if _is_unchanged(entries, value.entries)
                    else Items(value.kind, entries, value.is_ordered, value.is_dense)
                )
            case Entries(by_key=by_key):
                keys = [constant(self(self.run.lift(key))) for key in by_key]
                return replace(
                    value, by_key={k: (g, self(v)) for k, (g, v) in zip(keys, by_key.values(), strict=True)}
                )
            case Enum():
                member = getattr(self._class(type(value)), value.name, None)
                return (
                    self.run.lift(member)
                    if isinstance(member, Enum)
                    else self.run.give_up(f"a rewrite without {value}")
                )
        return value


def _style(kind: type) -> Hashable:
    return (
        issubclass(kind, tuple),
        issubclass(kind, Enum),
        getattr(getattr(kind, "__dataclass_params__", None), "frozen", None),
    )


def _is_unchanged(new: Sequence[tuple[int, object]], old: Sequence[tuple[int, object]]) -> bool:
    return all(ours[1] is theirs[1] for ours, theirs in zip(new, old, strict=True))


def surely_same(run: Evaluation, one: object, other: object) -> int:
    """Implies that no program can tell the values apart, even by an order that the model does not know."""
    circuit = run.circuit
    if one is other:
        return TRUE
    if numbers.are_atoms(run, one, other):
        return sequences.same_atom(run, one, other)
    if all(type(each) in (int, Integer) for value in (one, other) for _, each in run.options(value)):
        return comparisons.equal(run, one, other)
    ways = []
    for guard, ours in run.options(one):
        for inner, theirs in run.options(other):
            ways.append(_where(run, circuit.both(guard, inner), partial(_same_option, run, ours, theirs)))
    return circuit.any(ways)


def _where(run: Evaluation, guard: int, test: Callable[[], int]) -> int:
    return run.circuit.both(guard, run.literal(run.where(guard, lambda: boolean(test()))))


def _same_option(run: Evaluation, one: object, other: object) -> int:
    circuit = run.circuit
    match one, other:
        case Cell(), Cell():
            return surely_same(run, run.peek(one), run.peek(other))
        case Instance(), Instance() if one.kind is other.kind:
            return circuit.all(
                [surely_same(run, each, other.fields[name]) for name, each in one.fields.items()]
            )
        case Items(), Items() if one.kind is other.kind:
            return same_members(run, one, other) if one.kind in SETS else _same_row(run, one, other)
        case Entries(), Entries() if one.kind is other.kind and one.factory is other.factory:
            if list(map(repr, one.by_key)) != list(map(repr, other.by_key)) or not (
                one.is_ordered and other.is_ordered
            ):
                return TRUE if one is other else FALSE
            return _same_entries(run, [*one.by_key.values()], [*other.by_key.values()])
    if {type(one), type(other)} <= {int, Integer}:
        return comparisons.equal(run, one, other)
    return TRUE if numbers.is_plain(one) and identity(one) == identity(other) else FALSE


def _same_entries(
    run: Evaluation, ours: Sequence[tuple[int, object]], theirs: Sequence[tuple[int, object]]
) -> int:
    circuit, agreed = run.circuit, []
    for place in range(max(len(ours), len(theirs))):
        (guard, one), (other_guard, other) = (
            [*row[place : place + 1], (FALSE, None)][0] for row in (ours, theirs)
        )
        both = _where(run, circuit.both(guard, other_guard), partial(surely_same, run, one, other))
        agreed.append(circuit.either(both, circuit.both(-guard, -other_guard)))
    return circuit.all(agreed)


def _same_row(run: Evaluation, one: Items, other: Items) -> int:
    circuit = run.circuit
    if one.memo is other.memo and _is_unchanged(one.entries, other.entries):
        return TRUE
    for ours, theirs in ((one, other), (other, one)):
        if isinstance(ours.origin, Merged) and not ours.is_ordered:
            return circuit.any(
                [_where(run, g, partial(_same_row, run, part, theirs)) for g, part in ours.origin.options]
            )
    if (one.is_ordered and other.is_ordered) or one.is_dense or other.is_dense:
        if (
            len(one.entries) == len(other.entries)
            and one.is_ordered
            and other.is_ordered
            and _is_unchanged(one.entries, other.entries)
            and not one.is_dense
        ):
            return _same_entries(run, one.entries, other.entries)
        size = min(len(each.entries) for each in (one, other) if each.is_ordered) + 1
        return _same_entries(run, *(sequences.taken(run, each, size, 0).entries for each in (one, other)))
    match one.origin, other.origin:
        case Joined(left, right), Joined(other_left, other_right):
            return circuit.both(_same_row(run, left, other_left), _same_row(run, right, other_right))
        case Reversed(forwards), Reversed(other_forwards):
            return _same_row(run, forwards, other_forwards)
    neither = circuit.both(-circuit.any(one.guards), -circuit.any(other.guards))
    return circuit.either(neither, _same_remainder(run, one, other))


def _same_remainder(run: Evaluation, one: Items, other: Items) -> int:
    """Two parts of one row are in the same order if they have the same cards, and no card has a copy."""
    sources = [_source(each) for each in (one, other)]
    if not sequences.holds_only_cards(one) or (sources[0] is one and sources[1] is other):
        return FALSE
    circuit, copies = run.circuit, sequences.copies(run, sources[0], 2).values()
    are_distinct = -circuit.any([flag for _, flags in copies for flag in flags[1:]])
    return circuit.all([are_distinct, _same_row(run, *sources), same_members(run, one, other)])


def _source(items: Items) -> Items:
    while isinstance(items.origin, Kept) and not items.origin.is_reordered:
        items = items.origin.whole
    return items


def missing_from(run: Evaluation, items: Items, others: Items) -> list[int]:
    """For each entry, a literal that holds if the others may lack it."""
    circuit, found = run.circuit, []
    sequences.require_all(run, items)
    sequences.require_all(run, others)
    known: dict[Hashable, list[int]] = {}
    for guard, value in others.entries:
        known.setdefault(_exactly(value), []).append(guard)
    for guard, value in items.entries:
        key = _exactly(value)
        rivals = [entry for entry in others.entries if NOT_CONSTANT in (key, _exactly(entry[1]))]
        ways = [
            _where(run, circuit.both(guard, g), partial(surely_same, run, value, each)) for g, each in rivals
        ]
        found.append(
            circuit.both(
                guard, -circuit.any([*ways, *(known.get(key, []) if key is not NOT_CONSTANT else ())])
            )
        )
    return found


def _exactly(value: object) -> Hashable:
    """Tells 1 from True, and a tuple from a named one."""
    if isinstance(value, Instance | Items) and constant(value) is not NOT_CONSTANT:
        inner = value.fields.values() if isinstance(value, Instance) else value.values
        return value.kind, (frozenset if value.kind in SETS else tuple)(map(_exactly, inner))
    return identity(value) if numbers.is_plain(value) else NOT_CONSTANT


def same_members(run: Evaluation, one: Items, other: Items) -> int:
    return -run.circuit.any([*missing_from(run, one, other), *missing_from(run, other, one)])
