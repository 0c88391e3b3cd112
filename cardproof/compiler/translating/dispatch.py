"""Operations whose meaning depends on an object's class: a routine for each, with a case for each class."""

import inspect
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import MISSING, fields
from enum import Enum
from functools import cached_property
from types import FunctionType

from cardproof.compiler import layout as at
from cardproof.compiler.classes import Layout
from cardproof.compiler.heap import ABSENT
from cardproof.compiler.ir import Routine
from cardproof.compiler.library.methods import METHODS
from cardproof.compiler.runtime import comparing, dicts, memory, operators, rows
from cardproof.compiler.setbacks import Setback
from cardproof.compiler.translating.frames import Frame
from cardproof.compiler.translating.operands import Arguments, Bundle, Constant, Flag, Operand, Word
from cardproof.compiler.translating.scopes import Scope, call

Case = Callable[[Scope, Layout, Sequence[Word]], Operand | None]  # None if the class has no such thing
Otherwise = str | Callable[[Scope], str]  # the construct to give up on, or the code for any other value
_LACKING = object()
_HOT_METHODS = ("append", "randrange")


class _Cases:
    """`extra` writes further cases, and says whether it had any that are new."""

    def __init__(
        self, scope: Scope, case: Case, otherwise: Otherwise, extra: Callable[[Scope], bool]
    ) -> None:
        self.scope, self._case, self._otherwise, self._extra = scope, case, otherwise, extra
        self._done = 0

    def catch_up(self) -> bool:
        scope = self.scope
        words = list(map(Word, scope.code.parameters))
        new, self._done = scope.unit.heap.classes.layouts[self._done :], len(scope.unit.heap.classes.layouts)
        for layout in new:
            rewind, found = scope.code.rewinder(), _LACKING
            with scope.when(_is_of(layout, words[0], scope)), scope.or_give_up():
                if found := self._case(scope, layout, words):
                    scope.code.give(scope.word(found))
            if found is None:
                rewind()
        return self._extra(scope) or bool(new)

    def finish(self) -> None:
        if isinstance(self._otherwise, str):
            self.scope.give_up(Setback(self._otherwise))
        else:
            self.scope.code.give(self._otherwise(self.scope))
        self.scope.frame.finish(lambda: self.scope.unit.runtime(memory.allocate_zeros))


def _is_of(layout: Layout, word: Word, scope: Scope) -> str:
    if layout.number == at.CARD_CLASS:
        return scope.code.get(f"icmp eq i64 {scope.code.get(f'and i64 {word.name}, 7')}, {at.CARD_TAG}")
    return scope.code.get(f"icmp eq i64 {scope.run(memory.class_of, word)}, {layout.number}")


def _dispatch(
    scope: Scope,
    key: tuple[Hashable, ...],
    operands: Sequence[Operand],
    case: Case,
    otherwise: Otherwise,
    extra: Callable[[Scope], bool] = lambda scope: False,
    how: str = "",
) -> Word:
    unit, words = scope.unit, list(map(scope.word, operands))

    def write(code: Routine) -> None:
        unit.dispatchers.append(_Cases(Scope(unit, Frame(code)), case, otherwise, extra))

    return Word(scope.code.call(unit.once(key, str(key[0]), len(words), write, how), words))


def _field(scope: Scope, layout: Layout, word: Word, name: str) -> str:
    return scope.code.pointer(scope.code.get(f"and i64 {word.name}, -8"), layout.offset_of(name))


def by_host(name: Hashable, operation: Callable[..., object], parts: Sequence[Operand], scope: Scope) -> Word:
    """A pure function of plain values."""
    number = scope.unit.host.number_of(name, operation)
    return Word(scope.run(operators.by_host, number, Bundle(tuple(parts))))


def _attribute(scope: Scope, layout: Layout, owner: Word, name: str) -> Operand | None:
    member = inspect.getattr_static(layout.kind, name, _LACKING)
    if isinstance(member, property | cached_property):
        return call(
            Constant(member.fget if isinstance(member, property) else member.func), Arguments([owner]), scope
        )
    if name in layout.fields:
        return _loaded(scope, layout, owner, name)
    if issubclass(layout.kind, Enum) and any(name in vars(each) for each in layout.kind):
        return by_host((getattr, name), lambda each: getattr(each, name), [owner], scope)
    if member is _LACKING or not layout.fields:
        return None
    if hasattr(member, "__get__"):
        raise Setback(f".{name} as a value")
    return Constant(member)


def get_attribute(owner: Operand, name: str, scope: Scope) -> Operand:
    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        return _attribute(scope, layout, words[0], name)

    return _dispatch(scope, ("get", name), [owner], case, f".{name} of this value", how="alwaysinline")


def attribute_or(owner: Operand, name: str, default: Operand, scope: Scope) -> Operand:
    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        return _attribute(scope, layout, words[0], name) or (None if hasattr(layout.kind, name) else words[1])

    return _dispatch(
        scope, ("getattr", name), [owner, default], case, "getattr() of this value", how="alwaysinline"
    )


def set_attribute(owner: Operand, name: str, value: Operand, scope: Scope, thaws: bool = False) -> None:
    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        if name not in layout.fields or not (
            layout.head & at.MUTABLE or (thaws and layout.head & 0xFF == at.RECORD)
        ):
            return None
        scope.code.store(_field(scope, layout, words[0], name), words[1].name)
        return Constant(None)

    _dispatch(scope, ("set", name, thaws), [owner, value], case, f"setting .{name} here", how="alwaysinline")


def new_record(layout: Layout, given: Mapping[str, Operand], scope: Scope) -> Word:
    """A dataclass's other fields get their defaults, or are left to its `__post_init__`."""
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
            with scope.when(scope.test(comparing.equal, _loaded(scope, layout, made, name), part)):
                scope.give_up(Setback(f"the field {name}, which is left unset"))
    return made


def _loaded(scope: Scope, layout: Layout, record: Word, name: str) -> Word:
    return Word(scope.code.load(_field(scope, layout, record, name)))


def _settable(layout: Layout) -> list[str]:
    return (
        [each.name for each in fields(layout.kind) if each.init]
        if layout.tag == at.OBJECT
        else [*layout.fields]
    )


def replaced(
    original: Operand, changes: dict[str, Operand], scope: Scope, tag: int | None = at.OBJECT
) -> Word:
    """`dataclasses.replace`, or with the tag of a row, a named tuple's `_replace`. With none, a bare copy."""
    names = tuple(changes)

    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        if not layout.is_record or tag not in (layout.tag, None):
            return None
        if not set(names) <= set(kept := layout.fields if tag is None else _settable(layout)):
            return None
        given = dict(zip(names, words[1:], strict=True))
        parts = {name: given.get(name) or _loaded(scope, layout, words[0], name) for name in kept}
        if tag is None:
            return Word(scope.new_fields(layout.head, layout.tag, list(parts.values())))
        return new_record(layout, parts, scope)

    return _dispatch(
        scope, ("replace", names, tag), [original, *changes.values()], case, "replace() on this value"
    )


def replaced_by(original: Operand, changes: Operand, scope: Scope) -> Word:
    """`replace(original, **changes)`."""

    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        if layout.head & 0xFF != at.RECORD:
            return None
        record, table = words
        scope.run(dicts.need_keys_among, table, Constant(tuple(names := _settable(layout))))
        parts = {
            n: Word(scope.run(dicts.value_or, table, Constant(n), _loaded(scope, layout, record, n)))
            for n in names
        }
        return new_record(layout, parts, scope)

    return _dispatch(scope, ("replace by",), [original, changes], case, "replace() on this value")


def field_named(owner: Operand, name: Operand, scope: Scope) -> Word:
    """`getattr`, with a name that is worked out in play."""

    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        if not layout.fields:
            return None
        return Word(
            scope.run(
                rows.field_at,
                words[0],
                layout.first,
                scope.run(rows.index_of, Constant(layout.fields), words[1]),
            )
        )

    return _dispatch(scope, ("getattr by",), [owner, name], case, "getattr() of this value")


def is_instance(value: Operand, kinds: type | tuple[type, ...], scope: Scope) -> Flag:
    done: set[int] = set()

    def extra(scope: Scope) -> bool:
        code, types = scope.code, scope.unit.heap.types()
        for number in types.keys() - done:
            if issubclass(types[number], kinds):
                with code.when(code.get(f"icmp eq i64 {scope.run(memory.type_number, '%p0')}, {number}")):
                    code.give(1)
        done.update(types)
        return False

    def otherwise(scope: Scope) -> str:
        scope.run(memory.type_of, "%p0")  # which gives up on a generator or a function
        return "0"

    found = _dispatch(scope, ("isinstance", kinds), [value], lambda *_: None, otherwise, extra)
    return Flag(scope.code.is_set(found.name))


def call_method(owner: Operand, name: str, arguments: Arguments, scope: Scope) -> Word:
    if name == "_replace" and not arguments.positional:
        return replaced(owner, arguments.keywords, scope, at.ROW)
    operands, rebuilt = _flattened(arguments)
    done: list[bool] = []

    def case(scope: Scope, layout: Layout, words: Sequence[Word]) -> Operand | None:
        member, given = inspect.getattr_static(layout.kind, name, None), rebuilt(words[1:])
        if name in layout.fields and layout.is_record:
            return call(_loaded(scope, layout, words[0], name), given, scope)
        if isinstance(member, staticmethod | classmethod) and layout.fields:
            return call(Constant(getattr(layout.kind, name)), given, scope)
        if not isinstance(member, FunctionType) or not layout.fields:
            return None
        given.positional.insert(0, words[0])
        return call(Constant(member), given, scope)

    def built_in(scope: Scope) -> bool:
        if done:
            return False
        done.append(True)
        code, (owner, *words) = scope.code, map(Word, scope.code.parameters)
        for numbers, function in METHODS.get(name, ()):
            with (
                scope.when(scope.test(memory.is_among, owner, sum(1 << n for n in numbers))),
                scope.or_give_up(),
            ):
                (given := rebuilt(words)).positional.insert(0, owner)
                code.give(scope.word(call(Constant(function), given, scope)))
        if hasattr(str, name) and not arguments.rest:
            with scope.when(scope.test(operators.is_text, owner)):
                parts = [Word(scope.run(rows.as_tuple, word)) if name == "join" else word for word in words]

                def operation(text: str, *values: object) -> object:
                    given = rebuilt(list(map(Constant, values)))
                    named = {key: getattr(value, "value") for key, value in given.keywords.items()}  # noqa: B009
                    return getattr(text, name)(*values[: len(given.positional)], **named)

                code.give(by_host((str, key), operation, [owner, *parts], scope).name)
        return True

    key = ("method", name, *_shape_of(arguments))
    how = "alwaysinline" if name in _HOT_METHODS else ""
    return _dispatch(scope, key, [owner, *operands], case, f".{name}() of this value", built_in, how)


@call.register
def _call_value(callee: Word, arguments: Arguments, scope: Scope) -> Operand:
    operands, rebuilt = _flattened(arguments)
    heap, closures, done = scope.unit.heap, scope.unit.closures, [0, 0]
    is_plain = not arguments.keywords and not arguments.rest

    def extra(scope: Scope) -> bool:
        code, (callee, *words) = scope.code, map(Word, scope.code.parameters)
        functions, inner = heap.callables[done[0] :], list(enumerate(closures))[done[1] :]
        done[:] = len(heap.callables), len(closures)
        for number, (name, arity) in inner:
            if is_plain and arity == len(words):
                with scope.when(scope.test(memory.is_closure, callee, number)):
                    frame = code.load(code.pointer(callee.name, at.PARENT))
                    code.give(code.call(name, [frame, *(word.name for word in words)]))
        for function in functions:
            with (
                scope.when(code.get(f"icmp eq i64 {callee.name}, {heap.constant(function)}")),
                scope.or_give_up(),
            ):
                code.give(scope.word(call(Constant(function), rebuilt(words), scope)))
        return bool(functions or inner)

    found = _dispatch(
        scope, ("call", *_shape_of(arguments)), [callee, *operands], lambda *_: None, "this call", extra
    )
    scope.locate()
    return found


def _shape_of(arguments: Arguments) -> tuple[Hashable, ...]:
    return len(arguments.positional), tuple(arguments.keywords), bool(arguments.rest)


def _flattened(arguments: Arguments) -> tuple[list[Operand], Callable[[Sequence[Operand]], Arguments]]:
    """The operands in a row, and the way back."""
    number, names, has_rest = len(arguments.positional), list(arguments.keywords), bool(arguments.rest)

    def rebuilt(row: Sequence[Operand]) -> Arguments:
        return Arguments(
            list(row[:number]), dict(zip(names, row[number:], strict=False)), row[-1] if has_rest else None
        )

    return [*arguments.positional, *arguments.keywords.values(), *filter(None, [arguments.rest])], rebuilt
