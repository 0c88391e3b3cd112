"""Making instances of dataclasses, named tuples and plain classes."""

import inspect
from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields
from inspect import Parameter

from cardproof.jit import layout as at
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.attributes import is_absent, loaded
from cardproof.jit.codegen.binding import bind_arguments
from cardproof.jit.codegen.dispatch import by_class
from cardproof.jit.codegen.operands import Arguments, Constant, Operand, Word
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.heap import ABSENT


def construct(kind: type, arguments: Arguments, scope: Scope) -> Word:
    layout = scope.unit.heap.classes.layout_of(kind)
    if inspect.isabstract(kind):
        raise UnsupportedCode(Reason.EXCEPTION)
    if layout.is_plain:
        initialise(getattr(kind, "__init__"), made := new_object(kind, scope), arguments, scope)  # noqa: B009
        return made

    def default_of(parameter: Parameter) -> Operand:
        return (
            _default(layout, parameter.name, scope)
            if layout.tag == at.OBJECT
            else Constant(parameter.default)
        )

    return _new_record(layout, bind_arguments(inspect.signature(kind), arguments, scope, default_of), scope)


def new_object(kind: type, scope: Scope) -> Word:
    """`object.__new__`."""
    layout = scope.unit.heap.classes.layout_of(kind)
    if not layout.is_plain or inspect.isabstract(kind):
        raise UnsupportedCode(f"{kind.__name__}.__new__()")
    return Word(scope.new_fields(layout.head, layout.tag, [Constant(ABSENT)] * len(layout.fields)))


def initialise(method: object, made: Word, arguments: Arguments, scope: Scope) -> None:
    if method is object.__init__:
        bind_arguments(inspect.Signature(), arguments, scope)
        return
    result = scope.word(call(Constant(method), arguments.after(made), scope))
    with scope.when(scope.code.get(f"icmp ne i64 {result}, {scope.literal(at.NONE)}")):
        scope.bail_out(Reason.EXCEPTION)


def _default(layout: ClassLayout, name: str, scope: Scope) -> Operand:
    if name in layout.optional:
        return Constant(ABSENT)
    [field] = (each for each in fields(layout.kind) if each.name == name)
    if field.default_factory is not MISSING:
        return call(Constant(field.default_factory), Arguments([]), scope)
    return Constant(ABSENT if field.default is MISSING else field.default)


def _new_record(layout: ClassLayout, given: Mapping[str, Operand], scope: Scope) -> Word:
    """Fields that are not given get their defaults, or are left for `__post_init__` to set."""
    parts = {name: given.get(name) or _default(layout, name, scope) for name in layout.fields}
    made = Word(scope.new_fields(layout.head, layout.tag, list(parts.values())))
    if check := getattr(layout.kind, "__post_init__", None) if layout.tag == at.OBJECT else None:
        call(Constant(check), Arguments([made]), scope)
    for name, part in parts.items():
        if isinstance(part, Constant) and part.value is ABSENT and name not in layout.optional:
            with scope.when(is_absent(loaded(scope, layout, made, name), scope)):
                scope.bail_out(UnsupportedCode(f"the field {name}, which is left unset"))
    return made


def replaced(original: Operand, changes: Arguments, scope: Scope, tag: int | None = at.OBJECT) -> Word:
    """`dataclasses.replace` for the tag OBJECT, `_replace` for SEQUENCE, and a bare copy for None."""
    operands, rebuilt = changes.flattened()

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        if not layout.has_fields or tag not in (layout.tag, None) or (layout.is_plain and tag is not None):
            return None
        names = (
            [each.name for each in fields(layout.kind) if each.init] if tag == at.OBJECT else layout.fields
        )
        if not changes.keywords.keys() <= set(names):
            return None
        signature = inspect.Signature(
            [Parameter(name, Parameter.KEYWORD_ONLY, default=None) for name in names]
        )
        parts = bind_arguments(
            signature, rebuilt(words[1:]), scope, lambda each: loaded(scope, layout, words[0], each.name)
        )
        if tag is None:
            return Word(scope.new_fields(layout.head, layout.tag, list(parts.values())))
        return _new_record(layout, parts, scope)

    return by_class(
        scope, ("replace", changes.shape, tag), [original, *operands], case, "replace() on this value"
    )


def construct_like(model: Operand, arguments: Arguments, scope: Scope) -> Word:
    """`type(model)(...)`."""
    operands, rebuilt = arguments.flattened()

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        return call(Constant(layout.kind), rebuilt(words[1:]), scope)

    return by_class(scope, ("construct", arguments.shape), [model, *operands], case, "a call of this class")
