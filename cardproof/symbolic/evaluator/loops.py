"""Going through items, for a `for` statement or a comprehension.

Items of unknown order are first tried one by one in a fixed order, which is right if each turn only adds to
some result. If a turn does more, the whole evaluation is repeated with that loop on one unknown order.
"""

import ast
from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from cardproof.jit.syntax import name_bound_by, own_nodes
from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.iterators import Group, Groups, iterate
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import OrderMatters
from cardproof.symbolic.evaluator.scopes import OpenLoop, Output, Variables
from cardproof.symbolic.evaluator.values import Cell, Items, Others, Thunk, Unreadable, in_no_order, items_in

Turn = Callable[[object], None]
LoopNode = ast.stmt | ast.expr


class LoopSource(NamedTuple):
    items: Items
    cells: Mapping[Cell, object]  # those that the items came from, with their contents at the time
    opens_groups: bool


def source_of(run: Evaluation, node: LoopNode, iterable: object) -> LoopSource:
    with run.watching() as effects:
        items = iterate(run, iterable, is_partial=True, allows_others=True)
        if not items.is_ordered and node in run.natives.ordered_loops:
            items = sequences.dense(run, items)
    return LoopSource(items, {cell: run.peek(cell) for cell in effects.read}, isinstance(iterable, Groups))


def go_through(
    run: Evaluation, node: LoopNode, source: LoopSource, scope: Variables, turn: Turn, output: Output | None
) -> None:
    def checked_turn(value: object) -> None:
        if source.opens_groups:
            _with_group(run, turn, value)
        else:
            turn(value)
        if any(run.peek(cell) is not old for cell, old in source.cells.items()):
            run.give_up("a loop that changes what it is going through")

    if not source.items.is_ordered:
        _in_any_order(run, node, source, scope, turn, output)
        return
    for guard, value in source.items.entries:
        run.fork([(guard, partial(checked_turn, value)), (-guard, lambda: None)], may_leave=True)


def _with_group(run: Evaluation, turn: Turn, value: object) -> None:
    group = items_in(value).values[1]
    assert isinstance(group, Group)
    run.write(group, Thunk(lambda: group.members))
    turn(value)
    run.write(group, group.initial)


@lru_cache(maxsize=4096)
def _temporaries(node: LoopNode) -> frozenset[str]:
    """The variables that a turn sets, other than by `+=` or the like."""
    nodes = list(own_nodes(ast.Expr(node) if isinstance(node, ast.expr) else node))
    added_to = {id(each.target) for each in nodes if isinstance(each, ast.AugAssign)}
    return frozenset(filter(None, (name_bound_by(each) for each in nodes if id(each) not in added_to)))


def _in_any_order(
    run: Evaluation, node: LoopNode, source: LoopSource, scope: Variables, turn: Turn, output: Output | None
) -> None:
    items, alive, survivors, first_stop = source.items, run.alive, [], len(run.stops)
    owners = [(name, scope.owner(name)) for name in _temporaries(node)]
    cells = {owner.cells[name] for name, owner in owners if owner and name in owner.cells}
    given = len(output.entries) if output else 0
    if any(others in run.open_subsets for others in items.others):
        run.give_up(items.others[0].reason)

    def forget() -> None:
        for cell in cells:
            run.write(cell, Unreadable("a variable of an earlier turn", node))

    run.open_subsets += items.others
    try:
        with run.watching() as effects:
            for guard, value in items.entries:
                if not isinstance(value, Others):
                    forget()
                    run.where(guard, turn, value)
                    survivors.append(run.alive)
                    run.alive = alive
    finally:
        del run.open_subsets[len(run.open_subsets) - len(items.others) :]
    run.alive = run.circuit.all([alive, *survivors])
    forget()
    is_caught = run.handlers and any(stop.error for stop in run.stops[first_stop:])
    interferes = effects.extended & (effects.read | effects.written) or effects.changed & source.cells.keys()
    if is_caught or interferes or effects.written - cells:
        raise OrderMatters(node)
    for cell in effects.extended:
        run.write(cell, run.each(run.peek(cell), partial(_shuffled, run, node, items)), extends=True)
    if output and (items.others or len(output.entries) > given):
        output.is_ordered = False
        output.entries += _others(run, items, run.circuit.all(run.conditions - output.start))


def _others(run: Evaluation, source: Items, guard: int) -> list[tuple[int, object]]:
    """The turns that were not taken may each have given something."""
    found = [(g, each) for g, each in source.entries if isinstance(each, Others)]
    return [(run.circuit.all([guard, g, run.circuit.boolean()]), each) for g, each in found]


def _shuffled(run: Evaluation, node: LoopNode, source: Items, total: object) -> object:
    if isinstance(total, Items):
        if not source.others:
            return in_no_order(total)
        return Items(total.kind, (*total.entries, *_others(run, source, TRUE)), is_ordered=False)
    if type(total) is Cell or (numbers.is_whole(total) and not source.others):
        return total
    raise OrderMatters(node)


def leave(loops: list[OpenLoop]) -> None:
    """For `break` and `return`, which skip whichever items come later."""
    for loop in loops:
        if not loop.is_ordered:
            raise OrderMatters(loop.node)
