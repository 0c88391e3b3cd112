"""Calls whose target is known at compile time."""

import ast
import builtins
import dataclasses
import functools
import inspect
import math
import typing
from collections.abc import Callable, Iterable
from enum import Enum
from types import BuiltinMethodType, FunctionType, MethodDescriptorType, MethodType

from cardproof.jit import layout as at
from cardproof.jit import runtime, stdlib
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen import dispatch, dynamic_calls, records
from cardproof.jit.codegen.aliases import CHANGING_METHODS, may_have_effects
from cardproof.jit.codegen.attributes import attribute, has_constant_attributes
from cardproof.jit.codegen.binding import accepts_arguments, bind_arguments, new_dict
from cardproof.jit.codegen.functions import call_generator, call_inline, call_routine
from cardproof.jit.codegen.loops import counted
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Flag,
    Lazy,
    Operand,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import Scope, call, evaluate, expression
from cardproof.jit.codegen.special_forms import special_form
from cardproof.jit.codegen.targets import INITIALISERS, is_fresh, is_initialiser, is_unseen, unpack
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import comparisons, copies, dicts, keys, memory, sequences, set_loops
from cardproof.jit.runtime.instructions import ATTRIBUTES
from cardproof.jit.stdlib.builtins import OVERLOADS
from cardproof.jit.syntax import parameters_of, yields_in
from cardproof.jit.words import Tagged

_BY_HOST = (str, repr, format, ord, chr, round, pow, bin, hex, oct)
_CACHED = type(functools.cache(len))
_MOST_UNPACKED = 3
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


def as_list(iterable: Operand, scope: Scope) -> Operand:
    return call(Constant(list), Arguments([iterable]), scope) if isinstance(iterable, Lazy) else iterable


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


@expression.register
def _call(node: ast.Call, scope: Scope) -> Operand:
    match node.func:
        case ast.Attribute(ast.Call(ast.Name() as outer, [], []), name) if _names(outer, super, scope):
            if not (scope.node and scope.env and "__class__" in scope.env.cells) or scope.outer:
                raise UnsupportedCode("super() in this place")
            kind, first = (
                scope.env.cells["__class__"].cell_contents,
                scope.look_up(parameters_of(scope.node)[0]),
            )
            return dynamic_calls.call_inherited(kind, first, name, _arguments(node, scope), scope)
        case ast.Call(ast.Name() as outer, [model], []) if _names(outer, type, scope) and not isinstance(
            model, ast.Starred
        ):
            return records.construct_like(
                Word(scope.word(evaluate(model, scope))), _arguments(node, scope), scope
            )
        case ast.Attribute(model, "__class__"):
            return records.construct_like(
                Word(scope.word(evaluate(model, scope))), _arguments(node, scope), scope
            )
    if isinstance(node.func, ast.Attribute):
        name = node.func.attr
        if name in INITIALISERS and not is_initialiser(scope):
            scope.run(memory.note_effect)
        owner = (
            folded(node.func.value, scope) if name in ("get", "index") else evaluate(node.func.value, scope)
        )
        if not has_constant_attributes(owner):
            owner, arguments = Word(scope.word(owner)), _arguments(node, scope)
            if name in CHANGING_METHODS and not is_fresh(node.func.value, scope):
                scope.run(memory.guard_container_mutation, owner)
            is_seen = name in _FILLING_METHODS and not is_unseen(node.func.value, node, node.args, scope)
            if is_seen:
                arguments.positional[:] = [Word(scope.word(each)) for each in arguments.positional]
            found = dynamic_calls.call_method(owner, name, arguments, scope)
            for source in arguments.positional if is_seen else ():
                scope.run(set_loops.guard_order_if_lazy, source)
            if name in ("difference", "intersection"):
                scope.probe_removals(node, owner.name, found.name)
            return found
        callee = attribute(owner, name, scope)
    else:
        callee = evaluate(node.func, scope)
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
            # Only equality of hashes matters, so a value stands for its own hash.
            return evaluate(value, scope)
        case Constant(builtins.len), [ast.ListComp(element, clauses) as whole] if not node.keywords:
            return counted(
                evaluate(ast.copy_location(ast.GeneratorExp(element, clauses), whole), scope), scope
            )
        case Constant(builtins.len), [ast.Call(ast.Name() as outer, [items], [])] if (
            not node.keywords and not isinstance(items, ast.Starred) and _names(outer, list, scope)
        ):
            return counted(evaluate(items, scope), scope)
        case Constant(typing.cast), [_, value]:
            return evaluate(value, scope)
    return call(callee, _arguments(node, scope), scope)


@call.register
def _call_closure(callee: Closure, arguments: Arguments, scope: Scope) -> Operand:
    return callee.inline(arguments)


@call.register
def _call_known(callee: Constant, arguments: Arguments, scope: Scope) -> Operand:
    function, extension = callee.value, scope.unit.extension
    if not isinstance(function, typing.Hashable) or not callable(function):
        raise UnsupportedCode(Reason.EXCEPTION)
    if (other := extension.stand_in(function)) is not function:
        return call(Constant(other), arguments, scope)
    if function in extension.constant_functions:
        operands = arguments.flattened()[0]
        if len(values := [each.value for each in operands if isinstance(each, Constant)]) < len(operands):
            raise UnsupportedCode("this call with a value that is computed at run time")
        return Constant(arguments.apply(function, values))
    if (found := special_form(function, arguments, scope)) is not None:
        return found
    if overloads := OVERLOADS.get(function) or extension.overloads.get(function):
        chosen = next((each for each in overloads if accepts_arguments(each, arguments)), None)
        if not chosen and (arguments.rest or arguments.more):
            return _call_unpacked(callee, arguments, scope)
        if not chosen:
            raise UnsupportedCode(f"{getattr(function, '__name__', '')}() with these arguments")
        function = chosen
    is_enum = isinstance(function, type) and issubclass(function, Enum)
    if (
        function in (*_BY_HOST, *extension.pure_functions)
        or is_enum
        or getattr(function, "__module__", None) == math.__name__
    ):
        return _by_host(function, arguments, scope)
    if isinstance(function, type):
        return records.construct(function, arguments, scope)
    if isinstance(function, MethodType):
        return call(Constant(function.__func__), arguments.after(Constant(function.__self__)), scope)
    if (found := _unwrapped(function, arguments, scope)) is not None:
        return found
    if isinstance(function, _CACHED):
        return _call_cached(function, arguments, scope)
    if not isinstance(function, FunctionType):
        raise UnsupportedCode(f"{getattr(function, '__qualname__', type(function).__name__)}()")
    given_by_name = bind_arguments(inspect.signature(function, follow_wrapped=False), arguments, scope)
    if _is_in(function, runtime.__name__, extension.runtime):
        return _call_runtime(function, given_by_name.values(), scope)
    if (overloads or _is_in(function, stdlib.__name__)) and function not in ATTRIBUTES:
        return call_inline(function, given_by_name, scope)
    is_generator = yields_in(scope.unit.tree_of(function))
    return (call_generator if is_generator else call_routine)(function, given_by_name, scope)


def _call_unpacked(callee: Constant, arguments: Arguments, scope: Scope) -> Word:
    """Calls a built-in function with few enough starred arguments that each number of them can be a case."""
    code, slot, done = scope.code, scope.code.slot(Tagged), scope.code.label()
    rest = scope.run(sequences.as_ordered, arguments.rest or Constant(()))
    has_keywords = scope.flag(arguments.more or Constant(False))
    for number in range(_MOST_UNPACKED + 1 if arguments.rest else 1):
        fits = code.get(f"icmp eq i64 {scope.run(memory.size, rest)}, {number}")
        with (
            scope.when(code.get(f"icmp ugt i1 {fits}, {has_keywords}")),
            scope.or_bail_out(is_obstacle=False),
        ):
            given = [*arguments.positional, *(Word(scope.run(memory.item, rest, i)) for i in range(number))]
            code.store(slot, scope.word(call(callee, Arguments(given, arguments.keywords), scope)))
            code.jump(done)
    scope.bail_out(UnsupportedCode("* or ** in this call of a built-in function"))
    code.begin(done)
    return Word(code.load(slot))


def _unwrapped(function: object, arguments: Arguments, scope: Scope) -> Operand | None:
    """Calls the function that a constant such as a `partial`, `NAMES.index` or `str.upper` stands for."""
    if type(function) is functools.partial:
        keywords = {name: Constant(each) for name, each in function.keywords.items()} | arguments.keywords
        positional = [*map(Constant, function.args), *arguments.positional]
        return call(
            Constant(function.func),
            dataclasses.replace(arguments, positional=positional, keywords=keywords),
            scope,
        )
    if (
        type(function) is MethodDescriptorType
        and arguments.positional
        and function.__name__ not in CHANGING_METHODS
    ):
        owner, others = Word(scope.word(arguments.positional[0])), arguments.positional[1:]
        is_own = scope.code.get(
            f"icmp ne i64 {scope.run(memory.type_of, owner)}, {scope.word(Constant(function.__objclass__))}"
        )
        with scope.when(is_own):
            scope.bail_out(Reason.EXCEPTION)
        return dynamic_calls.call_method(
            owner, function.__name__, dataclasses.replace(arguments, positional=others), scope
        )
    if type(function) is MethodDescriptorType and arguments.rest and not arguments.positional:
        first, later = unpack(arguments.rest, 2, 1, scope)
        rest = Word(scope.run(sequences.as_tuple, later))
        return call(Constant(function), dataclasses.replace(arguments, positional=[first], rest=rest), scope)
    if type(function) is BuiltinMethodType and isinstance(
        function.__self__, str | tuple | list | dict | frozenset
    ):
        return call(attribute(Constant(function.__self__), function.__name__, scope), arguments, scope)
    return None


def _call_runtime(function: FunctionType, arguments: Iterable[Operand], scope: Scope) -> Operand:
    """High-level code has only tagged values, so it must not call a function that works on raw words."""
    *parameters, result = function.__annotations__.values()
    if {*parameters} - {Tagged} or result not in (Tagged, bool, None):
        raise TypeError(f"{function.__name__}() takes or returns a raw word")
    word = scope.run_unchecked(function, arguments)
    return Flag(scope.code.is_set(word)) if result is bool else Word(word) if result else Constant(None)


def _is_in(function: FunctionType, *packages: str) -> bool:
    return function.__module__.rpartition(".")[0] in packages


def _call_cached(function: Callable[..., object], arguments: Arguments, scope: Scope) -> Word:
    code, numbers, (operands, rebuilt) = scope.code, scope.unit.cached, arguments.flattened()
    number = numbers.setdefault((function, arguments.shape), len(numbers))
    words = [Word(scope.word(each)) for each in operands]
    scope.run(
        comparisons.guard_immutable,
        key := scope.word(words[0] if len(words) == 1 else VirtualTuple(tuple(words))),
    )
    entry = scope.run(keys.cache_entry, number, key)
    code.store(slot := code.slot(Tagged), known := scope.run(copies.cached_result, entry))
    with scope.when(code.get(f"icmp eq i64 {known}, 0")):
        result = call(Constant(getattr(function, "__wrapped__")), rebuilt(words), scope)  # noqa: B009
        code.store(slot, scope.run(copies.cache_result, entry, result))
    return Word(code.load(slot))


def _by_host(function: Callable[..., object], arguments: Arguments, scope: Scope) -> Operand:
    if isinstance(function, type) and issubclass(function, Enum):
        scope.unit.heap.classes.layout_of(function)

    def operation(*values: object) -> object:
        return arguments.apply(function, values)

    parts = arguments.flattened()[0]
    if getattr(function, "__module__", None) == math.__name__:  # these only iterate over their arguments
        parts = [as_list(part, scope) for part in parts]
    return dispatch.by_host((function, arguments.shape), operation, parts, scope)
