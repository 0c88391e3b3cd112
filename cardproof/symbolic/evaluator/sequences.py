"""Tuples and lists whose length, items or order are unknown.

Where the order is not known, an operation that needs it picks any item. That allows more games than the rules
do, so a proof stands, but a witness must be replayed.
"""

from collections.abc import Hashable, Sequence

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE, TRUE, Amount, guessed_range, minus, plus
from cardproof.symbolic.evaluator import numbers
from cardproof.symbolic.evaluator.paths import PathEnded, Paths
from cardproof.symbolic.evaluator.values import (
    FIRST,
    LAST,
    Given,
    Guarded,
    Items,
    Joined,
    Kept,
    Merged,
    Reversed,
    fixed,
    identity,
    items_in,
    merge,
    options_of,
    present,
    select,
)

_SHORT = 8  # entries, whose length is simply counted


def holds_only_cards(items: Items) -> bool:
    return all(type(each) is Card for _, value in items.entries for _, each in options_of(value))


def length(paths: Paths, items: Items) -> object:
    circuit, guards = paths.circuit, items.guards
    if items.is_dense:
        after = [*guards, FALSE]
        return merge(circuit, [(circuit.both(g, -after[n]), n) for n, g in enumerate([TRUE, *guards])])

    def of(part: Items) -> Amount:
        return numbers.amount(paths, length(paths, part))

    require_all(paths, items)
    is_short = sum(guard != TRUE for guard in guards) <= _SHORT
    match None if is_short and not _has_cheap_length(items) else items.origin:
        case Given(total, _):
            return total
        case Kept(whole, dropped, _, _):
            total = minus(of(whole), numbers.amount(paths, numbers.count(paths, dropped, whole.memo)))
            if not _is_one_step(dropped):
                paths.assume(
                    circuit.equal(total, numbers.amount(paths, numbers.count(paths, guards, items.memo)))
                )
            return total
        case Joined(left, right):
            return plus(of(left), of(right))
        case Reversed(forwards):
            return of(forwards)
        case Merged(options):
            found = [(g, paths.where(g, of, part)) for g, part in options]
            return select(circuit, [(g, numbers.amount(paths, each)) for g, each in found])
    return numbers.count(paths, guards, items.memo)


def has_any(paths: Paths, items: Items) -> int:
    if items.is_dense:
        return items.entries[0][0] if items.entries else FALSE
    found = paths.circuit.any(items.guards)
    if items.origin and _has_cheap_length(items):
        paths.assume(paths.circuit.iff(found, numbers.exceeds(paths, length(paths, items), 0)))
    return found


def _has_cheap_length(items: Items) -> bool:
    match items.origin:
        case Kept(whole, dropped, _, _):
            return _is_one_step(dropped) and _has_cheap_length(whole)
        case Joined(left, right):
            return _has_cheap_length(left) and _has_cheap_length(right)
        case Reversed(forwards):
            return _has_cheap_length(forwards)
        case Merged(options):
            return all(_has_cheap_length(part) for _, part in options)
    return bool(items.origin) or items.is_dense or (len(items.entries) <= _SHORT and not items.others)


def _is_one_step(dropped: Sequence[int]) -> bool:
    return sum(guard != TRUE for guard in dropped) <= 1


def require_all(paths: Paths, items: Items) -> None:
    for others in items.others:
        paths.give_up(others.reason)


def kept(paths: Paths, items: Items, entries: Sequence[Guarded], gone: int | None = None) -> Items:
    """Each entry under a guard that implies its old one. If at most one is dropped, `gone` says whether."""
    is_changed = any(new is not old for (_, new), old in zip(entries, items.values, strict=True))
    guards = [guard for guard, _ in entries]
    is_whole = guards == items.guards
    if is_whole and not is_changed:
        return items
    if items.is_ordered and not items.origin:
        is_dense = (is_whole and items.is_dense) or all(abs(guard) == TRUE for guard in guards)
        return Items(items.kind, present(entries), is_dense=is_dense)
    dropped = [paths.circuit.both(old, -new) for old, new in zip(items.guards, guards, strict=True)]
    origin = Kept(
        items, tuple(g for g in (dropped if gone is None else [gone]) if g != FALSE), None, is_changed
    )
    found = Items(items.kind, present(entries), items.is_ordered, origin=origin)
    same = found if is_changed else items.memo.setdefault(("kept", origin.dropped, *guards), found)
    return items_in(same).as_kind(items.kind)


def joined(left: Items, right: Items) -> Items:
    if not left.entries or not right.entries:
        return (left if left.entries else right).as_kind(left.kind)
    is_ordered = left.is_ordered and right.is_ordered
    origin = Joined(left, right) if left.origin or right.origin or not is_ordered else None
    return Items(
        left.kind, left.entries + right.entries, is_ordered, left.is_fixed and right.is_dense, origin
    )


def backwards(items: Items) -> Items:
    if isinstance(items.origin, Reversed):
        return items.origin.forwards.as_kind(items.kind)
    origin = Reversed(items) if items.origin or not items.is_ordered else None
    return Items(items.kind, items.entries[::-1], items.is_ordered, items.is_fixed, origin)


def any_entry(paths: Paths, guards: Sequence[int], memo: dict[Hashable, object], key: Hashable) -> list[int]:
    """Marks any one of the guards that hold. The same key gives the same marks."""
    circuit = paths.circuit
    if len(guards) == 1:
        return list(guards)
    if key not in memo:
        marks = [circuit.both(guard, circuit.boolean()) for guard in guards]
        axioms = circuit.at_most_one(marks), circuit.implies(circuit.any(guards), circuit.any(marks))
        memo[key] = marks, axioms
    found = memo[key]
    assert isinstance(found, tuple)
    for axiom in found[1]:
        paths.define(axiom)
    return list(found[0])


def earliest(paths: Paths, flags: Sequence[int]) -> list[int]:
    """Marks the first flag that holds."""
    circuit, seen, marks = paths.circuit, FALSE, []
    for flag in flags:
        marks.append(circuit.both(flag, -seen))
        seen = circuit.either(seen, flag)
    return marks


def _end_marks(paths: Paths, items: Items, end: int) -> list[int]:
    if not items.is_ordered:
        require_all(paths, items)
        return any_entry(paths, items.guards, items.memo, ("end", end))
    if end == FIRST:
        return earliest(paths, items.guards)
    return earliest(paths, items.guards[::-1])[::-1]


def _known_end(paths: Paths, items: Items, end: int) -> object | None:
    if items.is_ordered or not holds_only_cards(items):
        return None
    match items.origin:
        case Given(_, card_at):
            return card_at(end)
        case Kept(whole, _, int(cut), _) if cut != end:
            return at_end(paths, whole, end)
        case Reversed(forwards):
            return at_end(paths, forwards, LAST - end)
        case Joined(left, right):
            near, far = (left, right) if end == FIRST else (right, left)
            options = [(is_near := has_any(paths, near), near), (-is_near, far)]
        case Merged(parts):
            options = list(parts)
        case _:
            return None
    ends = [(g, paths.where(g, at_end, paths, part, end)) for g, part in present(options) if part.entries]
    return merge(paths.circuit, [pair for pair in ends if pair[1] is not None] or [(TRUE, None)])


def at_end(paths: Paths, items: Items, end: int) -> object:
    """The first or last item. It means nothing if there is none."""
    if not items.entries:
        raise PathEnded
    if items.is_dense and (end == FIRST or items.is_fixed):
        return items.entries[end][1]
    if (card := _known_end(paths, items, end)) is not None:
        return card
    return merge(paths.circuit, list(zip(_end_marks(paths, items, end), items.values, strict=True)))


def without_match(paths: Paths, items: Items, matches: Sequence[int]) -> Items:
    """Removes the first entry that matches. If the order is unknown, all that match must be alike."""
    circuit = paths.circuit
    found = [circuit.both(guard, match) for guard, match in zip(items.guards, matches, strict=True)]
    if items.is_dense:
        moved, entries = FALSE, []
        for (guard, value), mark, later in zip(items.entries, found, [*items.entries[1:], None], strict=True):
            moved, (next_guard, next_value) = circuit.either(moved, mark), later or (FALSE, value)
            shifted = merge(circuit, [(moved, next_value), (-moved, value)])
            entries.append((circuit.branch(moved, next_guard, guard), shifted))
        return Items(items.kind, present(entries), is_dense=True)
    marks = _earliest_alike(paths, items, found) if holds_only_cards(items) else earliest(paths, found)
    entries = [(circuit.both(g, -mark), v) for (g, v), mark in zip(items.entries, marks, strict=True)]
    return kept(paths, items, entries, gone=circuit.any(found))


def _earliest_alike(paths: Paths, items: Items, flags: Sequence[int]) -> list[int]:
    """As `earliest`, for flags of entries that equal one card. Two different cards cannot both do that."""
    circuit, marks = paths.circuit, []
    seen: dict[Hashable, int] = {}
    for flag, value in zip(flags, items.values, strict=True):
        key = identity(value) if type(value) is Card else None
        rivals = [seen.get(key, FALSE), seen.get(None, FALSE)] if key else [*seen.values()]
        marks.append(circuit.both(flag, -circuit.any(rivals)))
        seen[key] = circuit.either(seen.get(key, FALSE), flag)
    return marks


def same_atom(paths: Paths, one: object, other: object) -> int:
    """For values whose options are equal only if they are identical, such as cards."""
    guards = {identity(each): guard for guard, each in paths.options(other)}
    both = paths.circuit.both
    return paths.circuit.any([both(g, guards.get(identity(each), FALSE)) for g, each in paths.options(one)])


def without_end(paths: Paths, items: Items, end: int) -> Items:
    circuit = paths.circuit
    if not items.entries:
        return items
    if items.is_dense:
        values = items.values[1:] if end == FIRST else items.values[:-1]
        return Items(items.kind, tuple(zip(items.guards[1:], values, strict=True)), is_dense=True)
    is_there = has_any(paths, items)
    if (card := _known_end(paths, items, end)) is None:
        marks = _end_marks(paths, items, end)
    else:
        guards = {identity(each): guard for guard, each in paths.options(card)}
        matches = [
            circuit.both(guard, guards.get(id(v), FALSE) if type(v) is Card else same_atom(paths, v, card))
            for guard, v in items.entries
        ]
        marks = _earliest_alike(paths, items, matches)
    entries = present((circuit.both(g, -mark), v) for (g, v), mark in zip(items.entries, marks, strict=True))
    is_long = numbers.exceeds(paths, length(paths, items), 0) if _has_cheap_length(items) else is_there
    rest = Items(items.kind, entries, items.is_ordered, origin=Kept(items, (is_long,), end))
    # `is_long` is in the key because it may be right only on this path, and other paths share the memo.
    return items_in(items.memo.setdefault(("without", end, is_long, *marks), rest)).as_kind(items.kind)


def as_dealt(items: Items) -> Items:
    """Marks a shuffled deck. Picks from its two ends might coincide, so it is laid out from its front."""
    items.memo["is dealt"] = True
    return items


def _from_the_front(paths: Paths, items: Items, end: int) -> Items:
    source = items
    while "is dealt" not in source.memo and isinstance(source.origin, Kept):
        source = source.origin.whole
    return (
        dense(paths, items) if end == LAST and "is dealt" in source.memo and not items.is_ordered else items
    )


def dropped(paths: Paths, items: Items, count: int, end: int) -> Items:
    items = _from_the_front(paths, items, end) if count else items
    for _ in range(min(count, len(items.entries))):
        items = without_end(paths, items, end)
    return items


def taken(paths: Paths, items: Items, count: int, end: int) -> Items:
    """Up to so many items, in the order in which they come off that end."""
    items, entries = _from_the_front(paths, items, end), []
    if items.is_dense and end == FIRST:
        return Items(items.kind, items.entries[:count], is_dense=True)
    are_distinct = all(type(v) is Card for v in items.values) and len(set(map(id, items.values))) == len(
        items.entries
    )
    is_counted = bool(items.origin) and _has_cheap_length(items)
    for number in range(min(count, len(items.entries))):
        items = without_end(paths, items, end) if number else items
        guard = has_any(paths, items)
        if is_counted and abs(by_length := numbers.exceeds(paths, length(paths, items), 0)) == TRUE:
            guard = by_length
        if guard == FALSE:
            break
        entries.append((guard, at_end(paths, items, end)))
    if is_counted and entries and length(paths, items) == 1:
        has_any(paths, without_end(paths, items, end))  # for its axiom that no item is left over
    if are_distinct:
        paths.distinct_cards.append({id(card): card for _, card in entries})
    return Items(items.kind, tuple(entries), is_dense=True)


def dense(paths: Paths, items: Items) -> Items:
    """The same items, each at a known place."""
    if items.is_dense or items.is_fixed:
        return Items(items.kind, items.entries, is_dense=True, memo=items.memo)
    total = length(paths, items)
    most = min(len(items.entries), guessed_range(numbers.amount(paths, total))[1])
    if most < len(items.entries):
        paths.give_up_if(
            numbers.exceeds(paths, total, most), f"more than {most} items in a row", paths.widen_ranges
        )
    found = taken(paths, items, most, FIRST)
    has_any(paths, dropped(paths, items, most, FIRST))  # for its axiom that no item is left over
    return found


def item_at(paths: Paths, items: Items, index: int) -> object:
    place = index if index >= 0 else -1 - index
    found = taken(paths, items, place + 1, FIRST if index >= 0 else LAST).entries
    paths.raise_if(-found[place][0] if place < len(found) else TRUE, IndexError)
    return found[place][1]


def by_length(paths: Paths, items: Items) -> list[tuple[int, list[object]]]:
    """The values, for each length that there may be."""
    laid_out = dense(paths, items)
    lengths = paths.options(length(paths, laid_out))
    return [(guard, laid_out.values[:n]) for guard, n in lengths if isinstance(n, int)]


def sliced(paths: Paths, items: Items, part: slice) -> Items:
    start, stop, step = part.start or 0, part.stop, 1 if part.step is None else part.step
    if step == 0:
        paths.raise_(ValueError)
    if items.is_fixed:
        return fixed(items.kind, items.values[part])
    if step == -1 and part.start is stop is None:
        return backwards(items)
    if step == 1 and start >= 0:
        if stop is not None:
            items = taken(paths, items, stop, FIRST) if stop >= 0 else dropped(paths, items, -stop, LAST)
        return dropped(paths, items, start, FIRST)
    if step == 1 and stop is None:
        return backwards(taken(paths, items, -start, LAST))
    if step > 1 and start >= 0 and (stop is None or stop >= 0):
        front = dense(paths, items) if stop is None else taken(paths, items, stop, FIRST)
        return Items(items.kind, front.entries[start::step], is_dense=True)
    rows = [(guard, fixed(items.kind, values[part])) for guard, values in by_length(paths, items)]
    return items_in(merge(paths.circuit, rows))


def with_slice(paths: Paths, items: Items, start: int | None, stop: int | None, new: Items) -> Items:
    """The items after `items[start:stop] = new`."""

    def of(values: Sequence[object]) -> Items:
        first, end, _ = slice(start, stop).indices(len(values))
        return joined(joined(fixed(list, values[:first]), new), fixed(list, values[max(first, end) :]))

    if start and stop is not None:  # they may cross, depending on the length
        return items_in(merge(paths.circuit, [(g, of(values)) for g, values in by_length(paths, items)]))
    before = sliced(paths, items, slice(start)) if start else fixed(list, ())
    after = fixed(list, ()) if stop is None else sliced(paths, items, slice(stop, None))
    return joined(joined(before, new), after)


def copies(paths: Paths, items: Items, most: int | None = None) -> dict[int, tuple[object, list[int]]]:
    """For each card, by its id: whether the items have one copy of it, two, and so on."""
    flags: dict[int, tuple[object, list[int]]] = {}
    for guard, value in items.entries:
        for inner, card in options_of(value):
            flags.setdefault(id(card), (card, []))[1].append(paths.circuit.both(guard, inner))
    return {
        key: (card, paths.circuit.at_least(found, min(len(found), most or len(found)))[1:])
        for key, (card, found) in flags.items()
    }
