"""Statements, other than `match` and those for exceptions."""

import ast
import sys
from functools import partial

from cardproof.jit import layout as at
from cardproof.jit.codegen import reductions
from cardproof.jit.codegen.attributes import attribute, set_attribute
from cardproof.jit.codegen.expressions import INLINE, operation_of
from cardproof.jit.codegen.frames import Target
from cardproof.jit.codegen.functions import closure
from cardproof.jit.codegen.loop_roles import RESULT, LoopEffects, Role
from cardproof.jit.codegen.loops import for_each, loop
from cardproof.jit.codegen.operands import Arguments, Constant, Flag, Operand, Word
from cardproof.jit.codegen.scopes import Scope, block, call, evaluate, execute
from cardproof.jit.codegen.set_order import loop_effects
from cardproof.jit.codegen.targets import (
    assign,
    bind,
    condition,
    fresh_in,
    is_fresh,
    is_unseen,
    mutation_target,
    shadowed_in,
)
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import containers, copies, memory, operators, set_loops
from cardproof.jit.stdlib import intrinsics
from cardproof.jit.syntax import name_bound_by, parameters_of, statements_of
from cardproof.jit.words import Tagged


@execute.register
def _nothing(node: ast.Pass | ast.Nonlocal | ast.Global, scope: Scope) -> None:
    pass


@execute.register
def _expression(node: ast.Expr, scope: Scope) -> None:
    match node.value:
        case ast.Yield(value) if scope.consumer:
            scope.consumer.take(evaluate(value, scope) if value else Constant(None))
        case ast.YieldFrom(value) if scope.consumer:
            for_each(scope, evaluate(value, scope), scope.consumer)
        case ast.Call() as value if reductions.loops_noting(node, scope):
            reductions.add_to_group(node, value, scope)
        case value:
            evaluate(value, scope)


@execute.register
def _assignment(node: ast.Assign | ast.AnnAssign, scope: Scope) -> None:
    targets = node.targets if isinstance(node, ast.Assign) else [node.target]
    if node.value and reductions.loops_noting(node, scope):
        reductions.assign_noted(node, targets[0], node.value, scope)
    elif node.value:
        value = evaluate(node.value, scope)
        value = value if len(targets) == 1 else Word(scope.word(value))
        for target in targets:
            assign(target, value, scope)


@execute.register
def _change(node: ast.AugAssign, scope: Scope) -> None:
    def changed(old: Operand) -> Word:
        code, operation, before = scope.code, operation_of(node.op), scope.word(old)
        other, slot = scope.word(evaluate(node.value, scope)), code.slot(Tagged)
        is_filter = scope.unit.extension.probes and operation in (at.SUBTRACT, at.AND)
        unchanged = scope.run(copies.copy_of_set, before) if is_filter else None
        is_number, inline = code.get(f"trunc i64 {before} to i1"), INLINE.get(operation)
        with scope.when(is_number if inline else "false"):
            code.store(slot, scope.run(inline or operators.add, before, other))
        with scope.when(code.get(f"xor i1 {is_number}, true") if inline else "true"):
            is_own = int(is_fresh(node.target, scope))
            code.store(slot, scope.run(operators.operate_in_place, operation, before, other, is_own))
            if operation == at.ADD and not is_unseen(node.target, node, [node.value], scope):
                scope.run(set_loops.guard_order_if_lazy, other)
        if unchanged:
            scope.probe_removals(node, unchanged, code.load(slot))
        return Word(code.load(slot))

    match node.target:
        case ast.Name(name):
            bind(name, changed(scope.look_up(name)), scope)
        case ast.Attribute(owner_node, name):
            owner = mutation_target(owner_node, scope)
            set_attribute(owner, Constant(name), changed(attribute(owner, name, scope)), scope)
        case ast.Subscript(owner_node, key_node):
            owner, key = mutation_target(owner_node, scope), scope.word(evaluate(key_node, scope))
            reductions.guard_key(node, owner.name, key, scope)
            scope.run(
                containers.set_item, owner, key, changed(Word(scope.run(containers.get_item, owner, key)))
            )


@execute.register
def _delete(node: ast.Delete, scope: Scope) -> None:
    for target in node.targets:
        match target:
            case ast.Subscript(_, ast.Slice(step=None)):
                assign(target, Constant(()), scope)
            case ast.Subscript(container, key):
                scope.run(containers.delete_item, mutation_target(container, scope), evaluate(key, scope))
            case _:
                raise UnsupportedCode("`del` of a variable or an attribute")


@execute.register
def _import(node: ast.Import | ast.ImportFrom, scope: Scope) -> None:
    """It gives constants, if it always runs and nothing else assigns to its names."""
    assert scope.node
    bound = [name_bound_by(each) for each in ast.walk(scope.node)] + parameters_of(scope.node)
    for alias in node.names:
        module, name = getattr(node, "module", None) or alias.name, str(name_bound_by(alias))
        is_standard = module in (*sys.stdlib_module_names, scope.unit.extension.package) and not getattr(
            node, "level", 0
        )
        if not (
            is_standard
            and module in sys.modules
            and node in statements_of(scope.node)
            and bound.count(name) == 1
        ):
            raise UnsupportedCode("this `import`")
        found = Constant(sys.modules[module])
        scope.names[name] = attribute(found, alias.name, scope) if isinstance(node, ast.ImportFrom) else found


@execute.register
def _definition(node: ast.FunctionDef, scope: Scope) -> None:
    decorators = [evaluate(each, scope) for each in node.decorator_list]
    function: Operand = closure(node, scope)
    for decorator in reversed(decorators):
        function = call(decorator, Arguments([Word(scope.word(function))]), scope)
    bind(node.name, function, scope)


@execute.register
def _return(node: ast.Return, scope: Scope) -> bool:
    result = evaluate(node.value, scope) if node.value else Constant(None)
    # The branch on this result may be in `filter`, which has no probes.
    if isinstance(result, Flag) and scope.unit.extension.probes and node.value:
        with scope.when(result.name):
            scope.probe(node.value, "true")
    scope.on_return(result)
    return True


@execute.register
def _if(node: ast.If, scope: Scope) -> bool:
    code, frame = scope.code, scope.frame
    test = (
        reductions.is_better(node, scope)
        if reductions.loops_noting(node, scope)
        else condition(node.test, scope)
    )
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
    again, after = scope.loops[-1]
    if isinstance(node, ast.Break):
        reductions.break_later(node, again, scope)
    scope.frame.jump(after if isinstance(node, ast.Break) else again)
    return True


def _within_loop(node: ast.While | ast.For, after: Target, scope: Scope) -> None:
    scope.loops.append((again := scope.frame.target(), after))
    block(node.body, scope)
    scope.loops.pop()
    scope.code.begin(again.label)
    scope.line = node.lineno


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
        scope.locate()
        code.branch(scope.flag(condition(node.test, scope)), inside, ended)
        code.begin(inside)
        scope.run(memory.use_fuel, 1)
        _within_loop(node, after, scope)
    code.jump(head)
    code.begin(ended)
    _after_loop(node, after, scope)


def _calls_for_effect(loop: ast.For) -> bool:
    """Only in user code are side effects counted at run time."""
    return any(isinstance(each, ast.Expr) and isinstance(each.value, ast.Call) for each in ast.walk(loop))


@execute.register
def _for(node: ast.For, scope: Scope) -> None:
    assert scope.node
    source, effects = node.iter, None
    match source:
        case ast.Call(ast.Name(intrinsics.in_any_order.__name__), [inner, *gathered]) if (
            not scope.is_user_code
        ):
            effects = LoopEffects(dict.fromkeys(map(ast.unparse, gathered), Role.SUM))
            if any(isinstance(each, ast.Return) for each in ast.walk(node)):
                effects.roles[RESULT] = Role.RESULT
            source = inner
        case _ if scope.is_user_code or not _calls_for_effect(node):
            effects = loop_effects(node, scope.node, fresh_in(scope), shadowed_in(scope))
    iterable, frame, on_return = evaluate(source, scope), scope.frame, scope.on_return
    after, ends_early = frame.target(), effects and effects.roles.get(RESULT)
    result = frame.variable(scope.literal(at.NULL)) if ends_early else None

    def take(item: Operand) -> None:
        again = frame.target()
        if result and effects:
            scope.set_loops[-1].notes[RESULT] = result
            if not effects.breaks:
                scope.on_return = partial(
                    reductions.return_later, scope.set_loops[-1], again, on_return, scope
                )
        try:
            scope.line = node.lineno
            scope.locate()
            assign(node.target, item, scope)
            _within_loop(node, after, scope)
        finally:
            scope.on_return = on_return
        scope.code.begin(again.label)

    may_stop = any(
        isinstance(each, ast.Break | ast.Return | ast.Yield | ast.YieldFrom) for each in ast.walk(node)
    )
    loop(scope, iterable, take, effects, scope.consumer, reads_all=not may_stop)
    if result and effects:
        with scope.when(scope.code.is_set(word := frame.load(result))):
            frame.jump(after) if effects.breaks else on_return(Word(word))
    _after_loop(node, after, scope)
