"""`min`, `max` and `sorted`."""

import operator

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import FALSE
from cardproof.symbolic.evaluator import comparisons, sequences
from cardproof.symbolic.evaluator.comparisons import Operator
from cardproof.symbolic.evaluator.natives import NOT_CONSTANT, Evaluation, constant
from cardproof.symbolic.evaluator.numbers import order_family
from cardproof.symbolic.evaluator.values import Items, Kept, in_no_order, merge, present

_SORTED_EXACTLY = 8  # unknown values; more than that come out in any order


def _keys(run: Evaluation, items: Items, key: object) -> list[object]:
    if key is None:
        return items.values
    alive, survivors, first_stop, keys = run.alive, [], len(run.stops), []
    with run.watching() as effects:
        for guard, value in items.entries:
            keys.append(run.where(guard, run.call, key, value))
            survivors.append(run.alive)
            run.alive = run.alive if items.is_ordered else alive
    run.alive = run.circuit.all([alive, *survivors])
    if effects.changed or (run.handlers and any(stop.error for stop in run.stops[first_stop:])):
        run.give_up_since(first_stop, "a key function that changes something, or fails inside `try`")
    return keys


def have_total_order(run: Evaluation, keys: list[object]) -> bool:
    """Then it cannot matter which pairs of them Python compares."""
    found = [set(map(order_family, kinds)) for kinds in comparisons.families(run, keys)]
    if any(Card in kinds for kinds in found):
        found += map(set, zip(*run.natives.card_families, strict=True))
    return all(len(kinds) == 1 and None not in kinds for kinds in found)


def best(run: Evaluation, better: Operator, items: Items, key: object) -> object:
    """The first item that no other is better than. There must be one."""
    circuit, keys = run.circuit, _keys(run, items, key)
    if not items.is_ordered and not have_total_order(run, keys):
        return best(run, better, sequences.dense(run, items), key)
    is_any, top, chosen = FALSE, keys[0], items.values[0]
    for (guard, value), rank in zip(items.entries, keys, strict=True):
        beats = run.holds_where(circuit.both(guard, is_any), comparisons.compare, run, better, rank, top)
        wins = circuit.both(guard, circuit.either(-is_any, beats))
        top = merge(circuit, [(wins, rank), (-wins, top)])
        if items.is_ordered:
            chosen = top if key is None else merge(circuit, [(wins, value), (-wins, chosen)])
        is_any = circuit.either(is_any, guard)
    if items.is_ordered:
        return chosen
    ranks = Items(tuple, tuple(zip(items.guards, keys, strict=True)))
    tied = list(map(circuit.both, items.guards, comparisons.matches(run, ranks, top)))
    marks = sequences.any_entry(run, tied, items.memo, ("best", *tied))
    return merge(circuit, list(zip(marks, items.values, strict=True)))


def in_order(run: Evaluation, items: Items, key: object, reverse: bool) -> Items:
    if len(items.entries) < 2:
        _keys(run, items, key)
        return items
    is_short = items.is_ordered and len(items.entries) <= _SORTED_EXACTLY
    if not is_short and sequences.holds_only_cards(items) and not all(type(v) is Card for v in items.values):
        tally = [(flag, card) for card, flags in sequences.copies(run, items).values() for flag in flags]
        items = Items(tuple, present(tally), is_ordered=False, origin=Kept(items, (), None, True))
    keys = _keys(run, items, key)
    if not have_total_order(run, keys):
        run.give_up("sorting values of these types")
    real = list(map(constant, keys))
    if NOT_CONSTANT not in real:
        order = sorted(range(len(real)), key=real.__getitem__, reverse=reverse)  # type: ignore[arg-type]
        values, ranks = [items.values[n] for n in order], [real[n] for n in order]
        has_ties = any(
            a == b and x is not y for a, b, x, y in zip(ranks, ranks[1:], values, values[1:], strict=False)
        )
        if items.is_ordered or not has_ties:
            origin = Kept(items, (), None, True) if items.origin or items.is_dense else None
            return Items(tuple, tuple(items.entries[n] for n in order), True, items.is_fixed, origin)
    return _by_counting(run, items, keys, reverse) if is_short else in_no_order(items)


def _by_counting(run: Evaluation, items: Items, keys: list[object], reverse: bool) -> Items:
    """An item's place is the number of those that come before it."""
    circuit, guards, size = run.circuit, items.guards, len(keys)
    overtakes = operator.gt if reverse else operator.lt
    before: list[list[int]] = [[] for _ in keys]
    for later in range(size):
        for earlier in range(later):
            both = circuit.both(guards[earlier], guards[later])
            swaps = run.holds_where(both, comparisons.compare, run, overtakes, keys[later], keys[earlier])
            before[earlier].append(circuit.both(both, swaps))
            before[later].append(circuit.both(both, -swaps))
    counts = [circuit.at_least(flags, size) for flags in before]
    filled = circuit.at_least(guards, size)

    def at(place: int) -> object:
        marks = [
            circuit.all([g, each[place], -each[place + 1]]) for g, each in zip(guards, counts, strict=True)
        ]
        return merge(circuit, list(zip(marks, items.values, strict=True)))

    return Items(tuple, present((filled[place + 1], at(place)) for place in range(size)), is_dense=True)
