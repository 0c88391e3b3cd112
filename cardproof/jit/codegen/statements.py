"""Statements. Compiled code never raises or catches: where Python would raise, it bails out."""

import ast

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrPointer
from cardproof.jit.codegen.calls import attribute, classes_in
from cardproof.jit.codegen.dispatch import is_instance
from cardproof.jit.codegen.expressions import compare, operation_of
from cardproof.jit.codegen.frames import Target
from cardproof.jit.codegen.functions import closure
from cardproof.jit.codegen.loops import for_each, loop
from cardproof.jit.codegen.operands import Constant, Flag, Operand, Word
from cardproof.jit.codegen.records import set_attribute
from cardproof.jit.codegen.scopes import Scope, block, evaluate, execute
from cardproof.jit.codegen.set_order import LoopEffects, loop_effects
from cardproof.jit.codegen.targets import (
    assign,
    bind,
    condition,
    fresh_in,
    has_at_least,
    is_fresh,
    is_unseen,
    mutation_target,
    unpack,
)
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import containers, copies, iteration, memory, operators
from cardproof.jit.stdlib import intrinsics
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
    # The branch on this result may be in `filter`, which has no probes.
    if isinstance(result, Flag) and scope.unit.extension.probes and node.value:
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
            """Finishes a set first. In Python's order, the other items might raise or have effects."""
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


_MATCH_THEMSELVES = (bool, int, float, str, tuple, list, set, frozenset, dict)


@execute.register
def _match(node: ast.Match, scope: Scope) -> None:
    code = scope.code
    subject, after = scope.word(evaluate(node.subject, scope)), code.label()
    for case in node.cases:
        with scope.frame.maybe():
            captured = _match_pattern(case.pattern, Word(subject), miss := code.label(), scope)
            for name, value in captured.items():
                bind(name, value, scope)
            if case.guard:
                _unless(scope.flag(condition(case.guard, scope)), miss, scope)
            block(case.body, scope)
        code.jump(after)
        code.begin(miss)
    code.begin(after)


def _unless(flag: str, miss: str, scope: Scope) -> None:
    scope.code.branch(flag, on := scope.code.label(), miss)
    scope.code.begin(on)


def _match_pattern(pattern: ast.pattern, value: Operand, miss: str, scope: Scope) -> dict[str, Operand]:
    """Jumps to `miss` unless the pattern matches. Returns the captures, to be bound after a full match."""
    code, inner = scope.code, list[tuple[ast.pattern, Operand]]()
    match pattern:
        case ast.MatchValue(node):
            _unless(scope.flag(compare(value, ast.Eq(), evaluate(node, scope), scope)), miss, scope)
        case ast.MatchSingleton(constant):
            _unless(scope.flag(compare(value, ast.Is(), Constant(constant), scope)), miss, scope)
        case ast.MatchAs(name=name) | ast.MatchStar(name):
            within = getattr(pattern, "pattern", None)
            return (_match_pattern(within, value, miss, scope) if within else {}) | (
                {name: value} if name else {}
            )
        case ast.MatchOr(choices):
            return _any_of(choices, value, miss, scope)
        case ast.MatchSequence(patterns):
            star = next((i for i, each in enumerate(patterns) if isinstance(each, ast.MatchStar)), None)
            _unless(scope.code.is_set(scope.run(iteration.is_matched_as_sequence, value)), miss, scope)
            exactly = code.get(f"icmp eq i64 {scope.run(memory.size, value)}, {len(patterns)}")
            _unless(
                exactly if star is None else has_at_least(scope.word(value), len(patterns) - 1, scope),
                miss,
                scope,
            )
            inner += zip(patterns, unpack(value, len(patterns), star, scope), strict=True)
        case ast.MatchClass(node, patterns, names, named):
            [kind] = classes_in(evaluate(node, scope), scope)
            _unless(is_instance(value, (kind,), scope).name, miss, scope)
            if kind in _MATCH_THEMSELVES and len(patterns) == 1:
                inner, patterns = [(patterns[0], value)], []
            if len(fields := getattr(kind, "__match_args__", ())[: len(patterns)]) < len(patterns):
                raise UnsupportedCode(f"this many patterns in {kind.__name__}()")
            parts = [attribute(value, name, scope) for name in (*fields, *names)]
            inner += zip((*patterns, *named), parts, strict=True)
        case _:
            raise UnsupportedCode("a mapping pattern")
    return {
        name: found for each, part in inner for name, found in _match_pattern(each, part, miss, scope).items()
    }


def _any_of(choices: list[ast.pattern], value: Operand, miss: str, scope: Scope) -> dict[str, Operand]:
    code, slots, matched = scope.code, dict[str, IrPointer[Tagged]](), scope.code.label()
    for choice in choices:
        for name, found in _match_pattern(choice, value, other := code.label(), scope).items():
            code.store(slots.setdefault(name, code.slot(Tagged)), scope.word(found))
        code.jump(matched)
        code.begin(other)
    code.jump(miss)
    code.begin(matched)
    return {name: Word(code.load(slot)) for name, slot in slots.items()}
