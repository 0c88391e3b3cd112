"""Executes statements."""

import __future__

import ast
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from cardproof.jit.syntax import name_bound_by
from cardproof.symbolic.circuit import FALSE, TRUE
from cardproof.symbolic.evaluator import containers, loops, methods, numbers, operators, patterns
from cardproof.symbolic.evaluator.expressions import (
    OPERATORS,
    condition,
    define,
    evaluate,
    note_place,
    unpack,
)
from cardproof.symbolic.evaluator.iterators import iterate
from cardproof.symbolic.evaluator.natives import SETS, Evaluation
from cardproof.symbolic.evaluator.paths import Branch, PathEnded
from cardproof.symbolic.evaluator.scopes import OpenLoop, Variables
from cardproof.symbolic.evaluator.values import Cell, Items, Unreadable, boolean, fixed

_IN_ANNOTATIONS = (ast.Name, ast.Attribute, ast.Subscript, ast.Tuple, ast.List, ast.Constant, ast.BinOp)
_MOST_TURNS = 5000  # of a `while`
_MOST_UNSURE_TURNS = 12  # in which it is not known whether it goes on


def execute(run: Evaluation, body: Sequence[ast.stmt], scope: Variables) -> None:
    for node in body:
        note_place(run, node, scope)
        _execute(run, node, scope)


def _execute(run: Evaluation, node: ast.stmt, scope: Variables) -> None:
    call = scope.call
    match node:
        case ast.Return():
            value = evaluate(run, node.value, scope) if node.value else None
            loops.leave(call.loops)
            call.returns.append(run.here(value))
            raise PathEnded
        case ast.Assign():
            value = evaluate(run, node.value, scope)
            for target in node.targets:
                _assign(run, target, value, scope)
        case ast.If():
            holds = condition(run, node.test, scope)
            cases = [(holds, node.body), (-holds, node.orelse)]
            run.fork([(guard, partial(execute, run, body, scope)) for guard, body in cases], may_leave=True)
        case ast.Expr(value=ast.Yield() | ast.YieldFrom() as given) if call.output:
            value = evaluate(run, given.value, scope) if given.value else None
            items = (
                fixed(tuple, [value])
                if isinstance(given, ast.Yield)
                else iterate(run, value, allows_others=True)
            )
            call.output.hand_over(run, items, has_variables=True)
            here = run.circuit.all(run.conditions - call.output.start)
            call.output.entries += [(run.circuit.both(here, guard), each) for guard, each in items.entries]
            call.output.is_ordered &= items.is_ordered
        case ast.Expr():
            evaluate(run, node.value, scope)
        case ast.AugAssign():
            _augment(run, node, scope)
        case ast.AnnAssign(target=ast.Name()):
            if node.value:
                _assign(run, node.target, evaluate(run, node.value, scope), scope)
        case ast.For() | ast.While():
            _loop(run, node, scope)
        case ast.Break() | ast.Continue():
            if isinstance(node, ast.Break):
                loops.leave(call.loops[-1:])
            (call.loops[-1].breaks if isinstance(node, ast.Break) else call.loops[-1].continues).append(
                run.here()
            )
            raise PathEnded
        case ast.Match():
            _match(run, evaluate(run, node.subject, scope), node.cases, scope)
        case ast.Raise(exc=ast.expr() as error):
            _raise(run, error, node.cause, scope)
        case ast.Assert():
            holds = condition(run, node.test, scope)
            if run.handlers and node.msg:
                run.where(-holds, evaluate, run, node.msg, scope)
            run.raise_if(-holds, AssertionError)
        case ast.Try(finalbody=[]):
            _try(run, node, scope)
        case ast.Delete(targets=[ast.Subscript(slice=ast.Slice()) as target]):
            _assign(run, target, fixed(tuple, ()), scope)
        case ast.Delete(targets=[ast.Subscript() as target]):
            containers.set_item(run, evaluate(run, target.value, scope), evaluate(run, target.slice, scope))
        case ast.FunctionDef(decorator_list=[]) if _has_harmless_annotations(node, scope):
            run.write(scope.cell(run, node.name), define(run, node, scope))
        case ast.Pass() | ast.Nonlocal():
            pass
        case _:
            run.give_up(f"`{ast.unparse(node).splitlines()[0]:.40}`")


def _has_harmless_annotations(node: ast.FunctionDef, scope: Variables) -> bool:
    """Python evaluates them with the `def`. One that is built of global types does the same every time."""
    if scope.module.get("annotations") is __future__.annotations:
        return True
    annotations = [each.annotation for each in ast.walk(node.args) if isinstance(each, ast.arg)]
    for annotation in filter(None, [*annotations, node.returns]):
        for part in ast.walk(annotation):
            if isinstance(part, ast.Name) and scope.owner(part.id):
                return False
            if isinstance(part, ast.expr) and not isinstance(part, _IN_ANNOTATIONS):
                return False
        try:
            eval(compile(ast.Expression(annotation), "<annotation>", "eval"), dict(scope.module))
        except Exception:
            return False
    return True


def _assign(run: Evaluation, target: ast.expr, value: object, scope: Variables) -> None:
    match target:
        case ast.Name():
            run.write(scope.cell(run, target.id), value)
        case ast.Tuple() | ast.List():
            for part, each in zip(target.elts, unpack(run, target.elts, value), strict=True):
                _assign(run, part.value if isinstance(part, ast.Starred) else part, each, scope)
        case ast.Attribute():
            methods.set_attribute(run, evaluate(run, target.value, scope), target.attr, value)
        case ast.Subscript() if not isinstance(target.slice, ast.Slice):
            containers.set_item(
                run, evaluate(run, target.value, scope), evaluate(run, target.slice, scope), value
            )
        case ast.Subscript(slice=ast.Slice(lower=lower, upper=upper, step=None)):
            owner = evaluate(run, target.value, scope)
            bounds = [evaluate(run, each, scope) if each else None for each in (lower, upper)]
            containers.set_slice(run, owner, bounds, value)
        case _:
            run.give_up("an assignment to a slice with a step")


def _augment(run: Evaluation, node: ast.AugAssign, scope: Variables) -> None:
    function, target = OPERATORS[type(node.op)], node.target

    def combined(old: object) -> object:
        return operators.in_place(run, function, old, evaluate(run, node.value, scope))

    if isinstance(target, ast.Name):
        cell = scope.cell(run, target.id)
        old, more = run.readable(run.peek(cell)), evaluate(run, node.value, scope)
        if not (commutes := _commutes(run, function, old, more)):
            run.read(cell)
        run.write(cell, operators.in_place(run, function, old, more), extends=commutes)
    elif isinstance(target, ast.Attribute):
        owner = evaluate(run, target.value, scope)
        methods.set_attribute(run, owner, target.attr, combined(methods.attribute(run, owner, target.attr)))
    else:
        owner, key = evaluate(run, target.value, scope), evaluate(run, target.slice, scope)
        containers.set_item(run, owner, key, combined(containers.item_of(run, owner, key)))


def _commutes(run: Evaluation, function: object, total: object, more: object) -> bool:
    """Whether several such steps give the same total in any order, apart from the order of its items."""
    if numbers.is_whole(total):
        return function in (operator.add, operator.sub) and numbers.is_whole(more)
    contents = run.peek(total) if isinstance(total, Cell) else total
    return isinstance(contents, Items) and function is (
        operator.or_ if contents.kind in SETS else operator.add
    )


def _loop(run: Evaluation, node: ast.For | ast.While, scope: Variables) -> None:
    call, source = scope.call, None
    if isinstance(node, ast.For):
        source = loops.source_of(run, node, evaluate(run, node.iter, scope))
    start, returns, loop = (
        run.here(),
        len(call.returns),
        OpenLoop(node, not source or source.items.is_ordered),
    )

    def turn(*value: object) -> None:
        begun, exits, loop.continues = run.here(), len(call.returns) + len(loop.breaks), []
        with suppress(PathEnded):
            if isinstance(node, ast.For):
                _assign(run, node.target, value[0], scope)
            execute(run, node.body, scope)
            loop.continues.append(run.here())
        run.join(begun, loop.continues, is_whole=exits == len(call.returns) + len(loop.breaks))

    finished: list[Branch] = []
    call.loops.append(loop)
    try:
        with suppress(PathEnded):
            if isinstance(node, ast.While):
                _repeat(run, node, scope, turn, finished)
            elif source:
                loops.go_through(run, node, source, scope, turn, call.output)
                finished.append(run.here())
    finally:
        call.loops.pop()
    others = [len(each.breaks) + len(each.continues) for each in call.loops]
    with suppress(PathEnded):
        run.join(start, finished, is_whole=not loop.breaks and returns == len(call.returns))
        execute(run, node.orelse, scope)
        loop.breaks.append(run.here())
    has_left = others != [len(each.breaks) + len(each.continues) for each in call.loops]
    run.join(start, loop.breaks, is_whole=returns == len(call.returns) and not has_left)


def _repeat(
    run: Evaluation, node: ast.While, scope: Variables, turn: Callable[[], None], finished: list[Branch]
) -> None:
    unsure = 0
    for _ in range(_MOST_TURNS):
        before = run.conditions
        note_place(run, node, scope)
        goes_on = run.decided(condition(run, node.test, scope))
        if goes_on != TRUE:
            finished.append(Branch(run.conditions | {-goes_on} - {TRUE}, run.changes))
        if goes_on == FALSE:
            return
        run.conditions |= {goes_on} - {TRUE}
        if unsure == _MOST_UNSURE_TURNS:
            break
        turn()
        unsure += run.conditions != before
    note_place(run, node, scope)
    run.give_up("a loop this long")


def _match(run: Evaluation, subject: object, cases: Sequence[ast.match_case], scope: Variables) -> None:
    if not cases:
        return
    case = cases[0]
    names = set(filter(None, map(name_bound_by, ast.walk(case.pattern))))
    captures = {name: Cell(Unreadable("a name that a pattern has not bound")) for name in sorted(names)}
    fits = patterns.fits(run, case.pattern, subject, scope, captures)

    def accepted() -> object:
        for name, cell in captures.items():
            run.write(scope.cell(run, name), run.read(cell))
        return boolean(condition(run, case.guard, scope)) if case.guard else True

    holds = run.literal(run.if_else(fits, accepted, lambda: False))
    branches = [partial(execute, run, case.body, scope), partial(_match, run, subject, cases[1:], scope)]
    run.fork(list(zip([holds, -holds], branches, strict=True)), may_leave=True)


def _raise(run: Evaluation, error: ast.expr, cause: ast.expr | None, scope: Variables) -> None:
    """Outside `try`, a failure while making the message would be a crash all the same."""
    kind = evaluate(run, error.func if isinstance(error, ast.Call) else error, scope)
    if not (isinstance(kind, type) and issubclass(kind, Exception)):
        run.give_up("raising such a value")
    if run.handlers:
        is_special = any(
            {"__init__", "__new__"} & set(vars(b)) for b in kind.__mro__ if b.__module__ != "builtins"
        )
        has_cause = cause and not (isinstance(cause, ast.Constant) and cause.value is None)
        if (
            is_special
            or has_cause
            or (isinstance(error, ast.Call) and error.keywords)
            or issubclass(kind, OSError | UnicodeError | SyntaxError | ExceptionGroup)
        ):
            run.give_up("raising this exception inside `try`")
        for argument in error.args if isinstance(error, ast.Call) else ():
            evaluate(run, argument, scope)
    run.raise_(kind)


def _try(run: Evaluation, node: ast.Try, scope: Variables) -> None:
    catchers = [(handler, _classes(run, handler, scope)) for handler in node.handlers]
    circuit, start, first_stop, ends = run.circuit, run.here(), len(run.stops), []
    exits = [*scope.call.returns, *(b for loop in scope.call.loops for b in (*loop.breaks, *loop.continues))]
    run.handlers += 1
    try:
        with suppress(PathEnded):
            execute(run, node.body, scope)
            ends.append(run.here())
    finally:
        run.handlers -= 1
    run.conditions, run.changes = start.conditions, start.changes
    caught = [
        (stop, handler)
        for stop in run.stops[first_stop:]
        if stop.error
        and (handler := next((h for h, kinds in catchers if issubclass(stop.error, kinds)), None))
    ]
    run.stops[first_stop:] = [s for s in run.stops[first_stop:] if all(s is not stop for stop, _ in caught)]
    is_caught = circuit.any([stop.guard for stop, _ in caught])
    run.alive = circuit.either(run.alive, is_caught)
    # The paths that went on were not kept apart from those that failed.
    for waiting in (
        ends,
        scope.call.returns,
        *(b for loop in scope.call.loops for b in (loop.breaks, loop.continues)),
    ):
        waiting[:] = [
            end
            if any(end is old for old in exits)
            else end._replace(conditions=end.conditions | {-is_caught} - {TRUE})
            for end in waiting
        ]
    if (
        scope.call.output
        and is_caught != FALSE
        and any(isinstance(each, ast.Yield | ast.YieldFrom) for s in node.body for each in ast.walk(s))
    ):
        run.give_up("`yield` inside `try`")
    joined: list[Branch] = []
    blocks = [(ends, node.orelse, None)] + [
        (
            [Branch(start.conditions | {s.guard} - {TRUE}, s.changes) for s, h in caught if h is handler],
            handler.body,
            handler.name,
        )
        for handler in node.handlers
    ]
    for entries, body, name in blocks:
        with suppress(PathEnded):
            run.join(start, entries, is_whole=False)
            if name:
                run.write(scope.cell(run, name), Unreadable("an exception as a value"))
            execute(run, body, scope)
            joined.append(run.here())
    run.join(start, joined, is_whole=False)


def _classes(run: Evaluation, handler: ast.ExceptHandler, scope: Variables) -> tuple[type, ...]:
    """Python evaluates them only after an exception, so they must be constants."""
    first_stop = len(run.stops)
    with run.watching() as effects:
        found = run.where(TRUE, evaluate, run, handler.type, scope) if handler.type else BaseException
    kinds = found.values if isinstance(found, Items) and found.is_fixed and found.kind is tuple else [found]
    classes = tuple(each for each in kinds if isinstance(each, type) and issubclass(each, BaseException))
    if len(classes) < len(kinds) or effects.read or effects.changed or run.stops[first_stop:]:
        run.give_up_since(first_stop, "an `except` whose classes are not constants")
    return classes
