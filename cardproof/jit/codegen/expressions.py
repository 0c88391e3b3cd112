"""Expressions other than calls."""

import ast
from collections.abc import Callable
from enum import Enum

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen.attributes import attribute
from cardproof.jit.codegen.calls import build_list, folded
from cardproof.jit.codegen.dispatch import by_host
from cardproof.jit.codegen.frames import FRAME, Variable
from cardproof.jit.codegen.functions import closure, new_generator
from cardproof.jit.codegen.loops import emit_comprehension, start_iterator
from cardproof.jit.codegen.operands import Arguments, Constant, Flag, Lazy, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, call, evaluate, expression
from cardproof.jit.codegen.targets import bind, bounds_of, condition
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import comparisons, containers, dicts, operators, ordering, sequences, sets
from cardproof.jit.runtime.instructions import SPECIAL_METHODS
from cardproof.jit.stdlib import iterators
from cardproof.jit.words import Tagged

OPERATIONS = {
    **{ast.Add: at.ADD, ast.Sub: at.SUBTRACT, ast.Mult: at.MULTIPLY, ast.Div: at.DIVIDE, ast.Pow: at.POWER},
    **{ast.FloorDiv: at.FLOOR_DIVIDE, ast.Mod: at.MODULO, ast.LShift: at.LEFT, ast.RShift: at.RIGHT},
    **{ast.BitAnd: at.AND, ast.BitOr: at.OR, ast.BitXor: at.XOR},
}
ORDERINGS = {ast.Lt: at.LESS, ast.LtE: at.AT_MOST, ast.Gt: at.GREATER, ast.GtE: at.AT_LEAST}
INLINE = {
    **{at.ADD: operators.add, at.SUBTRACT: operators.subtract, at.MULTIPLY: operators.multiply},
    **{at.MODULO: operators.modulo, at.RIGHT: operators.shift_right},
    **{at.FLOOR_DIVIDE: operators.floor_divide, at.LEFT: operators.shift_left},
    **{at.AND: operators.bits_and, at.OR: operators.bits_or, at.XOR: operators.bits_xor},
}
_CONVERSIONS: dict[int, Callable[[object], object]] = {ord("s"): str, ord("r"): repr, ord("a"): ascii}


def operation_of(operator: ast.operator) -> int:
    if type(operator) not in OPERATIONS:
        raise UnsupportedCode("the operator @")
    return OPERATIONS[type(operator)]


@expression.register
def _constant(node: ast.Constant, scope: Scope) -> Operand:
    return Constant(node.value)


@expression.register
def _name(node: ast.Name, scope: Scope) -> Operand:
    return scope.look_up(node.id)


@expression.register
def _walrus(node: ast.NamedExpr, scope: Scope) -> Operand:
    bind(node.target.id, value := Word(scope.word(evaluate(node.value, scope))), scope)
    return value


@expression.register
def _attribute(node: ast.Attribute, scope: Scope) -> Operand:
    return attribute(evaluate(node.value, scope), node.attr, scope)


@expression.register
def _subscript(node: ast.Subscript, scope: Scope) -> Operand:
    container = folded(node.value, scope)
    if isinstance(node.slice, ast.Slice):
        return Word(scope.run(containers.get_slice, container, *bounds_of(node.slice, scope)))
    match container, key := evaluate(node.slice, scope):
        case VirtualTuple(parts), Constant(int(index)) if -len(parts) <= index < len(parts) and isinstance(
            parts[index], Word
        ):
            return parts[index]
    return Word(scope.run(containers.get_item, container, key))


@expression.register
def _binary(node: ast.BinOp, scope: Scope) -> Operand:
    left, right, operation = evaluate(node.left, scope), evaluate(node.right, scope), operation_of(node.op)
    match left, right:
        case Constant(one), Constant(type() as other) if operation == at.OR and hasattr(one, "__or__"):
            return Constant(one | other)  # for `isinstance`
        case VirtualTuple([only]), _ if operation == at.MULTIPLY:
            return Word(scope.run(sequences.copies_of, only, right))
    if operation not in INLINE:
        return Word(scope.run(operators.operate, operation, left, right))
    found = scope.run(INLINE[operation], before := scope.word(left), right)
    if operation in (at.SUBTRACT, at.AND):
        scope.probe_removals(node, before, found)
    return Word(found)


@expression.register
def _unary(node: ast.UnaryOp, scope: Scope) -> Operand:
    if isinstance(node.op, ast.Not):
        return condition(node, scope)
    match node.op, evaluate(node.operand, scope):
        case ast.USub(), Constant(int() | float() as number):
            return Constant(-number)
        case ast.USub(), value:
            return Word(scope.run(operators.negate, value))
        case ast.UAdd(), value:
            return Word(scope.run(operators.negate, scope.run(operators.negate, value)))
        case ast.Invert(), value:
            return Word(scope.run(operators.invert, value))
    raise AssertionError


@expression.register
def _either(node: ast.BoolOp, scope: Scope) -> Operand:
    code, (first, *others) = scope.code, node.values
    found, rest = evaluate(first, scope), others[0] if len(others) == 1 else ast.BoolOp(node.op, others)
    if isinstance(found, Constant) and isinstance(found.value, bool):
        return found if found.value == isinstance(node.op, ast.Or) else evaluate(rest, scope)
    code.store(slot := code.slot(Tagged), word := scope.word(found))
    flag = scope.flag(found if isinstance(found, Flag) else Word(word))
    with (
        scope.when(code.get(f"xor i1 {flag}, {str(isinstance(node.op, ast.Or)).lower()}")),
        scope.or_bail_out(),
    ):
        scope.probe(others[0], "tried", others[0])
        code.store(slot, scope.word(evaluate(rest, scope)))
    return Word(code.load(slot))


@expression.register
def _choice(node: ast.IfExp, scope: Scope) -> Operand:
    code, test = scope.code, condition(node.test, scope)
    if isinstance(test, Constant):
        return evaluate(node.body if test.value else node.orelse, scope)
    slot, yes, no, after = code.slot(Tagged), code.label(), code.label(), code.label()
    code.branch(test.name, yes, no)
    for label, arm in ((yes, node.body), (no, node.orelse)):
        code.begin(label)
        with scope.frame.maybe(), scope.or_bail_out():
            scope.probe(arm, "chosen", arm)
            code.store(slot, scope.word(evaluate(arm, scope)))
        code.jump(after)
    code.begin(after)
    return Word(code.load(slot))


@expression.register
def _comparison(node: ast.Compare, scope: Scope) -> Operand:
    return _chain(evaluate(node.left, scope), list(zip(node.ops, node.comparators, strict=True)), scope)


def _chain(left: Operand, links: list[tuple[ast.cmpop, ast.expr]], scope: Scope) -> Flag | Constant:
    code, ((operator, node), *later) = scope.code, links
    if isinstance(node, ast.List) and isinstance(operator, ast.In | ast.NotIn) and not later:
        node = ast.Tuple(node.elts)
    is_searched = (
        isinstance(node, ast.Set | ast.Dict) and isinstance(operator, ast.In | ast.NotIn) and not later
    )
    right = folded(node, scope) if is_searched else evaluate(node, scope)
    if not later:
        return compare(left, operator, right, scope)
    right = Word(scope.word(right))
    code.store(slot := code.slot(int), 0)
    with scope.when(scope.flag(compare(left, operator, right, scope))):
        code.store(slot, code.get(f"zext i1 {scope.flag(_chain(right, later, scope))} to i64"))
    return Flag(code.is_set(code.load(slot)))


def compare(left: Operand, operator: ast.cmpop, right: Operand, scope: Scope) -> Flag | Constant:
    match operator:
        case ast.NotEq() | ast.IsNot() | ast.NotIn():
            opposite = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[type(operator)]
            found = compare(left, opposite(), right, scope)
            if isinstance(found, Constant):
                return Constant(not found.value)
            return Flag(scope.code.get(f"xor i1 {found.name}, true"))
        case ast.Is():
            return _identical(left, right, scope)
        case ast.In() if isinstance(right, VirtualTuple):
            return _is_among(Word(scope.word(left)), right, scope)
        case ast.In() if isinstance(right, Lazy) and not right.is_range:
            return Flag(
                scope.flag(
                    call(Constant(iterators.includes), Arguments([right, Word(scope.word(left))]), scope)
                )
            )
        case ast.In():
            return Flag(scope.code.is_set(scope.run(containers.contains, right, left)))
        case ast.Eq():
            return Flag(scope.code.is_set(scope.run(comparisons.equal, left, right)))
    return Flag(scope.code.is_set(scope.run(ordering.ordered, left, ORDERINGS[type(operator)], right)))


def _identical(left: Operand, right: Operand, scope: Scope) -> Flag | Constant:
    for one, other in ((right, left), (left, right)):
        if isinstance(one, Constant) and (
            any(one.value is each for each in (None, ABSENT, NotImplemented))
            or isinstance(one.value, bool | Enum)
        ):
            if isinstance(other, Word | Flag):
                return Flag(scope.code.get(f"icmp eq i64 {scope.word(one)}, {scope.word(other)}"))
            return Constant(isinstance(other, Constant) and other.value is one.value)
    return Flag(scope.code.is_set(scope.run(comparisons.identical, left, right)))


def _is_among(value: Word, choices: VirtualTuple, scope: Scope) -> Flag:
    code, found = scope.code, "false"
    are_atoms = all(isinstance(each, Constant) and type(each.value) in (int, str) for each in choices.parts)
    if are_atoms and SPECIAL_METHODS not in scope.unit.features:
        usual = scope.run(comparisons.as_simple, value)
        for choice in choices.parts:
            found = code.get(f"or i1 {found}, {code.get(f'icmp eq i64 {usual}, {scope.word(choice)}')}")
        return Flag(found)
    for choice in choices.parts:
        found = code.get(f"or i1 {found}, {scope.code.is_set(scope.run(comparisons.equal, value, choice))}")
    return Flag(found)


@expression.register
def _tuple(node: ast.Tuple, scope: Scope) -> Operand:
    if any(isinstance(each, ast.Starred) for each in node.elts):
        return Word(scope.run(sequences.retag_as_tuple, build_list(node.elts, scope)))
    return VirtualTuple(tuple(evaluate(each, scope) for each in node.elts))


@expression.register
def _list(node: ast.List, scope: Scope) -> Operand:
    return build_list(node.elts, scope)


@expression.register
def _set(node: ast.Set, scope: Scope) -> Operand:
    return Word(scope.run(sets.union, scope.run(dicts.new_set), _tuple(ast.Tuple(node.elts), scope)))


@expression.register
def _dict(node: ast.Dict, scope: Scope) -> Operand:
    made = scope.run(dicts.new_dict)
    for key, value in zip(node.keys, node.values, strict=True):
        if key:
            scope.run(dicts.set_value, made, evaluate(key, scope), evaluate(value, scope))
        else:
            made = scope.run(dicts.merged, made, evaluate(value, scope))
    return Word(made)


@expression.register
def _lambda(node: ast.Lambda, scope: Scope) -> Operand:
    return closure(node, scope)


def _lazy_comprehension(clauses: list[ast.comprehension], element: ast.expr, scope: Scope) -> Lazy:
    first = scope.held(start_iterator(evaluate(clauses[0].iter, scope), scope))

    def make() -> IrValue[Tagged]:
        def body(inner: Scope, held: list[Variable[Tagged]]) -> None:
            assert inner.consumer
            emit_comprehension(inner, clauses, element, held[0], inner.consumer)

        scope.frame.has_object = True
        return new_generator(scope, body, [scope.word(scope.taken(first))], scope.frame, FRAME)

    return Lazy(lambda consumer: emit_comprehension(scope.inner(), clauses, element, first, consumer), make)


@expression.register
def _generator(node: ast.GeneratorExp, scope: Scope) -> Operand:
    return _lazy_comprehension(node.generators, node.elt, scope)


@expression.register
def _comprehension(node: ast.ListComp | ast.SetComp | ast.DictComp, scope: Scope) -> Operand:
    if isinstance(node, ast.DictComp):
        kind, element = dict, ast.copy_location(ast.Tuple([node.key, node.value]), node.key)
        return call(Constant(kind), Arguments([_lazy_comprehension(node.generators, element, scope)]), scope)
    maker = list if isinstance(node, ast.ListComp) else set
    return call(Constant(maker), Arguments([_lazy_comprehension(node.generators, node.elt, scope)]), scope)


@expression.register
def _formatted(node: ast.FormattedValue, scope: Scope) -> Operand:
    convert = _CONVERSIONS.get(node.conversion, lambda value: value)
    parts = [
        evaluate(node.value, scope),
        evaluate(node.format_spec, scope) if node.format_spec else Constant(""),
    ]
    return by_host(
        ("format", node.conversion), lambda value, spec: format(convert(value), spec), parts, scope
    )


@expression.register
def _text(node: ast.JoinedStr, scope: Scope) -> Operand:
    return by_host(
        "join", lambda *texts: "".join(texts), [evaluate(each, scope) for each in node.values], scope
    )
