"""Running a user's code with sets whose order we control, independently of PYTHONHASHSEED."""

import ast
import sys
from abc import ABCMeta
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import is_dataclass
from enum import Enum
from functools import lru_cache
from gc import get_referents
from hashlib import blake2b
from types import FunctionType, ModuleType
from typing import Any, cast

from cardproof.base.values import parts
from cardproof.loaders.file.kit import Card

_MAKE_SET = "__reordered__"
_OPERATORS = [f"__{side}{name}__" for name in ("and", "or", "sub", "xor") for side in ("", "r")]
_NEW_SETS = (*_OPERATORS, "copy", "difference", "intersection", "symmetric_difference", "union")


def describe(value: object, is_ordered: bool = True, around: tuple[int, ...] = ()) -> str:
    """Text that is equal in every copy of the code. Ignores sequence and dict order unless `is_ordered`."""
    if type(value) in (int, str):
        return repr(value)
    if isinstance(value, Enum):
        return f"{type(value).__name__}.{value.name}"
    if value is None or isinstance(value, Card | int | float | str | bytes | range):
        return repr(value)
    if id(value) in around:
        return "..."
    around = *around, id(value)
    texts = [
        item.name if type(item) is Card else describe(item, is_ordered, around) for item in _contents(value)
    ]
    has_order = is_ordered and not isinstance(value, set | frozenset)
    return f"{type(value).__name__}({', '.join(texts if has_order else sorted(texts))})"


def _contents(value: object) -> Iterable[object]:
    if isinstance(value, tuple | list | deque):
        return value
    if isinstance(value, set | frozenset):  # without counting as a use of the order
        return set.__iter__(value) if isinstance(value, set) else frozenset.__iter__(value)
    if isinstance(value, FunctionType):
        return value.__defaults__, *(get_referents(cell) for cell in value.__closure__ or ())
    if isinstance(value, Mapping):
        return value.items()
    is_code = isinstance(value, type | ModuleType) or type(value).__module__ in sys.stdlib_module_names
    return () if is_code else parts(value).items()


_sort_key = lru_cache(1 << 14, typed=True)(describe)


def _has_fixed_hash(value: object) -> bool:
    """True for values such as numbers. A set of them has the same order in every run."""
    if type(value) is Card:
        return False
    if type(value).__hash__ in (int.__hash__, float.__hash__):
        return True
    if isinstance(value, tuple | frozenset):
        return all(map(_has_fixed_hash, value))
    return is_dataclass(value) and all(map(_has_fixed_hash, parts(value).values()))


def may_make_sets(nodes: Sequence[ast.AST]) -> bool:
    """Whether a module may create sets whose order could be used.

    An operator on a dict view creates one, unless the view is only iterated. A set given only to `len`
    or `in` has no use for its order.
    """
    gone_through = {node.iter for node in nodes if isinstance(node, ast.For | ast.comprehension)}
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    has_own_len = any("len" in vars(node).values() and node not in called for node in nodes)
    orderless: set[ast.AST] = set()
    for node in nodes:
        match node:
            case ast.Call(ast.Name("dict" | "list" | "max" | "min" | "sorted" | "sum" | "tuple"), [first]):
                gone_through.add(first)
            case ast.Call(ast.Name("len"), [first]) if not has_own_len:
                orderless |= {first, getattr(first, "func", first)}
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[first]):
                orderless |= {first, getattr(first, "func", first)}
    return any(
        (isinstance(node, ast.Set | ast.SetComp) and node not in orderless)
        or (isinstance(node, ast.Name) and node.id in ("set", "frozenset") and node not in orderless)
        or (isinstance(node, ast.Name) and node.id == "hash")
        or (
            isinstance(node, ast.Call)
            and getattr(node.func, "attr", "") in ("keys", "items")
            and node not in gone_through
        )
        for node in nodes
    )


class _Wrapper(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> Any:
        def converted(value: ast.expr) -> ast.expr:
            return ast.copy_location(ast.Call(ast.Name(_MAKE_SET, ast.Load()), [value], []), node)

        match super().generic_visit(node):
            case (
                ast.Set()
                | ast.SetComp()
                | ast.BinOp(op=ast.Sub() | ast.BitAnd() | ast.BitOr() | ast.BitXor()) as value
            ):
                return converted(value)
            case ast.AugAssign(ast.Name(name), ast.Sub() | ast.BitAnd() | ast.BitOr() | ast.BitXor()):
                again = ast.Assign([ast.Name(name, ast.Store())], converted(ast.Name(name, ast.Load())))
                return [node, ast.copy_location(again, node)]
        return node


class _StandIn(ABCMeta):
    def __instancecheck__(cls, value: object) -> bool:
        if cls.__module__ == __name__ and cls.__base__:  # and not a subclass of the user's
            return isinstance(value, cls.__base__)
        return super().__instancecheck__(value)


class SetOrder:
    """Members are sorted, or reverse sorted, and then reordered by the permutation with that number.

    For N members, the first N permutations put each member first, and the first N * (N - 1) each pair.
    """

    def __init__(self, is_reversed: bool = False, permutation: int = 0) -> None:
        self._is_reversed, self.permutation = is_reversed, permutation
        self.largest = 0  # size of the largest set whose order was used since this was reset
        self.steps = 0  # game steps in which a set's order was used
        self.was_asked = False  # ever
        self._classes: dict[type, type] = {base: self._class_like(base) for base in (set, frozenset)}

    def execute(self, text: str, file: str, namespace: dict[str, object]) -> None:
        namespace |= {base.__name__: ordered for base, ordered in self._classes.items()}
        namespace |= {_MAKE_SET: self._converted, "hash": self._hash, "print": lambda *_, **__: None}
        tree = ast.fix_missing_locations(_Wrapper().visit(ast.parse(text, file)))
        exec(compile(tree, file, "exec", dont_inherit=True), namespace)

    def _converted(self, value: object) -> object:
        """A set of numbers is left as it is, since a copy may have another order."""
        if type(value) not in self._classes or (
            value and _has_fixed_hash(frozenset(cast(set[object], value)))
        ):
            return value
        return self._classes[type(value)](value)

    def _hash(self, value: object) -> int:
        if _has_fixed_hash(value) or sys._getframe(1).f_code.co_name == "__hash__":
            return hash(value)
        self._note(6)
        return int.from_bytes(
            blake2b(f"{self._is_reversed} {self.permutation} {describe(value)}".encode()).digest()[:7]
        )

    def _note(self, size: int) -> None:
        self.largest, self.was_asked = max(self.largest, size), True

    def _arranged(self, members: list[object]) -> Iterator[object]:
        if len(members) < 2 or all(map(_has_fixed_hash, members)):
            return iter(members)
        self._note(len(members))
        members.sort(key=_sort_key, reverse=self._is_reversed)
        number, first = self.permutation, list[object]()
        while number and members:
            number, place = divmod(number, len(members))
            first.append(members.pop(place))
        return iter(first + members)

    def _class_like(self, base: type) -> type:
        def converting(method: Callable[..., object]) -> Callable[..., object]:
            return lambda *arguments: self._converted(method(*arguments))

        def pop(members: set[object]) -> object:
            first = next(iter(members)) if members else set.pop(members)
            members.remove(first)
            return first

        methods = {name: converting(getattr(base, name)) for name in _NEW_SETS}
        methods["__iter__"] = lambda members: self._arranged(list(vars(base)["__iter__"](members)))
        methods |= {"pop": pop} if base is set else {}
        return _StandIn(base.__name__, (base,), {**methods, "__module__": __name__, "__slots__": ()})
