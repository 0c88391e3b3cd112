"""Call expressions: their arguments, and the forms that are recognised by their syntax."""

import ast
import builtins
import typing
from collections.abc import Callable

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen import dynamic_calls, records
from cardproof.jit.codegen.aliases import CHANGING_METHODS, may_have_effects
from cardproof.jit.codegen.attributes import attribute, has_constant_attributes
from cardproof.jit.codegen.binding import new_dict
from cardproof.jit.codegen.loops import as_list, counted
from cardproof.jit.codegen.operands import (
    Arguments,
    Constant,
    Operand,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import Scope, call, evaluate, expression
from cardproof.jit.codegen.targets import INITIALISERS, is_fresh, is_initialiser, is_unseen
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import dicts, memory, sequences, set_loops
from cardproof.jit.syntax import parameters_of
from cardproof.jit.words import Tagged

_FILLING_METHODS = ("extend", "extendleft", "update", "subtract", "difference_update")


def build_list(nodes: list[ast.expr], scope: Scope) -> Word:
    """Builds a list from expressions, some of which may be starred."""
    if nodes and not any(isinstance(node, ast.Starred) for node in nodes):
        words = [scope.word(evaluate(node, scope)) for node in nodes]
        first = scope.run(
            memory.items, made := scope.run(memory.new_sequence, at.LIST, len(words), len(words))
        )
        for index, word in enumerate(words):
            scope.code.store(scope.code.element(first, index), word)
        return Word(made, is_fresh=True)
    code, parts, length = (
        scope.code,
        list[tuple[Callable[[Tagged, Tagged], None], IrValue[Tagged]]](),
        scope.literal(0),
    )
    for index, node in enumerate(nodes):
        if not isinstance(node, ast.Starred):
            parts.append((sequences.append_unchecked, scope.word(evaluate(node, scope))))
            length = code.get(f"add i64 {length}, 1")
            continue
        may_change = may_have_effects(nodes[index + 1 :])
        seq = scope.run(
            sequences.as_tuple if may_change else sequences.as_sequence,
            as_list(evaluate(node.value, scope), scope),
        )
        parts.append((sequences.append_all_unchecked, seq))
        length = code.get(f"add i64 {length}, {scope.run(memory.size, seq)}")
    scope.run(sequences.guard_length, length)
    made = scope.run(memory.new_sequence, at.LIST, 0, length) if nodes else scope.run(sequences.new_list)
    for put, word in parts:
        scope.run(put, made, word)
    return Word(made, is_fresh=True)


def _arguments(node: ast.Call, scope: Scope) -> Arguments:
    plain = next((i for i, each in enumerate(node.args) if isinstance(each, ast.Starred)), len(node.args))
    found, late = Arguments([evaluate(each, scope) for each in node.args[:plain]]), None
    match node.args[plain:]:
        case [ast.Starred(only)] if not plain and may_have_effects(node.keywords):
            late = scope.word(evaluate(only, scope))  # Python unpacks it after the keywords
        case [ast.Starred(only)]:
            if isinstance(items := evaluate(only, scope), VirtualTuple):
                found.positional += items.parts
            else:
                found.rest = Word(scope.run(sequences.as_tuple, as_list(items, scope)))
        case [_, *_] as several:
            found.rest = Word(scope.run(sequences.retag_as_tuple, build_list(several, scope)))
    for index, keyword in enumerate(node.keywords):
        value = evaluate(keyword.value, scope)
        if keyword.arg and not found.more:
            found.keywords[keyword.arg] = value
            continue
        table = (
            new_dict({keyword.arg: value}, scope)
            if keyword.arg
            else Word(scope.run(dicts.as_keywords, value))
        )
        if found.more or node.keywords[index + 1 :]:
            table = Word(scope.run(dicts.joined_keywords, found.more or new_dict({}, scope), table))
        found.more = table
    if late:
        found.rest = Word(scope.run(sequences.as_tuple, late))
    return found


def folded(node: ast.expr, scope: Scope) -> Operand:
    """For a container that is only read: a display of literals is built once."""
    parts = [*node.keys, *node.values] if isinstance(node, ast.Dict) else getattr(node, "elts", None)
    if parts and all(isinstance(each, ast.Constant) for each in parts):
        return Word(scope.word(Constant(ast.literal_eval(node))))
    return evaluate(node, scope)


def _names(node: ast.Name, value: object, scope: Scope) -> bool:
    return not scope.binding(node.id) and getattr(scope.look_up(node.id), "value", None) is value


def _is_result_of_hash(call: ast.Call, scope: Scope) -> bool:
    method = scope.node
    is_hash = isinstance(method, ast.FunctionDef) and method.name == "__hash__" and not call.keywords
    return is_hash and any(
        isinstance(each, ast.Return) and each.value is call for each in ast.walk(method or call)
    )


def _call_inherited(node: ast.Call, name: str, scope: Scope) -> Operand:
    if not (scope.node and scope.env and "__class__" in scope.env.cells) or scope.outer:
        raise UnsupportedCode("super() in this place")
    kind, owner = scope.env.cells["__class__"].cell_contents, scope.look_up(parameters_of(scope.node)[0])
    return dynamic_calls.call_inherited(kind, owner, name, _arguments(node, scope), scope)


def _call_method(node: ast.Call, method: ast.Attribute, scope: Scope) -> Operand:
    name = method.attr
    if name in INITIALISERS and not is_initialiser(scope):
        scope.run(memory.note_effect)
    owner = (folded if name in ("get", "index") else evaluate)(method.value, scope)
    if has_constant_attributes(owner):
        return _call_function(node, attribute(owner, name, scope), scope)
    owner, arguments = Word(scope.word(owner)), _arguments(node, scope)
    if name in CHANGING_METHODS and not is_fresh(method.value, scope):
        scope.run(memory.guard_container_mutation, owner)
    is_seen = name in _FILLING_METHODS and not is_unseen(method.value, node, node.args, scope)
    if is_seen:
        arguments.positional[:] = [Word(scope.word(each)) for each in arguments.positional]
    found = dynamic_calls.call_method(owner, name, arguments, scope)
    for source in arguments.positional if is_seen else ():
        scope.run(set_loops.guard_order_if_lazy, source)
    if name in ("difference", "intersection"):
        scope.probe_removals(node, owner.name, found.name)
    return found


@expression.register
def _call(node: ast.Call, scope: Scope) -> Operand:
    match node.func:
        case ast.Attribute(ast.Call(ast.Name() as outer, [], []), name) if _names(outer, super, scope):
            return _call_inherited(node, name, scope)
        case ast.Call(ast.Name() as outer, [model], []) if _names(outer, type, scope):
            return records.construct_like(evaluate(model, scope), _arguments(node, scope), scope)
        case ast.Attribute(model, "__class__"):
            return records.construct_like(evaluate(model, scope), _arguments(node, scope), scope)
        case ast.Attribute() as method:
            return _call_method(node, method, scope)
    return _call_function(node, evaluate(node.func, scope), scope)


def _call_function(node: ast.Call, callee: Operand, scope: Scope) -> Operand:
    match callee, node.args:
        case Constant(known), [test, ast.JoinedStr(parts)] if (
            not node.keywords
            and not scope.catches
            and any(known is each for each in scope.unit.extension.assertions)
        ):
            # If the assertion fails, Python runs the call again and formats the message.
            holds = evaluate(test, scope)
            for part in parts:
                evaluate(
                    part.value if isinstance(part, ast.FormattedValue) and not part.format_spec else part,
                    scope,
                )
            return call(callee, Arguments([holds, Constant("")]), scope)
        case Constant(builtins.hash), [value] if _is_result_of_hash(node, scope):
            # Only equality of hashes matters, so a marked value stands for its own hash.
            return VirtualTuple((Constant(NotImplemented), evaluate(value, scope)))
        case Constant(builtins.len), [ast.ListComp(element, clauses) as whole] if not node.keywords:
            lazily = ast.copy_location(ast.GeneratorExp(element, clauses), whole)
            return counted(evaluate(lazily, scope), scope)
        case Constant(builtins.len), [ast.Call(ast.Name() as outer, [items], [])] if (
            not node.keywords and not isinstance(items, ast.Starred) and _names(outer, list, scope)
        ):
            return counted(evaluate(items, scope), scope)
        case Constant(typing.cast), [_, value]:
            return evaluate(value, scope)
    return call(callee, _arguments(node, scope), scope)
