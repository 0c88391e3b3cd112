"""Calls whose target is known only at run time: methods, and functions held in variables."""

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType

from cardproof.jit import layout as at
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.dispatch import by_class, by_host
from cardproof.jit.codegen.functions import accepts_arguments
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, Word
from cardproof.jit.codegen.records import loaded, replaced
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import memory, operators, sequences
from cardproof.jit.stdlib.methods import METHODS

_HOT_METHODS = ("append", "randrange")


def call_method(owner: Operand, name: str, arguments: Arguments, scope: Scope) -> Word:
    if name == "_replace" and not arguments.positional and not arguments.rest:
        return replaced(owner, arguments.keywords, scope, at.SEQUENCE)
    operands, rebuilt = arguments.flattened()
    done: list[bool] = []

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        member, given = inspect.getattr_static(layout.kind, name, None), rebuilt(words[1:])
        if name in layout.fields and layout.is_record:
            return call(loaded(scope, layout, words[0], name), given, scope)
        if isinstance(member, staticmethod | classmethod) and layout.fields:
            return call(Constant(getattr(layout.kind, name)), given, scope)
        given.positional.insert(0, words[0])
        if layout.tag == at.SEQUENCE and member in (tuple.index, tuple.count):
            return _call_built_in(METHODS[name][0][1], name, given, scope)
        return (
            call(Constant(member), given, scope) if type(member) is FunctionType and layout.fields else None
        )

    def built_in(scope: Scope) -> bool:
        if done:
            return False
        done.append(True)
        code, (owner, *words) = scope.code, map(Word, scope.code.parameters)
        for numbers, function in METHODS.get(name, ()):
            with (
                scope.when(
                    scope.code.is_set(scope.run(memory.is_among, owner, sum(1 << n for n in numbers)))
                ),
                scope.or_bail_out(),
            ):
                (given := rebuilt(words)).positional.insert(0, owner)
                code.ret(scope.word(_call_built_in(function, name, given, scope)))
        if hasattr(str, name) and not arguments.rest:
            with scope.when(scope.code.is_set(scope.run(operators.is_text, owner))):
                parts = [
                    Word(scope.run(sequences.as_tuple, word)) if name == "join" else word for word in words
                ]

                def operation(text: str, *values: object) -> object:
                    given = rebuilt(list(map(Constant, values)))
                    named = {key: getattr(value, "value") for key, value in given.keywords.items()}  # noqa: B009
                    return getattr(text, name)(*values[: len(given.positional)], **named)

                code.ret(by_host((str, key), operation, [owner, *parts], scope).name)
        return True

    key = ("method", name, *arguments.shape)
    how = "alwaysinline" if name in _HOT_METHODS else ""
    return by_class(scope, key, [owner, *operands], case, f".{name}() of this value", built_in, how)


def _call_built_in(method: Callable[..., object], name: str, arguments: Arguments, scope: Scope) -> Operand:
    if arguments.keywords and not accepts_arguments(method, arguments):
        raise UnsupportedCode(f".{name}() with these arguments")
    return call(Constant(method), arguments, scope)


@call.register
def _call_value(callee: Word, arguments: Arguments, scope: Scope) -> Operand:
    operands, rebuilt = arguments.flattened()
    heap, closures, done = scope.unit.heap, scope.unit.closures, [0, 0]
    is_plain = not arguments.keywords and not arguments.rest

    def extra(scope: Scope) -> bool:
        code, (callee, *words) = scope.code, map(Word, scope.code.parameters)
        functions, inner = heap.callables[done[0] :], list(enumerate(closures))[done[1] :]
        done[:] = len(heap.callables), len(closures)
        for number, (name, arity) in inner:
            if is_plain and arity == len(words):
                with scope.when(scope.code.is_set(scope.run(memory.is_closure, callee, number))):
                    frame = code.load(code.pointer(code.address_of(callee.name), at.PARENT))
                    code.ret(code.call(name, [frame, *(word.name for word in words)]))
        for function in functions:
            with (
                scope.when(code.get(f"icmp eq i64 {callee.name}, {heap.constant(function)}")),
                scope.or_bail_out(),
            ):
                code.ret(scope.word(call(Constant(function), rebuilt(words), scope)))
        return bool(functions or inner)

    found = by_class(
        scope, ("call", *arguments.shape), [callee, *operands], lambda *_: None, "this call", extra
    )
    scope.locate()
    return found
