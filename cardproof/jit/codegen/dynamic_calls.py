"""Calls whose target is known only at run time: methods, and functions held in variables."""

import inspect
from collections.abc import Callable, Sequence
from types import FunctionType

from cardproof.jit import layout as at
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.aliases import CHANGING_METHODS
from cardproof.jit.codegen.attributes import attribute_in
from cardproof.jit.codegen.binding import accepts_arguments, bind_arguments
from cardproof.jit.codegen.dispatch import by_class, by_host
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, Word
from cardproof.jit.codegen.records import initialise, replaced
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.codegen.unit import InnerFunction
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import iteration, memory, operators, sequences
from cardproof.jit.stdlib.methods import METHODS

_HOT_METHODS = ("append", "randrange")


def call_method(owner: Operand, name: str, arguments: Arguments, scope: Scope) -> Word:
    if name == "_replace" and not arguments.positional and not arguments.rest:
        return replaced(owner, arguments, scope, at.SEQUENCE)
    operands, rebuilt = arguments.flattened()
    done: list[bool] = []

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        member, given = inspect.getattr_static(layout.kind, name, None), rebuilt(words[1:])
        if name in layout.fields and layout.has_fields:
            return (found := attribute_in(scope, layout, words[0], name)) and call(found, given, scope)
        if layout.tag == at.SEQUENCE and member in (tuple.index, tuple.count):
            return _call_built_in(METHODS[name][0][1], name, given.after(words[0]), scope)
        return _call_member(member, layout, words[0], given, scope)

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
                code.ret(scope.word(_call_built_in(function, name, rebuilt(words).after(owner), scope)))
        if hasattr(str, name) and name[0] != "_":
            with scope.when(scope.code.is_set(scope.run(operators.is_text, owner))):
                parts = [
                    Word(scope.run(sequences.as_tuple, word)) if name == "join" else word for word in words
                ]

                def operation(text: str, *values: object) -> object:
                    return arguments.apply(getattr(text, name), values)

                code.ret(by_host((str, key), operation, [owner, *parts], scope).name)
        return True

    key = ("method", name, *arguments.shape)
    how = "alwaysinline" if name in _HOT_METHODS else ""
    return by_class(scope, key, [owner, *operands], case, f".{name}() of this value", built_in, how)


def _call_member(
    member: object, layout: ClassLayout, owner: Word, given: Arguments, scope: Scope
) -> Operand | None:
    if layout.is_built_in or getattr(member, "__name__", None) == "__hash__":
        return None
    if type(member) in (staticmethod, classmethod):
        return call(Constant(getattr(member, "__get__")(None, layout.kind)), given, scope)  # noqa: B009
    return call(Constant(member), given.after(owner), scope) if type(member) is FunctionType else None


def call_inherited(kind: type, owner: Operand, name: str, arguments: Arguments, scope: Scope) -> Word:
    """`super().name(...)`, in a method of `kind`."""
    operands, rebuilt = arguments.flattened()

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        bases = layout.kind.__mro__
        later = bases[bases.index(kind) + 1 :] if kind in bases else ()
        member = next((vars(base)[name] for base in later if name in vars(base)), None)
        if member is object.__init__:
            initialise(member, words[0], rebuilt(words[1:]), scope)
            return Constant(None)
        return _call_member(member, layout, words[0], rebuilt(words[1:]), scope)

    return by_class(
        scope, ("super", kind, name, arguments.shape), [owner, *operands], case, f"super().{name}()"
    )


def _call_closure(callee: Word, target: InnerFunction | str, arguments: Arguments, scope: Scope) -> Word:
    code, address = scope.code, scope.code.address_of(callee.name)
    if isinstance(target, str):
        owner = Word(code.load(code.pointer(address, at.BOUND_TO)))
        if target in CHANGING_METHODS:
            scope.run(memory.guard_container_mutation, owner)
        for source in arguments.positional if target in CHANGING_METHODS else ():
            scope.run(memory.guard, code.get(f"xor i64 {scope.run(iteration.is_generator, source)}, 1"))
        return call_method(owner, target, arguments, scope)
    given = bind_arguments(
        target.signature,
        arguments,
        scope,
        lambda each: Word(code.load(code.pointer(address, at.DEFAULTS, each.default))),
    )
    words = list(map(scope.word, given.values()))
    frame = code.load(code.pointer(address, at.PARENT))
    return Word(scope.call_routine(target.routine, [frame, *words]))


def _call_built_in(method: Callable[..., object], name: str, arguments: Arguments, scope: Scope) -> Operand:
    if (arguments.keywords or arguments.more) and not accepts_arguments(method, arguments):
        raise UnsupportedCode(f".{name}() with these arguments")
    return call(Constant(method), arguments, scope)


@call.register
def _call_value(callee: Word, arguments: Arguments, scope: Scope) -> Operand:
    operands, rebuilt = arguments.flattened()
    heap, closures, done = scope.unit.heap, scope.unit.closures, [0, 0]

    def extra(scope: Scope) -> bool:
        code, (callee, *words) = scope.code, map(Word, scope.code.parameters)
        functions, inner = heap.callables[done[0] :], list(enumerate(closures))[done[1] :]
        done[:] = len(heap.callables), len(closures)
        for number, target in inner:
            with scope.when(code.is_set(scope.run(memory.is_closure, callee, number))), scope.or_bail_out():
                code.ret(_call_closure(callee, target, rebuilt(words), scope).name)
        for function in functions:
            with (
                scope.when(code.get(f"icmp eq i64 {callee.name}, {heap.constant(function)}")),
                scope.or_bail_out(),
            ):
                code.ret(scope.word(call(Constant(function), rebuilt(words), scope)))
        return bool(functions or inner)

    found = by_class(
        scope, ("call", *arguments.shape), [callee, *operands], lambda *_: None, "a call of this value", extra
    )
    scope.locate()
    return found
