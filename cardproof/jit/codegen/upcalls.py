"""Calls of a class's own special methods, which the runtime makes through `stdlib.special_methods`."""

import inspect
from collections.abc import Sequence
from types import FunctionType

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrValue
from cardproof.jit.classes import ClassLayout, compared_fields
from cardproof.jit.codegen.attributes import loaded
from cardproof.jit.codegen.dispatch import by_class, is_of
from cardproof.jit.codegen.functions import routine_for
from cardproof.jit.codegen.operands import Arguments, Constant, Flag, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope, call
from cardproof.jit.codegen.unit import CompilationUnit
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import comparisons, ordering
from cardproof.jit.runtime.instructions import Upcall
from cardproof.jit.special_methods import ORDERINGS, derived_from, is_generated
from cardproof.jit.stdlib import special_methods
from cardproof.jit.words import Tagged


def routine_of(unit: CompilationUnit, upcall: Upcall) -> str:
    return routine_for(unit, getattr(special_methods, upcall.name), {})


def call_special(owner: Operand, name: str, others: Sequence[Operand], scope: Scope) -> Word:
    """The result of the method, or NotImplemented if the class has only its usual special methods."""

    def case(scope: Scope, layout: ClassLayout, words: Sequence[Word]) -> Operand | None:
        return _call_in(layout, name, words, scope) if layout.own else None

    def otherwise(scope: Scope) -> IrValue[Tagged]:
        return scope.word(Constant(NotImplemented))

    return by_class(scope, ("special", name), [owner, *others], case, otherwise)


def _call_in(layout: ClassLayout, name: str, words: Sequence[Word], scope: Scope) -> Operand | None:
    member = inspect.getattr_static(layout.kind, name, None)
    if member is None or member is getattr(object, name, None):
        return None
    if root := derived_from(member):
        found = _call_in(layout, root, words, scope) or Constant(NotImplemented)
        how = Constant(ORDERINGS.index(root)), Constant(ORDERINGS.index(name))
        return call(Constant(special_methods.derived), Arguments([found, *how, *words]), scope)
    if type(member) is FunctionType and not is_generated(member, name):
        return call(Constant(member), Arguments([*words]), scope)
    return _usual(layout, name, words, scope) if name in ("__eq__", "__hash__", *ORDERINGS) else None


def _usual(layout: ClassLayout, name: str, words: Sequence[Word], scope: Scope) -> Operand:
    """A comparison that `dataclass` wrote, or that is inherited from `tuple`, `int` or `str`."""
    code, is_dataclass = scope.code, layout.head & 0xFF == at.RECORD

    def plain(word: Word) -> Operand:
        if not layout.has_fields:
            return Word(scope.run(comparisons.unwrap, word))
        names = compared_fields(layout.kind, name) if is_dataclass else layout.fields
        return VirtualTuple(tuple(loaded(scope, layout, word, each) for each in names))

    if name == "__hash__":
        return VirtualTuple((Constant(NotImplemented), plain(words[0])))  # as `hash` marks it
    with scope.when(is_of(layout, words[1], scope)):
        one, other = map(plain, words)
        if name == "__eq__":
            found = scope.run(comparisons.equal, one, other)
        else:
            found = scope.run(ordering.ordered, one, ORDERINGS.index(name), other)
        code.ret(scope.word(Flag(code.is_set(found))))
    if not is_dataclass:
        scope.bail_out(UnsupportedCode(f"comparing a {layout.kind.__name__} with another class"))
    return Constant(NotImplemented)
