"""Calls whose target is known at compile time."""

import ast
import dataclasses
import functools
import inspect
import math
import operator
import typing
from abc import ABCMeta
from collections.abc import Callable, Iterable
from enum import Enum, EnumType
from types import FunctionType, MethodType, ModuleType, UnionType

from cardproof.jit import layout as at
from cardproof.jit import runtime, stdlib
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.codegen import dispatch, dynamic_calls, records
from cardproof.jit.codegen.aliases import CHANGING_METHODS, may_have_effects
from cardproof.jit.codegen.functions import accepts_arguments, bind_arguments, call_inline, call_routine
from cardproof.jit.codegen.loops import collected, lazy_range
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Flag,
    Lazy,
    Operand,
    Static,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import Scope, call, evaluate
from cardproof.jit.codegen.targets import is_fresh, is_unseen
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import comparisons, copies, iteration, keys, memory, sequences
from cardproof.jit.stdlib import intrinsics
from cardproof.jit.stdlib.builtins import OVERLOADS
from cardproof.jit.words import Tagged

_BY_HOST = (str, repr, format, ord, chr, round, pow)
_CACHED = type(functools.cache(len))
_FILLING_METHODS = ("extend", "update", "subtract", "difference_update")
_CONSTANT_MAKERS = (operator.attrgetter, operator.itemgetter)


def has_constant_attributes(owner: Operand) -> bool:
    return isinstance(owner, Constant) and isinstance(owner.value, ModuleType | type | Static)


def attribute(owner: Operand, name: str, scope: Scope) -> Operand:
    if isinstance(owner, Constant) and has_constant_attributes(owner):
        if not hasattr(owner.value, name):
            raise UnsupportedCode(f"the unknown attribute .{name}")
        return Constant(getattr(owner.value, name))
    return records.get_attribute(owner, name, scope)


def build_list(nodes: list[ast.expr], scope: Scope) -> Word:
    """Builds a list from expressions, some of which may be starred."""
    if nodes and not any(isinstance(node, ast.Starred) for node in nodes):
        words = [scope.word(evaluate(node, scope)) for node in nodes]
        first = scope.run(
            memory.items, made := scope.run(sequences.new_sequence, at.LIST, len(words), len(words))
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
    made = scope.run(sequences.new_sequence, at.LIST, 0, length) if nodes else scope.run(sequences.new_list)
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
            found.rest = Word(scope.run(sequences.as_tuple, as_list(evaluate(only, scope), scope)))
        case [_, *_] as several:
            found.rest = Word(scope.run(sequences.retag_as_tuple, build_list(several, scope)))
    for keyword in node.keywords:
        if keyword.arg is None:
            raise UnsupportedCode("** in a call")
        found.keywords[keyword.arg] = evaluate(keyword.value, scope)
    if late:
        found.rest = Word(scope.run(sequences.as_tuple, late))
    return found


@evaluate.register
def _call(node: ast.Call, scope: Scope) -> Operand:
    if isinstance(node.func, ast.Attribute):
        owner, name = evaluate(node.func.value, scope), node.func.attr
        if not has_constant_attributes(owner):
            owner, arguments = Word(scope.word(owner)), _arguments(node, scope)
            if name in CHANGING_METHODS and not is_fresh(node.func.value, scope):
                scope.run(memory.guard_container_mutation, owner)
            is_seen = name in _FILLING_METHODS and not is_unseen(node.func.value, node, node.args, scope)
            if is_seen:
                arguments.positional[:] = [Word(scope.word(each)) for each in arguments.positional]
            found = dynamic_calls.call_method(owner, name, arguments, scope)
            for source in arguments.positional if is_seen else ():
                scope.run(iteration.guard_order_if_lazy, source)
            if name in ("difference", "intersection"):
                scope.probe_removals(node, owner.name, found.name)
            return found
        callee = attribute(owner, name, scope)
    else:
        callee = evaluate(node.func, scope)
    match callee, node.args:
        case Constant(known), [test, ast.JoinedStr(parts)] if not node.keywords and any(
            known is each for each in scope.unit.extension.assertions
        ):
            # If the assertion fails, Python runs the call again and formats the message.
            holds = evaluate(test, scope)
            for part in parts:
                evaluate(
                    part.value if isinstance(part, ast.FormattedValue) and not part.format_spec else part,
                    scope,
                )
            return call(callee, Arguments([holds, Constant("")]), scope)
        case Constant(dataclasses.replace), [original] if [each.arg for each in node.keywords] == [None]:
            return records.replaced_by(
                evaluate(original, scope), evaluate(node.keywords[0].value, scope), scope
            )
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
    if (found := _special(function, arguments, scope)) is not None:
        return found
    if overloads := OVERLOADS.get(function) or extension.overloads.get(function):
        chosen = next((each for each in overloads if accepts_arguments(each, arguments)), None)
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
        return _construct(function, arguments, scope)
    if isinstance(function, MethodType) and has_constant_attributes(owner := Constant(function.__self__)):
        given = dataclasses.replace(arguments, positional=[owner, *arguments.positional])
        return call(Constant(function.__func__), given, scope)
    if isinstance(function, _CACHED):
        return _call_cached(function, arguments, scope)
    if not isinstance(function, FunctionType):
        raise UnsupportedCode(f"{getattr(function, '__qualname__', type(function).__name__)}()")
    given_by_name = bind_arguments(inspect.signature(function, follow_wrapped=False), arguments, scope)
    if _is_in(function, runtime.__name__, extension.runtime):
        return _call_runtime(function, given_by_name.values(), scope)
    is_inlined = overloads or _is_in(function, stdlib.__name__)
    return (call_inline if is_inlined else call_routine)(function, given_by_name, scope)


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
        comparisons.guard_hashable,
        key := scope.word(words[0] if len(words) == 1 else VirtualTuple(tuple(words))),
    )
    entry = scope.run(keys.cache_entry, number, key)
    code.store(slot := code.slot(Tagged), known := scope.run(copies.cached_result, entry))
    with scope.when(code.get(f"icmp eq i64 {known}, 0")):
        result = call(Constant(getattr(function, "__wrapped__")), rebuilt(words), scope)  # noqa: B009
        code.store(slot, scope.run(copies.cache_result, entry, result))
    return Word(code.load(slot))


def _by_host(function: Callable[..., object], arguments: Arguments, scope: Scope) -> Operand:
    names, number = tuple(arguments.keywords), len(arguments.positional)
    if isinstance(function, type) and issubclass(function, Enum):
        scope.unit.heap.classes.layout_of(function)

    def operation(*values: typing.Any) -> object:
        rest = values[-1] if arguments.rest else ()
        return function(*values[:number], *rest, **dict(zip(names, values[number:], strict=False)))

    parts = arguments.flattened()[0]
    if getattr(function, "__module__", None) == math.__name__:  # these only iterate over their arguments
        parts = [as_list(part, scope) for part in parts]
    return dispatch.by_host((function, arguments.shape), operation, parts, scope)


def _construct(kind: type, arguments: Arguments, scope: Scope) -> Operand:
    layout = scope.unit.heap.classes.layout_of(kind)
    given = bind_arguments(inspect.signature(kind), arguments, scope)
    by_factory = [
        n for n, each in given.items() if isinstance(each, Constant) and repr(each.value) == "<factory>"
    ]
    return records.new_record(layout, {n: each for n, each in given.items() if n not in by_factory}, scope)


def classes_in(operand: Operand, scope: Scope) -> tuple[type, ...]:
    """The classes that the second argument of `isinstance` names."""
    match operand:
        case VirtualTuple(parts):
            return tuple(kind for part in parts for kind in classes_in(part, scope))
        case Constant(tuple() as several):
            return classes_in(VirtualTuple(tuple(map(Constant, several))), scope)
        case Constant(UnionType() as several):
            return classes_in(Constant(typing.get_args(several)), scope)
        case Constant(type() as kind) if type(kind) in (type, ABCMeta, EnumType):
            return (kind,)
    raise UnsupportedCode("isinstance() of classes that are computed at run time")


def _special(function: object, arguments: Arguments, scope: Scope) -> Operand | None:
    """Handles the functions that depend on the compile-time form of their arguments."""
    given, keywords = arguments.positional, arguments.keywords
    if arguments.rest:
        return None
    if function is dataclasses.replace and len(given) == 1:
        return records.replaced(given[0], keywords, scope)
    if keywords:
        return None
    match given:
        case [_] | [_, _] | [_, _, _] if function is range:
            return lazy_range(scope, given)
        case [Lazy(is_range=True), *_] if function is next:
            raise UnsupportedCode(Reason.EXCEPTION)
        case [value, kinds] if function is isinstance:
            return dispatch.is_instance(value, classes_in(kinds, scope), scope)
        case [owner, Constant(str(name))] if function is getattr:
            return attribute(owner, name, scope)
        case [owner, name_as_value] if function is getattr:
            return records.field_named(owner, name_as_value, scope)
        case [owner, Constant(str(name)), default] if function is getattr:
            return records.attribute_or(owner, name, default, scope)
        case [owner, Constant(str(name)), value] if function is intrinsics.with_field:
            return records.replaced(owner, {name: value}, scope, tag=None)
        case [owner, Constant(str(name)), value] if function is object.__setattr__:
            scope.run(memory.guard_mutation, owner)
            records.set_attribute(owner, name, value, scope, thaws=True)
            return Constant(None)
        case [Constant(), *_] if function in _CONSTANT_MAKERS and all(
            isinstance(each, Constant) for each in given
        ):
            return Constant(
                typing.cast(type, function)(*(typing.cast(Constant, each).value for each in given))
            )
        case [owner] if isinstance(function, _CONSTANT_MAKERS):
            return _get(function, Word(scope.word(owner)), scope)
        case [value] if function is intrinsics.is_lazy:
            return Constant(isinstance(value, Lazy))
        case [Lazy() as iterator] if function is intrinsics.collected:
            return collected(iterator, scope)
        case [value] if function is intrinsics.is_fresh:
            return Constant(isinstance(value, Word) and value.is_fresh)
        case [value] if function is intrinsics.fresh:
            return Word(scope.word(value), is_fresh=True)
        case [] if function is intrinsics.iterated_set and scope.saw_set:
            return Flag(scope.code.is_set(scope.frame.load(scope.saw_set)))
        case [Constant(Reason() as reason)] if function is intrinsics.bail_out:
            scope.bail_out(reason)
            return Constant(None)
    return None


def _get(getter: object, owner: Operand, scope: Scope) -> Operand:
    kind, keys = typing.cast(tuple[type, tuple[str, ...]], getter.__reduce__())

    def one(key: str) -> Operand:
        if kind is operator.itemgetter:
            return call(Constant(operator.getitem), Arguments([owner, Constant(key)]), scope)
        return functools.reduce(lambda found, name: attribute(found, name, scope), key.split("."), owner)

    return one(keys[0]) if len(keys) == 1 else VirtualTuple(tuple(map(one, keys)))
