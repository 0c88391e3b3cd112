"""Dynamic dispatch: one routine for each operation, with a case for each class."""

from collections.abc import Callable, Hashable, Sequence

from cardproof.jit import layout as at
from cardproof.jit.backend.ir import IrFunction, IrValue
from cardproof.jit.classes import ClassLayout
from cardproof.jit.codegen.frames import Frame
from cardproof.jit.codegen.operands import Flag, Operand, VirtualTuple, Word
from cardproof.jit.codegen.scopes import Scope
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.runtime import keys, memo, memory
from cardproof.jit.words import Tagged

Case = Callable[[Scope, ClassLayout, Sequence[Word]], Operand | None]  # None if it does not apply
# For any other value: the name of the unsupported construct, or a function that emits code.
Otherwise = str | Callable[[Scope], IrValue[Tagged]]
NOT_FOUND = object()


class _Cases:
    """`extra` emits further cases, and returns whether any were new."""

    def __init__(
        self, scope: Scope, case: Case, otherwise: Otherwise, extra: Callable[[Scope], bool]
    ) -> None:
        self.scope, self._case, self._otherwise, self._extra = scope, case, otherwise, extra
        self._done = 0

    def add_new_cases(self) -> bool:
        scope = self.scope
        words = list(map(Word, scope.code.parameters))
        new, self._done = scope.unit.heap.classes.layouts[self._done :], len(scope.unit.heap.classes.layouts)
        for layout in new:
            rewind, found = scope.code.checkpoint(), NOT_FOUND
            with scope.when(is_of(layout, words[0], scope)), scope.or_bail_out():
                if found := self._case(scope, layout, words):
                    scope.code.ret(scope.word(found))
            if found is None:
                rewind()
        return self._extra(scope) or bool(new)

    def finish(self) -> None:
        if isinstance(self._otherwise, str):
            unit = self.scope.unit
            if not self.scope.code.size:  # no value has a case
                unit.obstacles.update(
                    (place, self._otherwise) for place in unit.uses.get(self.scope.code.name, ())
                )
            self.scope.bail_out(UnsupportedCode(self._otherwise))
        else:
            self.scope.code.ret(self._otherwise(self.scope))
        self.scope.frame.finish(lambda: self.scope.unit.runtime(memory.allocate_zeros))


def is_of(layout: ClassLayout, word: Word, scope: Scope) -> str:
    if layout.number == at.INTERNED_CLASS:
        return scope.code.get(f"icmp eq i64 {scope.code.get(f'and i64 {word.name}, 7')}, {at.INTERNED_TAG}")
    return scope.code.get(f"icmp eq i64 {scope.run(memory.class_of, word)}, {layout.number}")


def by_class(
    scope: Scope,
    key: tuple[Hashable, ...],
    operands: Sequence[Operand],
    case: Case,
    otherwise: Otherwise,
    extra: Callable[[Scope], bool] = lambda scope: False,
    how: str = "",
) -> Word:
    unit, words = scope.unit, list(map(scope.word, operands))

    def write(code: IrFunction) -> None:
        unit.dispatchers.append(_Cases(Scope(unit, Frame(code)), case, otherwise, extra))

    name = unit.once(key, str(key[0]), len(words), write, how)
    unit.uses.setdefault(name, set()).update(filter(None, [scope.frame.place]))
    return Word(scope.call_routine(name, words))


def by_host(
    name: Hashable,
    operation: Callable[..., object],
    parts: Sequence[Operand],
    scope: Scope,
    is_new: bool = True,
) -> Word:
    """Has Python call a pure function. With `is_new`, a list result is copied so the caller can change it."""
    number = scope.unit.host.number_of(name, operation)
    if not is_new:
        return Word(scope.run(keys.ask_host_once, number, VirtualTuple(tuple(parts))))
    if not 1 <= len(parts) <= 3:
        return Word(scope.run(memo.ask_about_all, number, VirtualTuple(tuple(parts))))
    one, two, three = (*map(scope.word, parts), *[scope.literal(at.NULL)] * 2)[:3]
    return Word(scope.run(memo.ask_about, number, one, two, three))


def is_instance(value: Operand, kinds: type | tuple[type, ...], scope: Scope) -> Flag:
    done: set[int] = set()

    def extra(scope: Scope) -> bool:
        code, types = scope.code, scope.unit.heap.types()
        for number in types.keys() - done:
            if issubclass(types[number], kinds):
                with code.when(
                    code.get(f"icmp eq i64 {scope.run(memory.type_number, code.parameters[0])}, {number}")
                ):
                    code.ret_raw(1)
        done.update(types)
        return False

    def otherwise(scope: Scope) -> IrValue[Tagged]:
        scope.run(memory.type_of, scope.code.parameters[0])  # bails out on a generator or a function
        return scope.literal(at.NULL)

    found = by_class(scope, ("isinstance", kinds), [value], lambda *_: None, otherwise, extra)
    return Flag(scope.code.is_set(found.name))
