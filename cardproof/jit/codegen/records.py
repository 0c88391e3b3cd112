"""Records, which are dataclasses and named tuples: construction and attribute access."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from enum import Enum
from functools import cached_property

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrPointer
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.dispatch import NOT_FOUND, by_class, by_host
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, Word
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.heap import ABSENT
from cardproof.jit.runtime import comparisons, dicts, memory, sequences
from cardproof.jit.words import Tagged


def _field(scope: Scope, layout: ClassLayout, word: Word, name: str) -> IrPointer[Tagged]:
    return scope.code.pointer(scope.code.address_of(word.name), layout.first, layout.fields.index(name))


def _attribute(scope: Scope, layout: ClassLayout, owner: Word, name: str) -> Operand | None:
    member = inspect.getattr_static(layout.kind, name, NOT_FOUND)
    if type(member) is property:
        return call(Constant(member.fget), Arguments([owner]), scope)
    if type(member) is cached_property:
        return _cached_property(scope, layout, owner, member)
    if name in layout.fields:
        return loaded(scope, layout, owner, name)
    if issubclass(layout.kind, Enum) and any(name in vars(each) for each in layout.kind):
        return by_host((getattr, name), lambda each: getattr(each, name), [owner], scope, is_new=False)
    if member is NOT_FOUND or not layout.fields:
        return None
    if hasattr(member, "__get__"):
        raise UnsupportedCode(f".{name} as a value")
    return Constant(member)


def _cached_property(scope: Scope, layout: ClassLayout, owner: Word, member: cached_property[object]) -> Word:
    """Compiled code recomputes the property each time, which is valid only for a deeply immutable object."""
    if layout.head & at.MUTABLE or not layout.kind.__dictoffset__:
        raise UnsupportedCode(
            f"a cached property of {layout.kind.__name__}, which is not frozen or has slots"
        )
    scope.run(comparisons.guard_hashable, owner)
    return Word(scope.run(memory.freeze, call(Constant(member.func), Arguments([owner]), scope)))


def _has_cached_property(kind: type) -> bool:
    return any(isinstance(each, cached_property) for base in kind.__mro__ for each in vars(base).values())


def get_attribute(owner: Operand, name: str, scope: Scope) -> Operand:
    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        return _attribute(scope, layout, words[0], name)

    return by_class(scope, ("get", name), [owner], case, f".{name} of this value", how="alwaysinline")


def attribute_or(owner: Operand, name: str, default: Operand, scope: Scope) -> Operand:
    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        return _attribute(scope, layout, words[0], name) or (None if hasattr(layout.kind, name) else words[1])

    return by_class(
        scope, ("getattr", name), [owner, default], case, "getattr() of this value", how="alwaysinline"
    )


def set_attribute(owner: Operand, name: str, value: Operand, scope: Scope, thaws: bool = False) -> None:
    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        if name not in layout.fields or not (
            layout.head & at.MUTABLE
            or (thaws and layout.head & 0xFF == at.RECORD and not _has_cached_property(layout.kind))
        ):
            return None
        scope.code.store(_field(scope, layout, words[0], name), words[1].name)
        return Constant(None)

    by_class(scope, ("set", name, thaws), [owner, value], case, f"setting .{name} here", how="alwaysinline")


def new_record(layout: ClassLayout, given: Mapping[str, Operand], scope: Scope) -> Word:
    """Fields that are not given get their defaults, or are left for `__post_init__` to set."""
    parts = dict(given)
    for each in fields(layout.kind) if layout.tag == at.OBJECT else ():
        if each.name not in parts and each.default_factory is not MISSING:
            parts[each.name] = call(Constant(each.default_factory), Arguments([]), scope)
        parts.setdefault(each.name, Constant(ABSENT if each.default is MISSING else each.default))
    made = Word(scope.new_fields(layout.head, layout.tag, [parts[name] for name in layout.fields]))
    if check := getattr(layout.kind, "__post_init__", None) if layout.tag == at.OBJECT else None:
        call(Constant(check), Arguments([made]), scope)
    for name, part in parts.items():
        if isinstance(part, Constant) and part.value is ABSENT:
            with scope.when(
                scope.code.is_set(scope.run(comparisons.equal, loaded(scope, layout, made, name), part))
            ):
                scope.bail_out(UnsupportedCode(f"the field {name}, which is left unset"))
    return made


def loaded(scope: Scope, layout: ClassLayout, record: Word, name: str) -> Word:
    return Word(scope.code.load(_field(scope, layout, record, name)))


def _settable(layout: ClassLayout) -> list[str]:
    return (
        [each.name for each in fields(layout.kind) if each.init]
        if layout.tag == at.OBJECT
        else [*layout.fields]
    )


def replaced(
    original: Operand, changes: dict[str, Operand], scope: Scope, tag: int | None = at.OBJECT
) -> Word:
    """`dataclasses.replace` for the tag OBJECT, `_replace` for SEQUENCE, and a bare copy for None."""
    names = tuple(changes)

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        if not layout.is_record or tag not in (layout.tag, None):
            return None
        if not set(names) <= set(kept := layout.fields if tag is None else _settable(layout)):
            return None
        given = dict(zip(names, words[1:], strict=True))
        parts = {name: given.get(name) or loaded(scope, layout, words[0], name) for name in kept}
        if tag is None:
            return Word(scope.new_fields(layout.head, layout.tag, list(parts.values())))
        return new_record(layout, parts, scope)

    return by_class(
        scope, ("replace", names, tag), [original, *changes.values()], case, "replace() on this value"
    )


def replaced_by(original: Operand, changes: Operand, scope: Scope) -> Word:
    """`replace(original, **changes)`."""

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        if layout.head & 0xFF != at.RECORD:
            return None
        record, table = words
        scope.run(dicts.guard_keys_among, table, Constant(tuple(names := _settable(layout))))
        parts = {
            n: Word(scope.run(dicts.value_or, table, Constant(n), loaded(scope, layout, record, n)))
            for n in names
        }
        return new_record(layout, parts, scope)

    return by_class(scope, ("replace by",), [original, changes], case, "replace() on this value")


def field_named(owner: Operand, name: Operand, scope: Scope) -> Word:
    """`getattr` with a name that is computed at run time."""

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        if not layout.fields:
            return None
        return Word(
            scope.run(
                sequences.field_at,
                words[0],
                layout.first,
                scope.run(sequences.index_of, Constant(layout.fields), words[1]),
            )
        )

    return by_class(scope, ("getattr by",), [owner, name], case, "getattr() of this value")
