"""Conditions, and assignment targets."""

import ast
from collections.abc import Callable, Sequence

from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen.aliases import fresh_variables, is_private
from cardproof.jit.codegen.attributes import set_attribute
from cardproof.jit.codegen.frames import Variable
from cardproof.jit.codegen.operands import Constant, Flag, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, evaluate
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import containers, memory, sequences
from cardproof.jit.syntax import assigned_in, parameters_of
from cardproof.jit.words import Tagged


def condition(node: ast.expr, scope: Scope) -> Flag | Constant:
    """Evaluates only the truth of an expression."""
    code = scope.code
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        inner = condition(node.operand, scope)
        return (
            Constant(not inner.value)
            if isinstance(inner, Constant)
            else Flag(code.get(f"xor i1 {inner.name}, true"))
        )
    if not isinstance(node, ast.BoolOp):
        flag = scope.flag(evaluate(node, scope))
        return Constant(flag == "true") if flag in ("true", "false") else Flag(flag)
    decisive, (first, *others) = isinstance(node.op, ast.Or), node.values
    found = condition(first, scope)
    rest = others[0] if len(others) == 1 else ast.BoolOp(node.op, others)
    if isinstance(found, Constant):
        return found if found.value == decisive else condition(rest, scope)
    code.store(slot := code.slot(int), int(decisive))
    with scope.when(code.get(f"xor i1 {found.name}, {str(decisive).lower()}")):
        scope.probe(others[0], "tried", others[0])
        code.store(slot, code.get(f"zext i1 {scope.flag(condition(rest, scope))} to i64"))
    return Flag(code.is_set(code.load(slot)))


def fresh_in(scope: Scope) -> frozenset[str]:
    if not (scope.node and scope.env):
        return frozenset()
    shadowed = {name for name, value in scope.env.globals.items() if not isinstance(value, type)}
    return fresh_variables(scope.node, frozenset(shadowed.union(scope.names)))


def shadowed_in(scope: Scope) -> Callable[[str], bool]:
    """Tells whether a built-in name means something else."""
    return lambda name: (
        bool(scope.binding(name)) or not scope.env or name in scope.env.globals or name in scope.env.cells
    )


def is_fresh(node: ast.expr, scope: Scope) -> bool:
    """Whether the object can be mutated without a run-time check."""
    return not scope.is_user_code or (isinstance(node, ast.Name) and node.id in fresh_in(scope))


def is_unseen(container: ast.expr, change: ast.AST, source: Sequence[ast.expr], scope: Scope) -> bool:
    """Whether it is certain that no generator in `source` reads the container while `change` fills it."""
    if not (scope.is_user_code and scope.node and isinstance(container, ast.Name)):
        return not scope.is_user_code
    names = {each.id for node in source for each in ast.walk(node) if isinstance(each, ast.Name)}
    return container.id in fresh_in(scope) - names and is_private(container.id, change, scope.node)


INITIALISERS = ("__init__", "__post_init__")


def is_initialiser(scope: Scope) -> bool:
    """Changing a new object is no side effect. A call of such a method from anywhere else counts as one."""
    return getattr(scope.node, "name", None) in INITIALISERS


def _new_object_in(scope: Scope) -> set[str]:
    return {*parameters_of(scope.node)[:1]} - assigned_in(scope.node) if scope.node else set()


def mutation_target(node: ast.expr, scope: Scope) -> Word:
    word = scope.word(evaluate(node, scope))
    if is_initialiser(scope) and isinstance(node, ast.Name) and node.id in _new_object_in(scope):
        scope.run(memory.guard_changeable, word)
    elif not is_fresh(node, scope):
        scope.run(memory.guard_mutation, word)
    return Word(word)


def bind(name: str, value: Operand, scope: Scope) -> None:
    if not isinstance(variable := scope.binding(name), Variable):
        raise UnsupportedCode(f"a change to the global variable {name}")
    if variable.frame is not scope.frame:
        scope.run(memory.note_effect)
    scope.frame.store(variable, scope.word(value))


def bounds_of(node: ast.Slice, scope: Scope) -> tuple[Operand, Operand, Operand]:
    start, stop, step = (
        evaluate(each, scope) if each else Constant(None) for each in (node.lower, node.upper, node.step)
    )
    return start, stop, step


def assign(target: ast.expr, value: Operand, scope: Scope) -> None:
    match target:
        case ast.Name(name):
            bind(name, value, scope)
        case ast.Tuple(targets) | ast.List(targets):
            star = next((i for i, each in enumerate(targets) if isinstance(each, ast.Starred)), None)
            for each, part in zip(targets, unpack(value, len(targets), star, scope), strict=True):
                assign(each.value if isinstance(each, ast.Starred) else each, part, scope)
        case ast.Subscript(container, ast.Slice(step=None) as bounds):
            changed, (start, stop, _) = mutation_target(container, scope), bounds_of(bounds, scope)
            scope.run(containers.set_slice, changed, start, stop, value)
        case ast.Subscript(container, key):
            scope.run(containers.set_item, mutation_target(container, scope), evaluate(key, scope), value)
        case ast.Attribute(owner, name):
            set_attribute(mutation_target(owner, scope), Constant(name), value, scope)
        case _:
            raise UnsupportedCode(f"assigning to `{ast.unparse(target)}`")


def unpack(value: Operand, number: int, star: int | None, scope: Scope) -> Sequence[Operand]:
    """Unpacks `number` parts. The one at index `star` is a list of the remaining items."""
    code = scope.code
    if star is None:
        if isinstance(value, VirtualTuple) and len(value.parts) == number:
            return value.parts
        first = scope.run(sequences.unpacked, value, number)
        return [Word(code.load(code.element(first, index))) for index in range(number)]
    seq = scope.run(sequences.as_ordered, value)
    scope.run(memory.guard, code.get(f"zext i1 {has_at_least(seq, number - 1, scope)} to i64"))
    last = Constant(star + 1 - number or None)
    left = scope.run(
        sequences.sliced, scope.run(sequences.as_list, seq), Constant(star), last, Constant(None)
    )
    places = [index if index < star else index - number for index in range(number)]
    return [
        Word(
            left
            if index == star
            else scope.run(memory.item, seq, scope.run(sequences.checked_index, seq, Constant(place)))
        )
        for index, place in enumerate(places)
    ]


def has_at_least(seq: IrValue[Tagged], number: int, scope: Scope) -> str:
    return scope.code.get(f"icmp sge i64 {scope.run(memory.size, seq)}, {number}")
