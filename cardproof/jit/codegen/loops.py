"""Loops and comprehensions. An iterator that is consumed at once is fused with its consumer."""

import ast
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from functools import partial

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen.aliases import closure_escapes
from cardproof.jit.codegen.frames import Variable
from cardproof.jit.codegen.loop_roles import LoopEffects, Role
from cardproof.jit.codegen.operands import Arguments, Constant, Consumer, Lazy, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, SetLoop, call, evaluate
from cardproof.jit.codegen.targets import assign, condition
from cardproof.jit.errors import Reason
from cardproof.jit.runtime import comparisons, instructions, iteration, memory, sequences, set_loops
from cardproof.jit.syntax import COMPREHENSIONS, name_bound_by
from cardproof.jit.words import Tagged

# What is checked, after a loop over a set, of each variable that outlives an iteration.
_CHECKS = {
    Role.SUM: set_loops.mark_unordered,
    Role.COUNTS: set_loops.mark_counts_unordered,
    **dict.fromkeys((Role.UNION, Role.INTERSECTION, Role.XOR, Role.PRODUCT), set_loops.guard_commutative),
    **dict.fromkeys((Role.ENTRIES, Role.GROUPS), set_loops.mark_keys_unordered),
}


def start_iterator(iterable: Operand, scope: Scope) -> Operand:
    """Python calls `iter` eagerly, which may raise and fixes a dict's size, even if no item is read."""
    return iterable if isinstance(iterable, Lazy) else Word(scope.run(iteration.cursor, iterable))


def for_each(scope: Scope, iterable: Operand, consumer: Consumer) -> None:
    if isinstance(iterable, Lazy):
        with nullcontext() if iterable.is_range else scope.without_stop_iteration():
            iterable.feed(consumer)
        return
    code, frame = scope.code, scope.frame

    def check_order(seq: IrValue[Tagged]) -> None:
        if consumer.on_unordered:
            consumer.on_unordered(scope.code.is_set(scope.run(comparisons.is_unordered, seq)))
        else:
            scope.run(comparisons.guard_order, seq)

    check_order(seq := scope.run(iteration.cursor, iterable))
    scope.run(memory.use_fuel, scope.run(memory.size, seq))
    source, index, found = frame.variable(seq), frame.variable(scope.literal(0)), code.slot(Tagged)
    head, listed, ended, resumed, ready, after = (code.label() for _ in range(6))
    code.begin(head)
    seq, place = frame.load(source), frame.load(index)
    code.branch(
        code.get(f"icmp slt i64 {place}, {scope.run(memory.size, seq)}"), listed, ended, is_likely=True
    )
    code.begin(ended)
    code.branch(scope.code.is_set(scope.run(iteration.has_ended, seq)), after, resumed, is_likely=True)
    code.begin(resumed)
    code.store(found, word := scope.run(sequences.resume, seq))
    check_order(seq)
    code.branch(code.get(f"icmp eq i64 {word}, {scope.literal(at.ABSENT)}"), after, ready)
    code.begin(listed)
    code.store(found, scope.run(memory.item, seq, place))
    frame.store(index, code.get(f"add nsw i64 {place}, 1"))
    code.begin(ready)
    with frame.maybe(is_loop=True):
        consumer.take(Word(code.load(found)))
    code.jump(head)
    code.begin(after)


def collected(iterator: Lazy, scope: Scope) -> Word:
    """Collects the items into a list. Its length stays in a register until the end."""
    if iterator.collect:
        return iterator.collect()
    code, frame = scope.code, scope.frame
    seq, length = scope.run(sequences.new_list), code.slot(int)
    code.store(length, 0)

    def take_if(flag: str, item: Operand) -> None:
        word, so_far = scope.word(item), code.load(length)
        code.store(code.element(scope.run(sequences.next_slot, seq, so_far)), word)
        code.store(length, code.get(f"add i64 {so_far}, {code.get(f'zext i1 {flag} to i64')}"))

    def on_unordered(flag: str) -> None:
        with code.when(flag):
            scope.run(memory.set_flags, seq, at.UNORDERED)

    with frame.maybe():
        for_each(scope, iterator, Consumer(partial(take_if, "true"), on_unordered, take_if, reads_all=True))
    scope.run(memory.resize, seq, code.load(length))
    return Word(seq, is_fresh=True)


def as_list(iterable: Operand, scope: Scope) -> Operand:
    return call(Constant(list), Arguments([iterable]), scope) if isinstance(iterable, Lazy) else iterable


def counted(iterable: Operand, scope: Scope) -> Word:
    """`len(list(iterable))`, without the list."""
    if isinstance(iterable, Lazy) and iterable.collect:
        return Word(scope.run(instructions.tagged, scope.run(memory.size, iterable.collect())))
    code, length = scope.code, scope.code.slot(int)
    code.store(length, 0)

    def take_if(flag: str, item: Operand) -> None:
        code.store(length, code.get(f"add i64 {code.load(length)}, {code.get(f'zext i1 {flag} to i64')}"))

    with scope.frame.maybe():
        for_each(
            scope, iterable, Consumer(partial(take_if, "true"), lambda flag: None, take_if, reads_all=True)
        )
    return Word(scope.run(instructions.tagged, code.load(length)))


def lazy_range(scope: Scope, bounds: Sequence[Operand]) -> Lazy:
    """`range`, as a lazy iterator."""
    code, frame = scope.code, scope.frame
    given = (*([Constant(0)] if len(bounds) == 1 else []), *bounds, Constant(1))[:3]
    start, stop, step = (frame.variable(scope.run(sequences.as_int, bound)) for bound in given)
    scope.run(memory.guard, frame.load(step))

    def feed(consumer: Consumer) -> None:
        number, head, inside, after = (
            frame.variable(frame.load(start)),
            code.label(),
            code.label(),
            code.label(),
        )
        scope.run(iteration.use_fuel_for_range, frame.load(start), frame.load(stop), frame.load(step))
        code.begin(head)
        now = frame.load(number)
        code.branch(
            scope.code.is_set(scope.run(iteration.is_before_stop, now, frame.load(stop), frame.load(step))),
            inside,
            after,
        )
        code.begin(inside)
        frame.store(number, code.get(f"add nsw i64 {now}, {frame.load(step)}"))
        with frame.maybe(is_loop=True):
            consumer.take(Word(scope.run(instructions.tagged, now)))
        code.jump(head)
        code.begin(after)

    return Lazy(
        feed,
        lambda: scope.run(sequences.new_range, frame.load(start), frame.load(stop), frame.load(step)),
        is_range=True,
    )


def loop(
    scope: Scope,
    iterable: Operand,
    take: Callable[[Operand], None],
    effects: LoopEffects | None,
    consumer: Consumer | None,
    reads_all: bool,
) -> None:
    """Emits a loop. `consumer` receives what the body yields."""
    passes_on = consumer.on_unordered if consumer and effects and effects.yields else None
    if effects is None or (effects.yields and not passes_on):
        for_each(scope, iterable, Consumer(take, None, reads_all=reads_all))
        return
    code, frame = scope.code, scope.frame
    scope.saw_set = saw_set = frame.variable(scope.literal(0))
    since, line, outer = frame.variable(scope.run(set_loops.effects)), scope.line, scope.set_loops
    notes = {name: frame.variable(scope.literal(at.NULL)) for name in sorted(effects.noted)}

    def on_unordered(flag: str) -> None:
        frame.store(saw_set, code.get(f"select i1 {flag}, i64 1, i64 {frame.load(saw_set)}"))
        if passes_on:
            passes_on(flag)

    def flush() -> None:
        with scope.when(code.is_set(frame.load(saw_set))):
            scope.line = line
            scope.locate()
            scope.run(set_loops.guard_no_effects, frame.load(since))
            for name, role in sorted(effects.roles.items()):
                if role is Role.BEST:
                    scope.run(set_loops.guard_no_tie, frame.load(notes[name]))
                elif check := _CHECKS.get(role):
                    scope.run(check, scope.look_up(name))

    def on_exception() -> None:
        """Another item might have raised first."""
        with scope.when(code.is_set(frame.load(saw_set))):
            scope.bail_out(Reason.ESCAPING)

    frame.cleanups.append(flush)
    scope.set_loops = (*outer, SetLoop(effects, saw_set, notes))
    try:
        with scope.on_exception(on_exception):
            for_each(scope, iterable, Consumer(take, on_unordered, reads_all=reads_all))
    finally:
        scope.set_loops = outer
    frame.cleanups.pop()()


def _fused(clause: ast.comprehension, element: ast.expr, item: Operand) -> list[tuple[ast.expr, Operand]]:
    """The targets and parts of an item whose iterators, such as those of `groupby`, need not be stored.

    That is so if each is used once, as an argument of a call in the element.
    """
    if not (isinstance(item, VirtualTuple) and isinstance(clause.target, ast.Tuple)):
        return []
    targets, nodes = clause.target.elts, [node for part in (*clause.ifs, element) for node in ast.walk(part)]
    if len(targets) != len(item.parts) or len({getattr(each, "id", "") for each in targets} - {""}) != len(
        targets
    ):
        return []
    if any(isinstance(node, (*COMPREHENSIONS, ast.Lambda)) for node in nodes):
        return []
    arguments = [each for node in nodes if isinstance(node, ast.Call) for each in node.args]
    for target, part in zip(targets, item.parts, strict=True):
        uses = [node for node in nodes if isinstance(node, ast.Name) and node.id == ast.unparse(target)]
        if isinstance(part, Lazy) and not (len(uses) == 1 and uses[0] in arguments):
            return []
    return list(zip(targets, item.parts, strict=True))


def emit_comprehension(
    scope: Scope,
    clauses: list[ast.comprehension],
    element: ast.expr,
    first: Variable[Tagged] | Operand,
    consumer: Consumer,
) -> None:
    """Emits a comprehension. `scope` is its own scope, and `first` is its outermost iterable."""
    nodes = [node for part in (*clauses, element) for node in ast.walk(part)]
    for name in (name for clause in clauses for name in map(name_bound_by, ast.walk(clause.target)) if name):
        scope.names[name] = variable = scope.frame.unset_variable()
        variable.is_reused = scope.frame.loops > 0
    assigns = any(isinstance(node, ast.NamedExpr) for node in nodes)
    later = [element, *(test for clause in clauses for test in clause.ifs), *clauses[1:]]
    effects = None if assigns or closure_escapes(later, set(scope.names)) else LoopEffects(yields=True)
    scope.node = None  # No variable counts as fresh here, so every mutation is a side effect.

    is_own_variable = isinstance(element, ast.Name) and element.id in scope.names
    is_filter = is_own_variable and len(clauses[-1].ifs) == 1 and not scope.unit.extension.probes

    def nest(depth: int) -> None:
        if depth == len(clauses):
            scope.probe(element, "element", element)
            consumer.take(evaluate(element, scope))
            return
        clause = clauses[depth]
        if clause.is_async:
            scope.bail_out(Reason.EXCEPTION)

        def take(item: Operand) -> None:
            scope.locate()
            if depth == len(clauses) - 1 and (fused := _fused(clause, element, item)):
                saved = dict(scope.names)
                for target, part in fused:
                    if isinstance(part, Lazy):
                        scope.names[ast.unparse(target)] = part
                    else:
                        assign(target, part, scope)
                filter_and_go_on()
                scope.names = saved
            else:
                assign(clause.target, item, scope)
                filter_and_go_on()

        def filter_and_go_on() -> None:
            if is_filter and consumer.take_if and depth == len(clauses) - 1:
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

        items = evaluate(clause.iter, scope) if depth else scope.taken(first)
        loop(scope, items, take, effects, consumer, consumer.reads_all)

    nest(0)
