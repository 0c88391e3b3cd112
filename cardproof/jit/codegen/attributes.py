"""Getting and setting attributes."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import fields
from enum import Enum
from functools import cached_property
from operator import attrgetter
from types import FunctionType, MemberDescriptorType, ModuleType

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrPointer, IrValue
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.binding import new_dict
from cardproof.jit.codegen.dispatch import NOT_FOUND, by_class, by_host
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, Static, Word
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.runtime import comparisons, dicts, memory, operators
from cardproof.jit.stdlib.methods import METHODS
from cardproof.jit.words import Tagged


def _field(scope: Scope, layout: ClassLayout, word: Word, name: str) -> IrPointer[Tagged]:
    return scope.code.pointer(scope.code.address_of(word.name), layout.first, layout.fields.index(name))


def loaded(scope: Scope, layout: ClassLayout, record: Word, name: str) -> Word:
    return Word(scope.code.load(_field(scope, layout, record, name)))


def is_absent(word: Word, scope: Scope) -> str:
    return scope.code.get(f"icmp eq i64 {word.name}, {scope.literal(at.ABSENT)}")


def attribute_in(
    scope: Scope, layout: ClassLayout, owner: Word, name: str, default: Operand | None = None
) -> Operand | None:
    """None if the class has no such attribute."""
    member = inspect.getattr_static(layout.kind, name, NOT_FOUND)
    if not any(name in vars(base) for base in layout.kind.__mro__):  # it is the metaclass's
        member = NOT_FOUND
    if name == "__class__":
        return Constant(layout.kind)
    if name == "__dict__":
        return _attributes_as_dict(scope, layout, owner)
    if type(member) is property:
        return call(Constant(member.fget), Arguments([owner]), scope)
    if type(member) is cached_property:
        return _cached_property(scope, layout, owner, member)
    if name in layout.fields:
        found = loaded(scope, layout, owner, name)
        return _if_set(found, layout, member, default, scope) if name in layout.optional else found
    if issubclass(layout.kind, Enum) and any(name in vars(each) for each in layout.kind):
        return by_host((getattr, name), lambda each: getattr(each, name), [owner], scope, is_new=False)
    if member is NOT_FOUND or layout.is_built_in:
        return None
    if type(member) in (FunctionType, staticmethod, classmethod) and name != "__hash__":
        return _bound_method(owner, name, scope)
    if hasattr(member, "__get__"):
        raise UnsupportedCode(f".{name} as a value")
    return Constant(member)


def _has_cached_property(kind: type) -> bool:
    return any(isinstance(each, cached_property) for base in kind.__mro__ for each in vars(base).values())


def _attributes_as_dict(scope: Scope, layout: ClassLayout, owner: Word) -> Word:
    """A read-only copy, which is as good as the dict itself if only `__init__` sets that."""
    kind = layout.kind
    is_frozen = layout.head & 0xFF == at.RECORD and not layout.head & at.MUTABLE and kind.__dictoffset__
    is_simple = is_frozen and not hasattr(kind, "__post_init__") and all(each.init for each in fields(kind))
    if not is_simple or _has_cached_property(kind) or hasattr(kind, "__slots__"):
        raise UnsupportedCode(f"vars() of a {kind.__name__}, or of any but a simple frozen dataclass")
    table = new_dict({name: loaded(scope, layout, owner, name) for name in layout.fields}, scope)
    scope.run(memory.set_flags, table, at.FROZEN)
    return table


def _if_set(found: Word, layout: ClassLayout, member: object, default: Operand | None, scope: Scope) -> Word:
    """An attribute that an object lacks is looked for in its class."""
    code = scope.code
    code.store(slot := code.slot(Tagged), found.name)
    with scope.when(is_absent(found, scope)), scope.or_bail_out():
        is_missing = member is NOT_FOUND or type(member) is MemberDescriptorType
        if not (
            instead := default if is_missing else None if hasattr(member, "__get__") else Constant(member)
        ):
            raise UnsupportedCode(Reason.EXCEPTION)
        code.store(slot, scope.word(instead))
    return Word(code.load(slot))


def _bound_method(owner: Word, name: str, scope: Scope) -> Word:
    if name not in (closures := scope.unit.closures):
        closures.append(name)
    return Word(scope.run(memory.new_bound_method, closures.index(name), owner))


def _cached_property(scope: Scope, layout: ClassLayout, owner: Word, member: cached_property[object]) -> Word:
    """Compiled code recomputes the property each time, which is valid only for a deeply immutable object."""
    if layout.head & at.MUTABLE or not layout.kind.__dictoffset__:
        raise UnsupportedCode(
            f"a cached property of {layout.kind.__name__}, which is not frozen or has slots"
        )
    scope.run(comparisons.guard_immutable, owner)
    return Word(scope.run(memory.freeze, call(Constant(member.func), Arguments([owner]), scope)))


def _get_attribute(owner: Operand, name: str, scope: Scope) -> Operand:
    done: list[bool] = []

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        return attribute_in(scope, layout, words[0], name)

    def of_built_ins(scope: Scope) -> bool:
        if done:
            return False
        done.append(True)
        code, owner = scope.code, Word(scope.code.parameters[0])
        if name == "__name__":
            with scope.when(code.is_set(scope.run(memory.is_function, owner))):
                code.ret(by_host(name, attrgetter(name), [owner], scope).name)
        types = {number for numbers, _ in METHODS.get(name, ()) for number in numbers}
        types |= (
            {at.DEQUE}
            if name == "maxlen"
            else {at.STRING}
            if hasattr(str, name) and name[0] != "_"
            else set()
        )
        if types:
            with scope.when(code.is_set(scope.run(memory.is_among, owner, sum(1 << n for n in types)))):
                is_length = name == "maxlen"
                code.ret(
                    scope.run(dicts.max_length_of, owner)
                    if is_length
                    else _bound_method(owner, name, scope).name
                )
        return True

    return by_class(
        scope, ("get", name), [owner], case, f".{name} of this value", of_built_ins, "alwaysinline"
    )


def _names_in(layout: ClassLayout, name: Operand) -> list[str]:
    """The attributes that the operand may name."""
    if isinstance(name, Constant):
        return [str(name.value)]
    members = (
        each
        for base in layout.kind.__mro__[:-1]
        if base not in (tuple, int, str, Enum)
        for each in vars(base)
    )
    return (
        []
        if layout.is_built_in
        else [*dict.fromkeys([*layout.fields, *(n for n in members if n[:2] != "__")])]
    )


def _for_each_name(
    scope: Scope, layout: ClassLayout, name: Operand, word: Word, emit: Callable[[str], Operand | None]
) -> None:
    for each in _names_in(layout, name):
        is_named = scope.code.get(f"icmp eq i64 {word.name}, {scope.word(Constant(each))}")
        with scope.when(is_named), scope.or_bail_out():
            if found := emit(each):
                scope.code.ret(scope.word(found))


def _checked_name(name: Operand, scope: Scope) -> tuple[Operand, object]:
    """The name as a plain string, and what tells its dispatcher from others."""
    if isinstance(name, Constant) and type(name.value) is str:
        return name, name.value
    return Word(scope.run(operators.as_text, name)), None


def get_named(owner: Operand, name: Operand, default: Operand | None, scope: Scope) -> Word:
    """`getattr`."""
    name, known = _checked_name(name, scope)

    def otherwise(scope: Scope) -> IrValue[Tagged]:
        owner, name, *default = map(Word, scope.code.parameters)
        kind = Word(scope.run(memory.type_of, owner))
        with scope.when(
            scope.flag(by_host(_may_have, _may_have, [kind, name], scope)) if default else "true"
        ):
            scope.bail_out(UnsupportedCode("getattr() of this attribute"))
        return (default or [owner])[0].name

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand:
        default = words[2] if words[2:] else None
        _for_each_name(
            scope, layout, name, words[1], lambda each: attribute_in(scope, layout, words[0], each, default)
        )
        return Word(otherwise(scope))

    operands = [owner, name, *filter(None, [default])]
    return by_class(
        scope, ("getattr", known, bool(default)), operands, case, otherwise, how="alwaysinline" * bool(known)
    )


def _may_have(kind: type, name: str) -> bool:
    members = list(kind) if issubclass(kind, Enum) else []
    return hasattr(kind, name) or any(hasattr(each, name) for each in members)


def _store(
    scope: Scope, layout: ClassLayout, owner: Word, name: str, value: Word, thaws: bool
) -> Operand | None:
    member, kind = inspect.getattr_static(layout.kind, name, None), layout.kind
    is_frozen = not layout.is_plain and getattr(getattr(kind, "__dataclass_params__", None), "frozen", True)
    if type(member) is property and member.fset and not is_frozen:
        return call(Constant(member.fset), Arguments([owner, value]), scope)
    has_cache = _has_cached_property(kind)
    if (
        name not in layout.fields
        or layout.head & 0xFF != at.RECORD
        or (is_frozen and (has_cache or not thaws))
    ):
        return None
    if layout.is_plain:
        scope.run(memory.note_attribute, owner, layout.fields.index(name))
    scope.code.store(_field(scope, layout, owner, name), value.name)
    return Constant(None)


def set_attribute(owner: Operand, name: Operand, value: Operand, scope: Scope, thaws: bool = False) -> None:
    """With `thaws`, it is `object.__setattr__`."""
    name, known = _checked_name(name, scope)
    unsupported = f"setting .{known} here" if known else "setattr() of this attribute"

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        owner, word, value = words
        if known:
            return _store(scope, layout, owner, str(known), value, thaws)
        _for_each_name(
            scope, layout, name, word, lambda each: _store(scope, layout, owner, each, value, thaws)
        )
        scope.bail_out(UnsupportedCode(unsupported))
        return Constant(None)

    by_class(
        scope,
        ("set", known, thaws),
        [owner, name, value],
        case,
        unsupported,
        how="alwaysinline" * bool(known),
    )


def has_constant_attributes(owner: Operand) -> bool:
    return isinstance(owner, Constant) and isinstance(owner.value, ModuleType | type | Static)


def attribute(owner: Operand, name: str, scope: Scope) -> Operand:
    if isinstance(owner, Constant) and (has_constant_attributes(owner) or name == "__name__"):
        if not hasattr(owner.value, name):
            raise UnsupportedCode(f"the unknown attribute .{name}")
        return Constant(getattr(owner.value, name))
    return _get_attribute(owner, name, scope)
