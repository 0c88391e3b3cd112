"""Going through items, for a `for` statement or a comprehension.

Items of unknown order are first tried one by one in a fixed order, which is right if each turn only adds to
some result. If a turn does more, the whole evaluation is repeated with that loop on one unknown order.
"""

import ast
from collections.abc import Callable
from functools import lru_cache, partial

from cardproof.jit.syntax import name_bound_by, own_nodes
from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.iterators import Group, iterate, require_apart
from cardproof.symbolic.evaluator.natives import Evaluation
from cardproof.symbolic.evaluator.paths import Effects, OrderMatters
from cardproof.symbolic.evaluator.scopes import OpenLoop, Output, Variables
from cardproof.symbolic.evaluator.values import Cell, Items, Others, Thunk, Unreadable, in_no_order

Turn = Callable[[object], None]


def source_of(run: Evaluation, node: ast.AST, iterable: object) -> tuple[Items, Effects]:
    with run.watching() as effects:
        items = iterate(run, iterable, is_partial=True, allows_others=True)
        if not items.is_ordered and node in run.natives.ordered_loops:
            items = sequences.dense(run, items)
    return items, effects


def go_through(
    run: Evaluation,
    loop: OpenLoop,
    source: tuple[Items, Effects],
    scope: Variables,
    turn: Turn,
    output: Output | None,
) -> None:
    items, producer = source
    with run.watching() as effects:
        if items.is_ordered:
            for guard, value in items.entries:
                run.fork(
                    [(guard, partial(_with_group, run, turn, value)), (-guard, lambda: None)], may_leave=True
                )
        else:
            _in_any_order(run, loop, items, scope, turn, output)
    require_apart(run, producer, effects)


def _with_group(run: Evaluation, turn: Turn, value: object) -> None:
    last = value.values[-1] if isinstance(value, Items) and len(value.entries) == 2 else None
    if not isinstance(last, Group):
        return turn(value)
    run.write(last, Thunk(lambda: last.members))
    turn(value)
    return run.write(last, last.initial)


@lru_cache(maxsize=4096)
def _temporaries(node: ast.AST) -> frozenset[str]:
    """The variables that a turn sets, other than by `+=` or the like."""
    nodes = list(own_nodes(node if isinstance(node, ast.stmt) else ast.Expr(node)))  # type: ignore[arg-type]
    added_to = {id(each.target) for each in nodes if isinstance(each, ast.AugAssign)}
    return frozenset(filter(None, (name_bound_by(each) for each in nodes if id(each) not in added_to)))


def _in_any_order(
    run: Evaluation, loop: OpenLoop, items: Items, scope: Variables, turn: Turn, output: Output | None
) -> None:
    node, alive, survivors, first_stop = loop.node, run.alive, [], len(run.stops)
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
                    run.where(guard, partial(turn, value))
                    survivors.append(run.alive)
                    run.alive = alive
    finally:
        del run.open_subsets[len(run.open_subsets) - len(items.others) :]
    run.alive = run.circuit.all([alive, *survivors])
    forget()
    is_caught = run.handlers and any(stop.error for stop in run.stops[first_stop:])
    if is_caught or effects.written - cells or effects.extended & (effects.read | effects.written):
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


def _shuffled(run: Evaluation, node: ast.AST, source: Items, total: object) -> object:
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
