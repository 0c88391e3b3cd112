"""Iterables and iterators.

An iterator runs all at once, when it is first used. That differs from Python if it is not used to its end, or
if it and its consumer affect each other, so those cases are checked.
"""

import enum
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from types import UnionType

from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator import sequences
from cardproof.symbolic.evaluator.comparisons import Opaque, as_items
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import Effects, PathEnded
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Items,
    IteratorCell,
    Thunk,
    Unreadable,
    fixed,
    present,
)

_LONGEST_RANGE = 20_000
_USED = Unreadable("an iterator that is used twice")


@dataclass(frozen=True, eq=False)
class DictView(Opaque):
    cell: Cell
    part: str  # keys, values or items


class Group(IteratorCell):
    """One of `groupby`. Python empties it on moving to the next, so only a loop over `groupby` opens it."""

    members: Items


def listed(run: Evaluation, entries: Entries, part: str) -> Items:
    def item(key: object, value: object) -> object:
        return (
            value
            if part == "values"
            else run.lift(key)
            if part == "keys"
            else fixed(tuple, [run.lift(key), value])
        )

    found = present((guard, item(key, value)) for key, (guard, value) in entries.by_key.items())
    return Items(tuple, found, entries.is_ordered, entries.is_ordered and all(g == TRUE for g, _ in found))


def iterate(run: Evaluation, value: object, is_partial: bool = False, allows_others: bool = False) -> Items:
    """All the items, as a tuple's. It `is_partial` if Python may stop early, or act between two items."""

    def of(each: object) -> object:
        match as_items(each):
            case IteratorCell() as cell:
                return _drained(run, cell, is_partial)
            case Cell() as cell:
                return run.each(run.read(cell), of)
            case Items() as items if items.kind is not UnionType:
                return items.as_kind(tuple)
            case Entries() as entries:
                return listed(run, entries, "keys")
            case DictView(cell, part):
                return run.each(
                    run.read(cell), lambda e: listed(run, e, part) if isinstance(e, Entries) else None
                )
            case str() | range() as plain if len(plain[: _LONGEST_RANGE + 1]) <= _LONGEST_RANGE:
                return fixed(tuple, plain)
            case enum.EnumType() as kind:
                return fixed(tuple, map(run.lift, kind))
        run.give_up("a loop over a value of this type")

    found = run.each(run.readable(value), of)
    assert isinstance(found, Items)
    if not allows_others:
        sequences.require_all(run, found)
    return found


def _drained(run: Evaluation, cell: IteratorCell, is_partial: bool) -> object:
    pending = run.read(cell)
    run.write(cell, _USED)
    first_stop, alive = len(run.stops), run.alive
    with run.watching() as effects:
        items = run.each(pending, lambda each: each.items() if isinstance(each, Thunk) else None)
    if is_partial:
        if any(not isinstance(each, IteratorCell) for each in effects.written | effects.extended):
            run.give_up("an iterator that changes something, and is not simply used up")
        _make_optional(run, first_stop, alive)
    return items


def _make_optional(run: Evaluation, first_stop: int, alive: int) -> None:
    """Python may or may not get as far as the item that fails."""
    circuit, stops = run.circuit, run.stops[first_stop:]
    if any(stop.error for stop in stops):
        is_reached = circuit.boolean()
        is_exact = not run.handlers
        run.stops[first_stop:] = stops = [
            replace(stop, guard=circuit.both(stop.guard, is_reached))
            if stop.error and is_exact
            else replace(stop, error=None, reason="an exception from an iterator, inside `try`")
            if stop.error
            else stop
            for stop in stops
        ]
        run.alive = circuit.both(alive, -circuit.any([stop.guard for stop in stops]))


def surviving(run: Evaluation, produce: Callable[[], object]) -> None:
    """Runs a generator's code. What it gave before it failed still counts, for a consumer that stops early."""
    start = run.here()
    with suppress(PathEnded):
        produce()
        return
    run.conditions, run.changes = start.conditions, start.changes


def lazily(run: Evaluation, sources: Sequence[object], produce: Callable[[], Items]) -> IteratorCell:
    """An iterator over the sources. Python looks at those at once, and they must not change meanwhile."""
    cells = [each.cell if isinstance(each, DictView) else each for v in sources for _, each in run.options(v)]
    for source in sources:
        for guard, each in run.options(run.readable(source)):
            contents = as_items(run.peek(each) if type(each) is Cell else each)
            if not isinstance(
                contents, Items | Entries | IteratorCell | DictView | str | range | enum.EnumType
            ):
                run.give_up_if(guard, "a loop over a value of this type")
    return IteratorCell(_unless_changed(run, [each for each in cells if type(each) is Cell], produce))


def _unless_changed(run: Evaluation, cells: Sequence[Cell], produce: Callable[[], Items]) -> Thunk:
    then, place = [run.peek(cell) for cell in cells], run.place

    def items() -> Items:
        run.place = place
        if any(run.peek(cell) is not old for cell, old in zip(cells, then, strict=True)):
            run.give_up("an iterator over something that has changed since")
        for cell in cells:
            run.read(cell)
        return produce().as_kind(tuple)

    return Thunk(items)


def advance(run: Evaluation, iterator: object, default: Sequence[object]) -> object:
    """`next`."""
    if not isinstance(iterator, IteratorCell):
        run.give_up("next() of a value of this type")
    with run.watching() as effects:
        first_stop = len(run.stops)
        items = iterate(run, iterator, is_partial=True)
    if len(run.stops) == first_stop:  # or a later call would have to fail
        sources = [cell for cell in effects.read if not isinstance(cell, IteratorCell)]
        run.write(iterator, _unless_changed(run, sources, partial(sequences.without_end, run, items, FIRST)))
    first = partial(sequences.at_end, run, items, FIRST)
    is_there = sequences.taken(run, items, 1, FIRST).guards or [-TRUE]
    return run.if_else(is_there[0], first, lambda: default[0] if default else run.raise_(StopIteration))


def require_apart(run: Evaluation, producer: Effects, consumer: Effects) -> None:
    if producer.read & (consumer.written | consumer.extended):
        run.give_up("a loop that changes what it is going through")
