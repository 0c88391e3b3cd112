"""Truth, equality, order and membership."""

import operator
from collections.abc import Callable, Hashable, Iterator, Sequence
from enum import Enum
from functools import partial

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE, TRUE, Integer
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, SETS, constant
from cardproof.symbolic.evaluator.paths import Paths
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Instance,
    Items,
    IteratorCell,
    boolean,
    fixed,
    is_atom,
    options_of,
)

Operator = Callable[..., object]


def inside(paths: Paths, value: object, run: Callable[[object], object]) -> object:
    """Runs on each option of a value, or on the contents of one that is mutable."""

    def opened(option: object) -> object:
        if isinstance(option, Cell) and not isinstance(option, IteratorCell):
            return paths.each(paths.read(option), run)
        return run(option)

    return paths.each(paths.readable(value), opened)


def as_items(value: object) -> object:
    """A named tuple as the tuple that it is."""
    is_tuple = isinstance(value, Instance) and issubclass(value.kind, tuple)
    return fixed(tuple, value.fields.values()) if isinstance(value, Instance) and is_tuple else value


def truth(paths: Paths, value: object) -> int:
    circuit, options = paths.circuit, paths.options(value)
    if all(numbers.is_plain(each) for _, each in options):
        true, false = ([guard for guard, each in options if bool(each) is kind] for kind in (True, False))
        return paths.decided(circuit.any(true) if len(true) <= len(false) else -circuit.any(false))

    def of(each: object) -> object:
        match as_items(each):
            case Integer() as term:
                return boolean(-circuit.equal(term, 0))
            case Items() as items:
                return boolean(sequences.has_any(paths, items))
            case Entries(by_key=by_key):
                return boolean(circuit.any([guard for guard, _ in by_key.values()]))
            case Instance() | IteratorCell():
                return True
        return bool(each) if numbers.is_plain(each) else paths.give_up("the truth of a value of this type")

    return paths.literal(inside(paths, value, of))


def _key(atom: object) -> Hashable:
    return (Card, id(atom)) if type(atom) is Card else atom


def equal(paths: Paths, one: object, other: object) -> int:
    circuit, ours, theirs = paths.circuit, paths.options(one), paths.options(other)
    if all(numbers.is_plain(each) for _, each in (*ours, *theirs)):
        guards: dict[Hashable, list[int]] = {}
        for guard, each in theirs:
            guards.setdefault(_key(each), []).append(guard)
        return circuit.any(
            [circuit.both(g, circuit.any(guards[k])) for g, v in ours if (k := _key(v)) in guards]
        )
    if numbers.is_whole(one) and numbers.is_whole(other):
        return circuit.equal(numbers.amount(paths, one), numbers.amount(paths, other))
    if all(numbers.is_plain(each) for _, each in ours):
        one, other = other, one

    def against(each: object) -> object:
        if numbers.is_plain(each) and all(numbers.is_plain(v) for _, v in paths.options(other)):
            return boolean(equal(paths, each, other))
        return inside(paths, other, lambda rival: boolean(_equal(paths, as_items(each), as_items(rival))))

    return paths.literal(inside(paths, one, against))


def _equal(paths: Paths, one: object, other: object) -> int:
    circuit = paths.circuit
    match one, other:
        case Integer(), int() | Integer():
            return circuit.equal(one, other if isinstance(other, Integer) else int(other))
        case int(), Integer():
            return circuit.equal(int(one), other)
        case (Integer(), float()) | (float(), Integer()):
            return equal(paths, numbers.cases(paths, one), numbers.cases(paths, other))
        case Items(), Items() if one.kind in SETS and other.kind in SETS:
            return circuit.both(is_subset(paths, one, other), is_subset(paths, other, one))
        case Items(), Items():
            return _equal_rows(paths, one, other) if one.kind is other.kind else FALSE
        case Instance(), Instance() if one.kind is other.kind:
            return _equal_rows(paths, fixed(tuple, one.fields.values()), fixed(tuple, other.fields.values()))
        case Entries(), Entries() if one.kind is other.kind is dict:
            pairs = [
                [each.by_key.get(k, (FALSE, None)) for each in (one, other)]
                for k in {**one.by_key, **other.by_key}
            ]
            return circuit.all([_equal_entries(paths, *pair) for pair in pairs])
        case Entries(), Entries():
            paths.give_up("== between these dicts")
    for each in (one, other):
        if not (numbers.is_plain(each) or isinstance(each, Integer | Items | Instance | Entries | type)):
            paths.give_up("== on a value of this type")
    return TRUE if is_atom(one) and is_atom(other) and one == other else FALSE


def _equal_entries(paths: Paths, one: tuple[int, object], other: tuple[int, object]) -> int:
    circuit = paths.circuit
    same = paths.holds_where(circuit.both(one[0], other[0]), equal, paths, one[1], other[1])
    return circuit.branch(one[0], circuit.both(other[0], same), -other[0])


def _laid_out(paths: Paths, one: Items, other: Items) -> list[tuple[tuple[int, object], ...]]:
    """Pairs of entries, up to one beyond the end of the shorter."""
    short = min(one, other, key=lambda each: (not each.is_dense, len(each.entries)))
    size = len((laid_out := sequences.dense(paths, short)).entries) + 1
    rows = [
        sequences.taken(paths, laid_out if each is short else each, size, FIRST).entries
        for each in (one, other)
    ]
    return list(zip(*((*row, *[(FALSE, None)] * (size - len(row))) for row in rows), strict=True))


def _equal_rows(paths: Paths, one: Items, other: Items) -> int:
    if one.memo is other.memo and sequences.holds_only_cards(one):
        return TRUE
    same = TRUE
    for ours, theirs in _laid_out(paths, one, other):
        if (same := paths.circuit.both(same, _equal_entries(paths, ours, theirs))) == FALSE:
            break
    return same


def matches(paths: Paths, items: Items, value: object) -> list[int]:
    """For each entry, whether it equals the value. That means nothing if the entry is absent."""
    circuit, options = paths.circuit, paths.options(value)
    real = [(guard, constant(each)) for guard, each in options]
    guards: dict[Hashable, int] = {}
    for guard, each in real:
        guards[_key(each)] = circuit.either(guards.get(_key(each), FALSE), guard)
    found = []
    for guard, item in items.entries:
        if NOT_CONSTANT not in guards and (known := constant(item)) is not NOT_CONSTANT:
            found.append(guards.get(_key(known), FALSE))
        elif numbers.are_atoms(paths, item, value):
            found.append(equal(paths, item, value))
        else:
            found.append(paths.holds_where(guard, equal, paths, item, value))
    return found


def has(paths: Paths, items: Items, value: object) -> int:
    return paths.circuit.any(map(paths.circuit.both, items.guards, matches(paths, items, value)))


def members(paths: Paths, items: Items, others: Items) -> list[int]:
    """For each entry, whether the others have it too."""
    circuit, known, unknown = paths.circuit, dict[Hashable, int](), []
    sequences.require_all(paths, items)
    sequences.require_all(paths, others)
    for guard, value in others.entries:
        if (real := constant(value)) is NOT_CONSTANT:
            unknown.append(
                list(map(partial(circuit.both, guard), _matches_where(paths, guard, items, value)))
            )
        else:
            known[_key(real)] = circuit.either(known.get(_key(real), FALSE), guard)
    constants = Items(tuple, tuple(each for each in others.entries if constant(each[1]) is not NOT_CONSTANT))
    found = []
    for place, (guard, value) in enumerate(items.entries):
        if (real := constant(value)) is NOT_CONSTANT:
            direct = circuit.any(
                map(circuit.both, constants.guards, _matches_where(paths, guard, constants, value))
            )
        else:
            direct = known.get(_key(real), FALSE)
        found.append(circuit.any([direct, *(row[place] for row in unknown)]))
    return found


def _matches_where(paths: Paths, guard: int, items: Items, value: object) -> list[int]:
    return paths.where(guard, matches, paths, items, value) or [FALSE] * len(items.entries)


def is_subset(paths: Paths, items: Items, others: Items) -> int:
    return paths.circuit.all(map(paths.circuit.implies, items.guards, members(paths, items, others)))


def compare(paths: Paths, function: Operator, one: object, other: object) -> int:
    """For <, <=, > and >=."""
    if numbers.are_atoms(paths, one, other):
        return paths.literal(numbers.natively(paths, function, one, other))
    if numbers.is_whole(one) and numbers.is_whole(other):
        return paths.literal(numbers.on_terms(paths, function, one, other))

    def of(ours: object, theirs: object) -> object:
        ours, theirs = as_items(ours), as_items(theirs)
        if numbers.are_scalars(paths, ours, theirs):
            is_linear = numbers.is_whole(ours) and numbers.is_whole(theirs)
            return (numbers.on_terms if is_linear else numbers.natively)(paths, function, ours, theirs)
        match ours, theirs:
            case Items(), Items() if ours.kind in SETS and theirs.kind in SETS:
                below, above = is_subset(paths, ours, theirs), is_subset(paths, theirs, ours)
                if function in (operator.gt, operator.ge):
                    below, above = above, below
                return boolean(
                    paths.circuit.both(below, -above if function in (operator.lt, operator.gt) else TRUE)
                )
            case Items(), Items() if ours.kind is theirs.kind:
                return _in_order(paths, function, _laid_out(paths, ours, theirs))
            case Instance(), Instance() if ours.kind is theirs.kind and _is_ordered(ours.kind):
                return of(fixed(tuple, ours.fields.values()), fixed(tuple, theirs.fields.values()))
        return paths.give_up("a comparison of values of these types")

    return paths.literal(inside(paths, one, lambda ours: inside(paths, other, partial(of, ours))))


def _is_ordered(kind: type) -> bool:
    return bool(getattr(vars(kind).get("__dataclass_params__"), "order", False))


def _in_order(paths: Paths, function: Operator, pairs: Sequence[tuple[tuple[int, object], ...]]) -> object:
    """The first pair that differs decides, or else the lengths."""
    (guard, ours), (other_guard, theirs) = pairs[0]

    def by_items() -> object:
        return paths.if_else(
            equal(paths, ours, theirs),
            lambda: _in_order(paths, function, pairs[1:]),
            lambda: boolean(compare(paths, function, ours, theirs)),
        )

    def by_lengths() -> object:
        return numbers.natively(paths, function, boolean(guard), boolean(other_guard))

    return paths.if_else(paths.circuit.both(guard, other_guard), by_items, by_lengths)


def is_same(paths: Paths, one: object, other: object) -> int:
    """`is`. Whether two equal tuples, numbers or cards are one object is not modelled."""

    def has_identity(value: object) -> bool:
        return value is None or isinstance(value, bool | Enum | Cell | type)

    circuit, pairs = paths.circuit, []
    for guard, ours in paths.options(paths.readable(one)):
        for inner, theirs in paths.options(paths.readable(other)):
            is_kept = any(isinstance(each, Cell) and each.is_frozen for each in (ours, theirs))
            is_doubtful = (
                is_kept and isinstance(ours, Cell) and isinstance(theirs, Cell) and ours is not theirs
            )
            if is_doubtful or not (has_identity(ours) or has_identity(theirs)):
                paths.give_up_if(circuit.both(guard, inner), "`is` between values that may be equal")
            elif ours is theirs:
                pairs.append(circuit.both(guard, inner))
    return circuit.any(pairs)


def types_in(
    paths: Paths, value: object, path: tuple[object, ...] = ()
) -> Iterator[tuple[tuple[object, ...], type]]:
    """The type of each part of a value, with the way to that part."""
    for _, each in options_of(value):
        contents = paths.peek(each) if isinstance(each, Cell) else each
        if isinstance(each, Cell):
            yield path, Cell
            yield from types_in(paths, contents, path)
        elif isinstance(each, Items):
            yield path, each.kind
            for place, item in enumerate(each.values):
                yield from types_in(paths, item, (*path, place if each.is_dense else None))
        elif isinstance(each, Instance):
            yield path, each.kind
            for place, item in enumerate(each.fields.values()):
                yield from types_in(paths, item, (*path, place))
        elif isinstance(each, Entries):
            yield path, each.kind
            for key, (_, item) in each.by_key.items():
                yield path, type(key)
                yield from types_in(paths, item, (*path, None))
        else:
            yield path, int if isinstance(each, Integer) else type(each)


def families(paths: Paths, values: Sequence[object]) -> list[set[type]]:
    """The types that are found at each place in these values. A place in an unordered part is every place."""
    found: dict[tuple[object, ...], set[type]] = {}
    for value in values:
        for path, kind in types_in(paths, value):
            found.setdefault(path, set()).add(kind)
    for path, kinds in found.items():
        for other, more in found.items():
            if len(path) == len(other) and all(
                None in (a, b) or a == b for a, b in zip(other, path, strict=True)
            ):
                kinds |= more
    return list(found.values())


def require_hashable(paths: Paths, values: Sequence[object]) -> None:
    """Also that equal ones are alike, so that it cannot matter which of them a set or a dict keeps."""
    for kinds in families(paths, values):
        if kinds & {Cell, range} or not all(map(_is_data, kinds)):
            paths.give_up("a set or a dict with such a key")
        if any(sum(issubclass(kind, base) for kind in kinds) > 1 for base in ((int, float), str, tuple)):
            paths.give_up("a set or a dict whose keys may be equal but of different types")


def _is_data(kind: type) -> bool:
    is_record = hasattr(kind, "__dataclass_fields__") and kind.__module__.partition(".")[0] != "cardproof"
    return is_record or issubclass(kind, (type(None), int, float, str, Card, Enum, tuple, frozenset))
