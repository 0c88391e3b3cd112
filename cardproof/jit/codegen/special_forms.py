"""Functions whose code depends on the compile-time form of their arguments."""

import dataclasses
import functools
import operator
import typing
from abc import ABCMeta
from enum import EnumType
from types import UnionType

from cardproof.jit.codegen import attributes, dispatch, records
from cardproof.jit.codegen.attributes import attribute
from cardproof.jit.codegen.loops import collected, lazy_range
from cardproof.jit.codegen.operands import (
    Arguments,
    Constant,
    Flag,
    Lazy,
    Operand,
    VirtualTuple,
    Word,
)
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.codegen.upcalls import call_special
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import memory
from cardproof.jit.stdlib import intrinsics

_CONSTANT_MAKERS = (operator.attrgetter, operator.itemgetter)


def classes_in(operand: Operand) -> tuple[type, ...]:
    """The classes that the second argument of `isinstance` names."""
    if isinstance(operand, VirtualTuple):
        return tuple(kind for part in operand.parts for kind in classes_in(part))
    return _classes_among(operand.value if isinstance(operand, Constant) else None)


def _classes_among(kinds: object) -> tuple[type, ...]:
    if isinstance(kinds, tuple | UnionType):
        return tuple(
            kind
            for part in typing.get_args(kinds) or typing.cast(tuple[object], kinds)
            for kind in _classes_among(part)
        )
    if isinstance(kinds, type) and type(kinds) in (type, ABCMeta, EnumType):
        return (kinds,)
    raise UnsupportedCode("a test for these classes")


def _is_subclass(kind: type, kinds: object) -> bool:
    return issubclass(kind, _classes_among(kinds))


def special_form(function: object, arguments: Arguments, scope: Scope) -> Operand | None:
    """None if the call is an ordinary one."""
    given, keywords = arguments.positional, arguments.keywords
    if arguments.rest:
        return None
    if function is dataclasses.replace and len(given) == 1:
        return records.replaced(given[0], dataclasses.replace(arguments, positional=[]), scope)
    if keywords or arguments.more:
        return None
    match given:
        case [_] | [_, _] | [_, _, _] if function is range:
            return lazy_range(scope, given)
        case [Lazy(is_range=True), *_] if function is next:
            raise UnsupportedCode(Reason.EXCEPTION)
        case [value, Word() as kinds] if function is isinstance:
            return dispatch.by_host(
                _is_subclass, _is_subclass, [Word(scope.run(memory.type_of, value)), kinds], scope
            )
        case [value, kinds] if function is isinstance:
            return dispatch.is_instance(value, classes_in(kinds), scope)
        case [owner, Constant(str(name))] if function is getattr:
            return attribute(owner, name, scope)
        case [owner, named] | [owner, named, _] if function is getattr:
            return attributes.get_named(owner, named, given[2] if given[2:] else None, scope)
        case [owner] if function is vars:
            return attribute(Word(scope.word(owner)), "__dict__", scope)
        case [owner, named] if function is hasattr:
            is_absent = attributes.is_absent(
                attributes.get_named(owner, named, Constant(ABSENT), scope), scope
            )
            return Flag(scope.code.get(f"xor i1 {is_absent}, true"))
        case [owner, Constant(str(name)), value] if function is intrinsics.with_field:
            return records.replaced(owner, Arguments([], {name: value}), scope, tag=None)
        case [owner, named, value] if function is setattr or function is object.__setattr__:
            scope.run(memory.guard_mutation, owner := Word(scope.word(owner)))
            attributes.set_attribute(owner, named, value, scope, thaws=function is not setattr)
            return Constant(None)
        case [Constant(type() as kind)] if function is object.__new__:
            return records.new_object(kind, scope)
        case [owner, Constant(str(name)), *others] if function is intrinsics.call_special:
            return call_special(owner, name, others, scope)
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
        case [value] if function is intrinsics.collected:
            return collected(value, scope) if isinstance(value, Lazy) else value
        case [value] if function is intrinsics.is_fresh:
            return Constant(isinstance(value, Word) and value.is_fresh)
        case [value] if function is intrinsics.fresh:
            return Word(scope.word(value), is_fresh=True)
        case [] if function is intrinsics.iterated_set and scope.saw_set:
            return Flag(scope.code.is_set(scope.frame.load(scope.saw_set)))
        case [Constant(Reason() as reason)] if function is intrinsics.bail_out:
            scope.run(memory.depend_on_order) if reason is Reason.SET_ORDER else scope.bail_out(reason)
            return Constant(None)
    return None


def _get(getter: object, owner: Operand, scope: Scope) -> Operand:
    kind, keys = typing.cast(tuple[type, tuple[str, ...]], getter.__reduce__())

    def one(key: str) -> Operand:
        if kind is operator.itemgetter:
            return call(Constant(operator.getitem), Arguments([owner, Constant(key)]), scope)
        return functools.reduce(lambda found, name: attribute(found, name, scope), key.split("."), owner)

    return one(keys[0]) if len(keys) == 1 else VirtualTuple(tuple(map(one, keys)))
