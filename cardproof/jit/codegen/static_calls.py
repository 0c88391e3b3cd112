"""Calls whose target is known at compile time."""

import dataclasses
import functools
import inspect
import math
import typing
from collections.abc import Callable, Iterable
from enum import Enum
from types import BuiltinMethodType, FunctionType, MethodDescriptorType, MethodType

from cardproof.jit import runtime, stdlib
from cardproof.jit.codegen import dispatch, dynamic_calls, records
from cardproof.jit.codegen.aliases import CHANGING_METHODS
from cardproof.jit.codegen.attributes import attribute
from cardproof.jit.codegen.binding import accepts_arguments, bind_arguments
from cardproof.jit.codegen.functions import call_generator, call_inline, call_routine
from cardproof.jit.codegen.loops import as_list
from cardproof.jit.codegen.operands import (
    Arguments,
    Closure,
    Constant,
    Flag,
    Operand,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.codegen.special_forms import special_form
from cardproof.jit.codegen.targets import unpack
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import comparisons, copies, keys, memory, sequences
from cardproof.jit.runtime.instructions import ATTRIBUTES
from cardproof.jit.stdlib.builtins import OVERLOADS
from cardproof.jit.syntax import yields_in
from cardproof.jit.words import Tagged

_BY_HOST = (str, repr, format, ord, chr, round, pow, bin, hex, oct)
_CACHED = type(functools.cache(len))
_CONSTANT_OWNERS = (str, tuple, list, dict, frozenset)
_MOST_UNPACKED = 3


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
        given = dataclasses.replace(arguments, positional=positional, keywords=keywords)
        return call(Constant(function.func), given, scope)
    if type(function) is MethodDescriptorType and function.__name__ not in CHANGING_METHODS:
        return _call_unbound(function, arguments, scope)
    if type(function) is BuiltinMethodType and isinstance(function.__self__, _CONSTANT_OWNERS):
        return call(attribute(Constant(function.__self__), function.__name__, scope), arguments, scope)
    return None


def _call_unbound(method: MethodDescriptorType, arguments: Arguments, scope: Scope) -> Word:
    if arguments.positional:
        first, given = (
            arguments.positional[0],
            dataclasses.replace(arguments, positional=arguments.positional[1:]),
        )
    else:
        first, later = unpack(arguments.rest or Constant(()), 2, 1, scope)
        given = dataclasses.replace(arguments, rest=Word(scope.run(sequences.as_tuple, later)))
    kind = scope.run(memory.type_of, owner := Word(scope.word(first)))
    with scope.when(scope.code.get(f"icmp ne i64 {kind}, {scope.word(Constant(method.__objclass__))}")):
        scope.bail_out(Reason.EXCEPTION)
    return dynamic_calls.call_method(owner, method.__name__, given, scope)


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
