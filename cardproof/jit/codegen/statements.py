"""Statements. Nothing here raises or catches: where Python would raise, the code gives up."""

import ast

from cardproof.jit import layout as at
from cardproof.jit.codegen.calls import attribute
from cardproof.jit.codegen.expressions import operation_of
from cardproof.jit.codegen.frames import Target
from cardproof.jit.codegen.functions import closure
from cardproof.jit.codegen.loops import each, loop
from cardproof.jit.codegen.operands import Constant, Flag, Operand, Word
from cardproof.jit.codegen.records import set_attribute
from cardproof.jit.codegen.scopes import Scope, block, evaluate, execute
from cardproof.jit.codegen.set_order import LoopEffects, loop_effects
from cardproof.jit.codegen.targets import (
    assign,
    bind,
    condition,
    fresh_in,
    is_fresh,
    is_unseen,
    mutation_target,
)
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import containers, copies, iteration, memory, operators
from cardproof.jit.stdlib import intrinsics


@execute.register
def _nothing(node: ast.Pass | ast.Nonlocal | ast.Global, scope: Scope) -> None:
    pass


@execute.register
def _expression(node: ast.Expr, scope: Scope) -> None:
    match node.value:
        case ast.Yield(value) if scope.consumer:
            scope.consumer.take(evaluate(value, scope) if value else Constant(None))
        case ast.YieldFrom(value) if scope.consumer:
            each(scope, evaluate(value, scope), scope.consumer)
        case value:
            evaluate(value, scope)


@execute.register
def _assignment(node: ast.Assign | ast.AnnAssign, scope: Scope) -> None:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if node.value:
        value = evaluate(node.value, scope)
        value = value if len(targets) == 1 else Word(scope.word(value))
        for target in targets:
            assign(target, value, scope)


@execute.register
def _change(node: ast.AugAssign, scope: Scope) -> None:
    def changed(old: Operand) -> Word:
        operation, other = operation_of(node.op), evaluate(node.value, scope)
        is_own = int(is_fresh(node.target, scope))
        if operation == at.ADD:
            found = scope.run(operators.add_in_place, old, added := scope.word(other), is_own)
            if not is_unseen(node.target, node, [node.value], scope):
                scope.run(iteration.guard_order_if_lazy, added)
            return Word(found)
        is_filter = scope.unit.extension.probes and operation in (at.SUBTRACT, at.AND)
        before = scope.run(copies.copy_of_set, old) if is_filter else None
        found = scope.run(operators.operate_in_place, operation, old, other, is_own)
        if before:
            scope.probe_removals(node, before, found)
        return Word(found)

    match node.target:
        case ast.Name(name):
            bind(name, changed(scope.look_up(name)), scope)
        case ast.Attribute(owner_node, name):
            owner = mutation_target(owner_node, scope)
            set_attribute(owner, name, changed(attribute(owner, name, scope)), scope)
        case ast.Subscript(owner_node, key_node):
            owner, key = mutation_target(owner_node, scope), scope.word(evaluate(key_node, scope))
            scope.run(
                containers.set_item, owner, key, changed(Word(scope.run(containers.get_item, owner, key)))
            )


@execute.register
def _delete(node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise UnsupportedCode("`del` of a variable")
        scope.run(containers.delete_item, mutation_target(target.value, scope), evaluate(target.slice, scope))


@execute.register
def _definition(node: ast.FunctionDef, scope: Scope) -> None:
    bind(node.name, closure(node, scope), scope)


@execute.register
def _return(node: ast.Return, scope: Scope) -> bool:
    result = evaluate(node.value, scope) if node.value else Constant(None)
    if (
        isinstance(result, Flag) and scope.unit.extension.probes and node.value
    ):  # the branch may be `filter`'s
        with scope.when(result.name):
            scope.probe(node.value, "true")
    scope.on_return(result)
    return True


@execute.register
def _raise(node: ast.Raise, scope: Scope) -> bool:
    scope.bail_out(Reason.EXCEPTION)
    return True


@execute.register
def _assert(node: ast.Assert, scope: Scope) -> None:
    with scope.when(scope.flag(condition(ast.UnaryOp(ast.Not(), node.test), scope))):
        scope.bail_out(Reason.EXCEPTION)


@execute.register
def _try(node: ast.Try, scope: Scope) -> bool:
    if node.finalbody:
        raise UnsupportedCode("`finally`")
    if scope.is_user_code:
        scope.unit.tried.update(map(scope.location, range(node.lineno, (node.body[-1].end_lineno or 0) + 1)))
    return block(node.body, scope) or block(node.orelse, scope)


@execute.register
def _if(node: ast.If, scope: Scope) -> bool:
    code, frame, test = scope.code, scope.frame, condition(node.test, scope)
    if isinstance(test, Constant):
        return block(node.body if test.value else node.orelse, scope)
    yes, no, after = code.label(), code.label(), code.label()
    code.branch(test.name, yes, no)
    going_on = []
    for label, body in ((yes, node.body), (no, node.orelse)):
        code.begin(label)
        with frame.maybe():
            if not body:
                scope.probe(node, "false")
            going_on += [] if block(body, scope) else [set(frame.assigned)]
        code.jump(after)
    code.begin(after)
    frame.assigned |= set.intersection(*going_on) if going_on else set()
    return False


@execute.register
def _leave(node: ast.Break | ast.Continue, scope: Scope) -> bool:
    scope.frame.jump(scope.loops[-1][isinstance(node, ast.Break)])
    return True


def _within_loop(node: ast.While | ast.For, after: Target, scope: Scope) -> None:
    scope.loops.append((again := scope.frame.target(), after))
    block(node.body, scope)
    scope.loops.pop()
    scope.code.begin(again.label)


def _after_loop(node: ast.While | ast.For, after: Target, scope: Scope) -> None:
    with scope.frame.maybe():
        block(node.orelse, scope)
    scope.code.begin(after.label)


@execute.register
def _while(node: ast.While, scope: Scope) -> None:
    code, after = scope.code, scope.frame.target()
    head, inside, ended = code.label(), code.label(), code.label()
    code.begin(head)
    with scope.frame.maybe(is_loop=True):
        code.branch(scope.flag(condition(node.test, scope)), inside, ended)
        code.begin(inside)
        scope.run(memory.use_fuel, 1)
        _within_loop(node, after, scope)
    code.jump(head)
    code.begin(ended)
    _after_loop(node, after, scope)


@execute.register
def _for(node: ast.For, scope: Scope) -> None:
    assert scope.node
    source, effects = node.iter, None
    match source:
        case ast.Call(ast.Name(intrinsics.in_any_order.__name__), [inner, *gathered]) if (
            not scope.is_user_code
        ):
            returns = [each.value for each in ast.walk(node) if isinstance(each, ast.Return)]
            result = returns[0] if returns and isinstance(returns[0], ast.Constant) else None
            source, effects = inner, LoopEffects(set(map(ast.unparse, gathered)), result=result)
        case _:
            effects = loop_effects(node, scope.node, fresh_in(scope))
    iterable, after, frame, on_return = (
        evaluate(source, scope),
        scope.frame.target(),
        scope.frame,
        scope.on_return,
    )
    result = effects.result if effects else None
    has_returned = frame.variable(scope.literal(0)) if result else None

    def take(item: Operand) -> None:
        saw_set, again = scope.saw_set, frame.target()

        def return_later(value: Operand) -> None:
            """In another order, the rest of a set would have come first, and might fail or have effects."""
            assert saw_set
            assert has_returned
            with scope.when(scope.code.is_set(frame.load(saw_set))):
                frame.store(has_returned, 1)
                frame.jump(again)
            on_return(value)

        scope.on_return = return_later if result else on_return
        try:
            assign(node.target, item, scope)
            _within_loop(node, after, scope)
        finally:
            scope.on_return = on_return
        scope.code.begin(again.label)

    loop(scope, iterable, take, effects, scope.consumer)
    if result and has_returned:
        with scope.when(scope.code.is_set(frame.load(has_returned))):
            on_return(Constant(result.value))
    _after_loop(node, after, scope)
