"""Loops and comprehensions. An iterator that is used at once is fused with its user, and never made."""

import ast
from collections.abc import Callable, Sequence
from functools import partial

from cardproof.native import layout as at
from cardproof.native.runtime import comparing, iterating, memory, rows
from cardproof.native.setbacks import Reason
from cardproof.native.sources import name_bound_by
from cardproof.native.translating.aliasing import lets_closure_out
from cardproof.native.translating.frames import Variable
from cardproof.native.translating.operands import Constant, Consumer, Lazy, Operand, Word
from cardproof.native.translating.scopes import Scope, evaluate
from cardproof.native.translating.set_order import Tolerance
from cardproof.native.translating.targets import assign, condition


def begun(iterable: Operand, scope: Scope) -> Operand:
    """`iter`, which may fail, and fixes a dict's size, though no item is ever asked for."""
    return iterable if isinstance(iterable, Lazy) else Word(scope.run(iterating.cursor, iterable))


def each(scope: Scope, iterable: Operand, consumer: Consumer) -> None:
    if isinstance(iterable, Lazy):
        iterable.feed(consumer)
        return
    code, frame = scope.code, scope.frame

    def heed_order(row: str) -> None:
        if consumer.doubt:
            consumer.doubt(scope.test(comparing.is_unordered, row))
        else:
            scope.run(comparing.need_order, row)

    heed_order(row := scope.run(iterating.cursor, iterable))
    scope.run(memory.burn, scope.run(memory.size, row))
    source, index, found = frame.variable(row), frame.variable(0), code.slot()
    head, listed, ended, resumed, ready, after = (code.label() for _ in range(6))
    code.begin(head)
    row, place = frame.load(source), frame.load(index)
    code.branch(
        code.get(f"icmp slt i64 {place}, {scope.run(memory.size, row)}"), listed, ended, is_likely=True
    )
    code.begin(ended)
    code.branch(scope.test(iterating.has_ended, row), after, resumed, is_likely=True)
    code.begin(resumed)
    code.store(found, word := scope.run(rows.resume, row))
    heed_order(row)
    code.branch(code.get(f"icmp eq i64 {word}, {scope.number(at.ABSENT)}"), after, ready)
    code.begin(listed)
    code.store(found, scope.run(memory.item, row, place))
    frame.store(index, code.get(f"add nsw i64 {place}, 1"))
    code.begin(ready)
    with frame.maybe(is_loop=True):
        consumer.take(Word(code.load(found)))
    code.jump(head)
    code.begin(after)


def collected(iterator: Lazy, scope: Scope) -> Word:
    """As a list, whose length stays in a register until it is complete."""
    code, frame = scope.code, scope.frame
    row, length = scope.run(rows.new_list), code.slot()
    code.store(length, 0)

    def take_if(flag: str, item: Operand) -> None:
        word, so_far = scope.word(item), code.load(length)
        code.store(code.pointer(scope.run(rows.room_at, row, so_far), 0), word)
        code.store(length, code.get(f"add i64 {so_far}, {code.get(f'zext i1 {flag} to i64')}"))

    def doubt(flag: str) -> None:
        with code.when(flag):
            scope.run(memory.flag, row, at.UNORDERED)

    with frame.maybe():
        iterator.feed(Consumer(partial(take_if, "true"), doubt, take_if))
    scope.run(memory.resize, row, code.load(length))
    return Word(row, is_fresh=True)


def counting(scope: Scope, bounds: Sequence[Operand]) -> Lazy:
    """`range`."""
    code, frame = scope.code, scope.frame
    given = (*([Constant(0)] if len(bounds) == 1 else []), *bounds, Constant(1))[:3]
    start, stop, step = (frame.variable(scope.run(rows.whole, bound)) for bound in given)
    scope.run(memory.insist, frame.load(step))

    def feed(consumer: Consumer) -> None:
        number, head, inside, after = (
            frame.variable(frame.load(start)),
            code.label(),
            code.label(),
            code.label(),
        )
        scope.run(iterating.burn_range, *map(frame.load, (start, stop, step)))
        code.begin(head)
        now = frame.load(number)
        code.branch(scope.test(iterating.is_short_of, now, frame.load(stop), frame.load(step)), inside, after)
        code.begin(inside)
        frame.store(number, code.get(f"add nsw i64 {now}, {frame.load(step)}"))
        with frame.maybe(is_loop=True):
            consumer.take(Word(scope.run(memory.tagged, now)))
        code.jump(head)
        code.begin(after)

    return Lazy(feed, lambda: scope.run(rows.new_range, *map(frame.load, (start, stop, step))), is_range=True)


def loop(
    scope: Scope,
    iterable: Operand,
    take: Callable[[Operand], None],
    tolerance: Tolerance | None,
    consumer: Consumer | None,
) -> None:
    """`consumer` is that of what the body yields."""
    passes_on = consumer.doubt if consumer and tolerance and tolerance.yields else None
    if tolerance is None or (tolerance.yields and not passes_on):
        each(scope, iterable, Consumer(take, None))
        return
    code, frame = scope.code, scope.frame
    scope.doubted = doubted = frame.variable(0)
    since = frame.variable(scope.run(iterating.effects))

    def doubt(flag: str) -> None:
        frame.store(doubted, code.get(f"select i1 {flag}, i64 1, i64 {frame.load(doubted)}"))
        if passes_on:
            passes_on(flag)

    def settle() -> None:
        with scope.when(code.is_set(frame.load(doubted))):
            scope.run(iterating.need_no_effects, frame.load(since))
            for names, unsettle in (
                (tolerance.gathers, iterating.unsettle),
                (tolerance.counts, iterating.unsettle_counts),
            ):
                for name in sorted(names):
                    scope.run(unsettle, scope.look_up(name))

    frame.cleanups.append(settle)
    each(scope, iterable, Consumer(take, doubt))
    frame.cleanups.pop()()


def comprehend(
    scope: Scope,
    clauses: list[ast.comprehension],
    element: ast.expr,
    first: Variable | Operand,
    consumer: Consumer,
) -> None:
    """`scope` is the comprehension's own, and `first` its outermost iterable."""
    nodes = [node for part in (*clauses, element) for node in ast.walk(part)]
    for name in (name for clause in clauses for name in map(name_bound_by, ast.walk(clause.target)) if name):
        scope.names[name] = variable = scope.frame.variable()
        variable.is_reused = scope.frame.loops > 0
    assigns = any(isinstance(node, ast.NamedExpr) for node in nodes)
    later = [element, *(test for clause in clauses for test in clause.ifs), *clauses[1:]]
    tolerance = None if assigns or lets_closure_out(later, set(scope.names)) else Tolerance(yields=True)
    scope.node = None  # so no variable is taken for fresh, and each change counts as an effect

    is_own_variable = isinstance(element, ast.Name) and element.id in scope.names
    sifts = is_own_variable and len(clauses[-1].ifs) == 1 and not scope.unit.has_probes

    def nest(depth: int) -> None:
        if depth == len(clauses):
            scope.probe(element, "element", element)
            consumer.take(evaluate(element, scope))
            return
        clause = clauses[depth]
        if clause.is_async:
            scope.give_up(Reason.UNUSUAL)

        def take(item: Operand) -> None:
            assign(clause.target, item, scope)
            if sifts and consumer.take_if and depth == len(clauses) - 1:
                scope.pass_branch(flag := scope.flag(condition(clause.ifs[0], scope)))
                consumer.take_if(flag, evaluate(element, scope))
                return
            skip, after = scope.code.label(), scope.code.label()
            for test in clause.ifs:
                scope.code.branch(scope.flag(condition(test, scope)), on := scope.code.label(), skip)
                scope.code.begin(on)
            nest(depth + 1)
            scope.code.jump(after)
            scope.code.begin(skip)
            if clause.ifs:
                scope.probe(clause, "skipped")
            scope.code.begin(after)

        loop(scope, evaluate(clause.iter, scope) if depth else scope.taken(first), take, tolerance, consumer)

    nest(0)
