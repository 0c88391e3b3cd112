"""Converting between real Python values and symbolic ones."""

import enum
from abc import ABCMeta
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from itertools import product
from math import prod
from types import FunctionType, ModuleType

from cardproof.base.values import parts
from cardproof.jit.classes import Classes
from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.extension import InternedClass
from cardproof.jit.syntax import Function, tree_of
from cardproof.loaders.file.identity import are_same
from cardproof.loaders.file.kit import Card
from cardproof.symbolic.circuit import TRUE, Circuit, Integer
from cardproof.symbolic.evaluator import numbers, sequences
from cardproof.symbolic.evaluator.paths import Paths
from cardproof.symbolic.evaluator.values import (
    Cell,
    Entries,
    Instance,
    Items,
    Others,
    Unreadable,
    fixed,
    in_no_order,
    is_atom,
)

SETS = (set, frozenset)
DICTS = (dict, Counter, defaultdict)
MOST_KEYS = 3000  # real values that one symbolic value is spelt out as
_TRUSTED = (
    "cardproof.loaders.file.kit",
    "cardproof.loaders.file.rolls",
    "cardproof.symbolic.evaluator.prelude",
)
NOT_CONSTANT = object()


class Natives:
    """The user's code and constants. `texts` has the source of each of their files."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self.texts = texts
        self.ordered_loops: set[object] = set()  # those whose result was found to depend on their order
        self._classes = Classes(InternedClass(Card, ("name", "rank", "suit")))
        self.card_families: set[tuple[type | None, ...]] = set()  # those of each card's fields
        self._cards: dict[Card, Card] = {}
        self._constants: dict[int, tuple[object, object]] = {}

    def tree_of(self, function: FunctionType) -> Function:
        text = self.texts.get(function.__code__.co_filename)
        if text is None and function.__module__ not in _TRUSTED:
            raise UnsupportedCode(f"{function.__module__}.{function.__name__}()")
        return tree_of(function, text)

    def fields_of(self, kind: type) -> tuple[str, ...]:
        """Raises UnsupportedCode unless it is a dataclass, named tuple or enum with the usual methods."""
        if not (layout := self._classes.layout_of(kind)).is_ordinary:
            raise UnsupportedCode(f"a value of the class {kind.__name__}")
        return layout.fields

    def lift(self, value: object) -> object:
        """A real value that nothing may change. What cannot be modelled fails only when it is used."""
        if type(value) in (type(None), bool, int, str, range):
            return value
        if id(value) not in self._constants:
            self._constants[id(value)] = value, Unreadable("a value that contains itself")
            try:
                lifted = self._lifted(value)
            except UnsupportedCode as refusal:
                lifted = Unreadable(refusal.construct)
            self._constants[id(value)] = value, lifted
        return self._constants[id(value)][1]

    def _lifted(self, value: object) -> object:
        kind = type(value)
        if kind is float and value == value:
            return value
        if isinstance(value, Card) and kind is Card:
            if not all(map(numbers.is_plain, map(self.lift, parts(value).values()))):
                raise UnsupportedCode("a card whose rank or suit is not a plain value")
            if not are_same(first := self._cards.setdefault(value, value), value):
                raise UnsupportedCode("equal cards with fields of different types")
            self.card_families.add(tuple(numbers.order_family(type(v)) for v in parts(value).values()))
            return first
        if isinstance(value, tuple | list | set | frozenset) and kind in (tuple, list, *SETS):
            items = fixed(kind, map(self.lift, value))
            items = in_no_order(items) if kind in SETS else items
            return Cell(items, is_frozen=True) if kind in (list, set) else items
        if isinstance(value, dict) and kind in DICTS:
            if any(constant(self.lift(key)) is NOT_CONSTANT for key in value):
                raise UnsupportedCode("a dict with such a key")
            by_key = {key: (TRUE, self.lift(each)) for key, each in value.items()}
            factory = self.lift(getattr(value, "default_factory", None))
            return Cell(Entries(kind, by_key, factory=factory), is_frozen=True)
        if isinstance(value, ModuleType) or kind in (type, ABCMeta, enum.EnumType):
            return value
        if callable(value) and not isinstance(value, enum.Enum) and not hasattr(kind, "__dataclass_fields__"):
            return value
        names = self.fields_of(kind)
        if isinstance(value, enum.Enum):
            return value
        if set(getattr(value, "__dict__", ())) - set(names) or not all(hasattr(value, n) for n in names):
            raise UnsupportedCode(f"a {kind.__name__} whose attributes are not its fields")
        found = Instance(kind, {name: self.lift(getattr(value, name)) for name in names})
        return Cell(found, is_frozen=True) if is_mutable(kind) else found


def is_mutable(kind: type) -> bool:
    options = getattr(kind, "__dataclass_params__", None)
    return not options.frozen if options else kind in (list, set, *DICTS)


class Evaluation(Paths):
    """One call into the user's code."""

    def __init__(self, circuit: Circuit, natives: Natives) -> None:
        super().__init__(circuit)
        self.natives = natives
        self.open_subsets: list[Others] = []  # those that a loop is going through

    def call(self, function: object, /, *given: object, **named: object) -> object:
        """Applies any callable value. `calls.py` defines it, since it needs every other module."""
        raise NotImplementedError

    def lift(self, value: object) -> object:
        return self.readable(self.natives.lift(value))


def _built(kind: type, names: Sequence[str], *values: object) -> object:
    """An instance, without running `__post_init__` a second time."""
    if issubclass(kind, tuple):
        return tuple.__new__(kind, values)
    found: object = object.__new__(kind)
    for name, value in zip(names, values, strict=True):
        object.__setattr__(found, name, value)
    return found


def constant(value: object) -> object:
    """The real, hashable value that this always is, or NOT_CONSTANT."""
    if is_atom(value):
        return value if numbers.is_plain(value) else NOT_CONSTANT
    if isinstance(value, Instance):
        inner = list(map(constant, value.fields.values()))
        is_known = all(each is not NOT_CONSTANT for each in inner)
        return _built(value.kind, [*value.fields], *inner) if is_known else NOT_CONSTANT
    if isinstance(value, Items) and (value.is_ordered or value.kind is frozenset):
        inner = [constant(each) if guard == TRUE else NOT_CONSTANT for guard, each in value.entries]
        return value.kind(inner) if all(each is not NOT_CONSTANT for each in inner) else NOT_CONSTANT
    return NOT_CONSTANT


def real_values(paths: Paths, value: object) -> list[tuple[int, Hashable]]:
    """Each real, hashable value that this may be, with its guard."""
    found: list[tuple[int, Hashable]] = []
    for guard, each in paths.options(value):
        if (known := constant(each)) is not NOT_CONSTANT:
            found.append((guard, known))
        elif inner := paths.where(guard, _spelt_out, paths, each):
            found += [(paths.circuit.both(guard, more), real) for more, real in inner]
    return found


def _spelt_out(paths: Paths, value: object) -> list[tuple[int, Hashable]]:
    if isinstance(value, Integer):
        return real_values(paths, numbers.cases(paths, value))
    if isinstance(value, Instance):
        return combined(paths, [*value.fields.values()], partial(_built, value.kind, [*value.fields]))
    if not isinstance(value, Items) or value.kind is not tuple:
        paths.give_up("a key or an argument of this type")
    return [
        (paths.circuit.both(guard, inner), real)
        for guard, values in sequences.by_length(paths, value)
        for inner, real in paths.where(guard, combined, paths, values, lambda *each: each) or ()
    ]


def combined(
    paths: Paths, values: Sequence[object], make: Callable[..., Hashable]
) -> list[tuple[int, Hashable]]:
    """`make` of each combination of the real values that these may be."""
    choices = [real_values(paths, value) for value in values]
    if prod(map(len, choices)) > MOST_KEYS:
        paths.give_up("a key or an argument with so many possible values")
    return [
        (paths.circuit.all([guard for guard, _ in chosen]), make(*(real for _, real in chosen)))
        for chosen in product(*choices)
    ]
