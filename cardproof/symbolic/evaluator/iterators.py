"""Iterables and iterators.

An iterator runs all at once, when it is first used. That differs from Python if it is not used to its end, or
if it and its consumer affect each other, so those cases are checked.
"""

import enum
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator import sequences
from cardproof.symbolic.evaluator.comparisons import as_items
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import PathEnded
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Instance,
    Items,
    IteratorCell,
    OneOf,
    SymbolicFunction,
    Thunk,
    Unreadable,
    fixed,
    items_in,
    row_of,
)

_LONGEST_RANGE = 20_000
_USED = Unreadable("an iterator that is used twice")


@dataclass(frozen=True, eq=False)
class DictView:
    cell: Cell
    part: str  # keys, values or items


class Group(IteratorCell):
    """One of `groupby`. Python empties it on moving to the next, so only a loop over `groupby` opens it."""

    members: Items


class Groups(IteratorCell):
    """What `groupby` returns."""


def listed(run: Evaluation, entries: Entries, part: str) -> Items:
    def item(key: object, value: object) -> object:
        if part == "items":
            return fixed(tuple, [run.lift(key), value])
        return run.lift(key) if part == "keys" else value

    return row_of(
        ((guard, item(key, value)) for key, (guard, value) in entries.by_key.items()), entries.is_ordered
    )


def iterate(run: Evaluation, value: object, is_partial: bool = False, allows_others: bool = False) -> Items:
    """All the items, as a tuple's. It `is_partial` if Python may stop early, or act between two items."""

    def of(each: object) -> object:
        match as_items(each):
            case IteratorCell() as cell:
                return _drained(run, cell, is_partial)
            case Cell() as cell:
                return run.each(run.read(cell), of)
            case Items() as items:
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
        return run.give_up("a loop over a value of this type")

    found = items_in(run.each(run.readable(value), of))
    if not allows_others:
        sequences.require_all(run, found)
    return found


def consumed(run: Evaluation, value: object, allows_others: bool = False) -> Items:
    """All the items, for a consumer that may fail between two. Inside `try`, it matters what fails first."""
    return iterate(run, value, run.handlers > 0, allows_others)


def added_to(run: Evaluation, container: Cell, produce: Callable[[], Items], source: object) -> Items:
    """What a container takes from a source. In Python, an iterator would see it half filled."""
    first_stop = len(run.stops)
    with run.watching() as effects:
        items = run.where(TRUE, produce)
    is_lazy = any(isinstance(each, IteratorCell) for _, each in run.options(source))
    if is_lazy and container in effects.read | effects.changed:
        run.give_up_since(first_stop, "an iterator that uses the container that it is added to")
    if run.handlers:
        run.doubt_errors(first_stop, "an exception while adding to a container, inside `try`")
    if items is None:
        raise PathEnded
    return items


def _drained(run: Evaluation, cell: IteratorCell, is_partial: bool) -> object:
    pending = run.read(cell)
    run.write(cell, _USED)
    first_stop, alive = len(run.stops), run.alive
    with run.watching() as effects:
        items = run.each(pending, lambda each: each.items() if isinstance(each, Thunk) else None)
    if is_partial:
        if any(not isinstance(each, IteratorCell) for each in effects.changed):
            run.give_up_since(first_stop, "an iterator that changes something, and is not simply used up")
        _make_optional(run, first_stop, alive)
    return items


def _make_optional(run: Evaluation, first_stop: int, alive: int) -> None:
    """Python may or may not get as far as the item that fails."""
    circuit, stops = run.circuit, run.stops[first_stop:]
    if run.handlers:
        run.doubt_errors(first_stop, "an exception from an iterator, inside `try`")
    elif any(stop.error for stop in stops):
        is_reached = circuit.boolean()
        run.stops[first_stop:] = stops = [
            replace(stop, guard=circuit.both(stop.guard, is_reached)) if stop.error else stop
            for stop in stops
        ]
        run.alive = circuit.both(alive, -circuit.any([stop.guard for stop in stops]))


def generate(run: Evaluation, produce: Callable[[], object], is_users: bool) -> None:
    """Runs a generator's code. What it gave before it failed counts, for a consumer that stops early."""
    start, first_stop, yielded = run.here(), len(run.stops), run.yielded
    try:
        produce()
    except PathEnded:
        run.changes = start.changes
    run.conditions, run.yielded = start.conditions, yielded
    # A generator turns StopIteration into RuntimeError. A built-in iterator, such as `map`, just ends.
    error, reason = (RuntimeError, "RuntimeError") if is_users else (None, "StopIteration inside an iterator")
    run.stops[first_stop:] = [
        replace(stop, error=error, reason=reason) if stop.error is StopIteration else stop
        for stop in run.stops[first_stop:]
    ]


def shared_parts(run: Evaluation, value: object) -> set[Cell | SymbolicFunction]:
    """The mutable objects, iterators and closures that can be reached from a value."""
    found, waiting = set[Cell | SymbolicFunction](), [value]
    for each in waiting:
        match each:
            case OneOf(options=entries) | Items(entries=entries):
                waiting += [inner for _, inner in entries]
            case Instance(fields=fields):
                waiting += fields.values()
            case Entries(by_key=by_key, factory=factory):
                waiting += [factory, *(inner for _, inner in by_key.values())]
            case DictView(cell):
                waiting.append(cell)
            case Cell(is_frozen=False) if each not in found:
                found.add(each)
                waiting.append(run.peek(each))
            case SymbolicFunction():
                found.add(each)
    return found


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
