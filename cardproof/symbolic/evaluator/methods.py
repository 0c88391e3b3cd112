"""Attributes, the methods of built-in types, and instances of the user's classes."""

import dataclasses
import inspect
import operator
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import MISSING, dataclass
from enum import Enum
from functools import partial
from math import prod
from types import FunctionType, ModuleType

from cardproof.loaders.file.kit import Card
from cardproof.symbolic.evaluator import (
    comparisons,
    containers,
    library,
    numbers,
    objects,
    operators,
    prelude,
    pure,
    sequences,
)
from cardproof.symbolic.evaluator.comparisons import inside
from cardproof.symbolic.evaluator.containers import change, each_index
from cardproof.symbolic.evaluator.iterators import DictView, added_to, iterate
from cardproof.symbolic.evaluator.natives import DICTS, SETS, Evaluation, is_mutable
from cardproof.symbolic.evaluator.values import (
    FIRST,
    Cell,
    Entries,
    Instance,
    Items,
    SymbolicFunction,
    Unreadable,
    fixed,
    in_no_order,
    merge,
)

_LIBRARIES = {
    "cardproof",
    "collections",
    "copy",
    "dataclasses",
    "functools",
    "itertools",
    "math",
    "operator",
    "string",
}
_NOTHING = fixed(tuple, ())
_CARD_FIELDS = ("name", "rank", "suit")


@dataclass(frozen=True, eq=False)
class Applied(SymbolicFunction):
    """A function with its first arguments. It `is_built_in` if it takes the evaluation before those."""

    function: object
    first: tuple[object, ...]
    is_built_in: bool = False
    named: Mapping[str, object] = dataclasses.field(default_factory=dict)


def attribute(run: Evaluation, value: object, name: str) -> object:
    options = run.options(value)
    if name in _CARD_FIELDS and all(type(each) is Card for _, each in options):
        return numbers.natively(run, operator.attrgetter(name), value)
    return run.each(run.readable(value), lambda each: _attribute(run, each, name))


def _attribute(run: Evaluation, value: object, name: str) -> object:
    if isinstance(value, ModuleType):
        is_known = value.__name__ in _LIBRARIES or getattr(value, "__file__", None) in run.natives.texts
        if is_known and name in vars(value):
            return run.lift(vars(value)[name])
    elif isinstance(value, type):
        return _of_class(run, value, name, None)
    elif type(value) is Card and name in _CARD_FIELDS:
        return getattr(value, name)
    elif isinstance(value, Enum) and (name in ("name", "value") or name in vars(value)):
        return run.lift(getattr(value, name))
    else:
        kind = objects.kind_of(run, value)
        if isinstance(run.peek(value) if isinstance(value, Cell) else value, Instance):
            contents = run.read(value) if isinstance(value, Cell) else value
            if isinstance(contents, Instance) and name in contents.fields:
                return run.readable(contents.fields[name])
        return _of_class(run, kind, name, value)
    return run.give_up(f"the attribute `{name}` of this value")


def _of_class(run: Evaluation, kind: type, name: str, instance: object) -> object:
    owner = next((base for base in kind.__mro__ if name in vars(base)), None)
    member = vars(owner)[name] if owner else None
    if (
        owner is str
        and instance is not None
        and name[0] != "_"
        and not name.startswith(("format", "maketrans"))
    ):
        return Applied(_string_method, (name, instance), is_built_in=True)
    if instance is not None and (method := _METHODS.get((owner, name))):
        return Applied(method, (instance,), is_built_in=method.__module__ != prelude.__name__)
    if instance is not None and name == "_replace" and issubclass(kind, tuple):
        return Applied(replaced, (instance,), is_built_in=True)
    if instance is None and issubclass(kind, Enum) and name in kind.__members__:
        return run.lift(kind[name])
    if instance is None and name == "from_iterable" and getattr(kind, name, None) in library.IN_PYTHON:
        return getattr(kind, name)
    if instance is None and name == "fromkeys" and kind is dict:
        return prelude.fromkeys
    if not owner or name.startswith("__") or owner.__module__ in ("builtins", "collections", "enum"):
        run.give_up(f"the attribute `{name}` of {kind.__name__}")
    run.natives.fields_of(kind)
    if type(member) is staticmethod:
        return member.__func__
    if type(member) is classmethod:
        return Applied(member.__func__, (kind,))
    if type(member) is FunctionType:
        return member if instance is None else Applied(member, (instance,))
    if type(member) is property and instance is not None:
        return run.call(member.fget, instance)
    if hasattr(type(member), "__get__") and not isinstance(member, Enum):
        run.give_up(f"{kind.__name__}.{name}, which is computed in a special way")
    return run.lift(member)


def set_attribute(run: Evaluation, target: object, name: str, value: object) -> None:
    def of(contents: object) -> Instance:
        if not isinstance(contents, Instance) or name not in contents.fields:
            run.give_up(f"setting `{name}`, which is not a field")
        return Instance(contents.kind, {**contents.fields, name: value})

    change(run, target, of)


def _fields(kind: type) -> tuple[dataclasses.Field[object], ...]:
    return dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()


def construct(run: Evaluation, kind: type, /, *given: object, **named: object) -> object:
    names = run.natives.fields_of(kind)
    if issubclass(kind, Enum):
        if (
            inspect.getattr_static(kind, "_missing_") is not vars(Enum)["_missing_"]
            or len(given) != 1
            or named
        ):
            run.give_up(f"this call of {kind.__name__}")
        return pure.purely(run, kind, *given)
    try:
        passed = inspect.signature(kind).bind(*given, **named).arguments
    except TypeError:
        run.raise_(TypeError)
    if issubclass(kind, tuple):
        defaults = getattr(kind, "_field_defaults", {})
        return Instance(kind, {n: passed[n] if n in passed else run.lift(defaults[n]) for n in names})
    fields = {}
    for field in _fields(kind):
        if field.name in passed:
            fields[field.name] = passed[field.name]
        elif field.default_factory is not MISSING:
            fields[field.name] = run.call(run.lift(field.default_factory))
        elif field.default is not MISSING:
            fields[field.name] = run.lift(field.default)
        else:
            run.give_up(f"{kind.__name__}.{field.name}, which `__init__` does not set")
    made = Cell(Instance(kind, fields)) if is_mutable(kind) else Instance(kind, fields)
    if after := getattr(kind, "__post_init__", None):
        run.call(after, made)
    return made


def replaced(run: Evaluation, value: object, /, **changes: object) -> object:
    """`dataclasses.replace`, and a named tuple's `_replace`."""

    def of(old: object) -> object:
        if not isinstance(old, Instance) or set(changes) - set(old.fields):
            run.give_up("this use of replace()")
        if not issubclass(old.kind, tuple) and not all(each.init for each in _fields(old.kind)):
            run.give_up("replace() of a class with a field that `__init__` does not take")
        return construct(run, old.kind, **{**old.fields, **changes})

    return inside(run, value, of)


def replace_dataclass(run: Evaluation, value: object, /, **changes: object) -> object:
    if any(isinstance(each, Instance) and issubclass(each.kind, tuple) for _, each in run.options(value)):
        run.give_up("dataclasses.replace() of a named tuple")
    return replaced(run, value, **changes)


def _string_method(run: Evaluation, name: str, text: object, /, *given: object, **named: object) -> object:
    arguments = [iterate(run, each) for each in given] if name == "join" else given
    if name == "join" and len(arguments) == 1 and not named and isinstance(parts := arguments[0], Items):
        options = [run.options(part) for part in parts.values]
        are_texts = all(type(each) is str for found in options for _, each in found)
        if are_texts and (not parts.is_ordered or prod(map(len, options)) > pure.MOST_TEXTS):
            return Unreadable("a text with so many possible values")
    return pure.purely(run, getattr(str, name), text, *arguments, **named)


def _count(run: Evaluation, values: object, value: object, /) -> object:
    items = iterate(run, values)
    flags = list(map(run.circuit.both, items.guards, comparisons.matches(run, items, value)))
    return numbers.count(run, flags, items.memo)


def _index(run: Evaluation, values: object, value: object, /) -> object:
    row = sequences.dense(run, iterate(run, values))
    flags = list(map(run.circuit.both, row.guards, comparisons.matches(run, row, value)))
    run.raise_if(-run.circuit.any(flags), ValueError)
    return merge(run.circuit, [(mark, place) for place, mark in enumerate(sequences.earliest(run, flags))])


def _remove(run: Evaluation, cell: object, value: object, /) -> None:
    def of(items: Items) -> Items:
        items = (
            items if items.is_ordered or sequences.holds_only_cards(items) else sequences.dense(run, items)
        )
        flags = comparisons.matches(run, items, value)
        run.raise_if(-run.circuit.any(map(run.circuit.both, items.guards, flags)), ValueError)
        return sequences.without_match(run, items, flags)

    change(run, cell, of)


def _insert(run: Evaluation, cell: object, place: object, value: object, /) -> None:
    def at(items: Items, index: int | None) -> Items:
        if index is None:
            run.give_up("an index of this type")
        before, after = (sequences.sliced(run, items, part) for part in (slice(index), slice(index, None)))
        return sequences.joined(sequences.joined(before, fixed(list, [value])), after)

    change(run, cell, lambda items: each_index(run, [place], partial(at, items)))


def _sort(run: Evaluation, cell: Cell, /, *, key: object = None, reverse: object = False) -> None:
    items, sort = iterate(run, cell), library.FUNCTIONS[sorted]
    run.write(cell, fixed(list, ()))  # as a key function would find it
    run.write(cell, inside(run, sort(run, items, key=key, reverse=reverse), lambda contents: contents))


def _pop_member(run: Evaluation, cell: Cell, /) -> object:
    items = in_no_order(iterate(run, cell))  # it need not take the member that a loop would see first
    run.raise_if(-sequences.has_any(run, items), KeyError)
    run.write(cell, in_no_order(sequences.without_end(run, items, FIRST)).as_kind(set))
    return sequences.at_end(run, items, FIRST)


def _update(run: Evaluation, cell: Cell, source: object = _NOTHING, /, **named: object) -> None:
    def new_pairs() -> Items:
        return library.pairs_of(run, library.FUNCTIONS[dict](run, source, **named))

    pairs = added_to(run, cell, new_pairs, source)
    change(run, cell, lambda entries: containers.updated(run, entries, pairs))


def _clear(run: Evaluation, cell: Cell, /) -> None:
    change(
        run,
        cell,
        lambda old: dataclasses.replace(old, by_key={}) if isinstance(old, Entries) else fixed(old.kind, ()),
    )


def _add(run: Evaluation, cell: Cell, value: object, /) -> None:
    operators.extend(run, cell, fixed(list, [value]))


def _table() -> dict[tuple[type | None, str], Callable[..., object]]:
    by_kinds: list[tuple[tuple[type, ...], dict[str, Callable[..., object]]]] = [
        ((tuple, list), {"count": _count, "index": _index}),
        ((list, set, frozenset, *DICTS), {"copy": lambda run, value, /: objects.copied(run, value, None)}),
        ((list, set, dict), {"clear": _clear}),
        (
            (list,),
            {
                "append": _add,
                "extend": operators.extend_from,
                "remove": _remove,
                "insert": _insert,
                "sort": _sort,
            },
        ),
        (
            (list,),
            {"pop": prelude.pop_item, "reverse": lambda run, cell, /: change(run, cell, sequences.backwards)},
        ),
        ((set,), {"add": _add, "update": operators.extend_from, "pop": _pop_member}),
        ((set,), {"discard": prelude.discard, "remove": prelude.remove_member}),
        (SETS, {n: getattr(prelude, n) for n in ("union", "intersection", "difference")}),
        (SETS, {n: getattr(prelude, n) for n in ("issubset", "issuperset", "isdisjoint")}),
        (
            (dict,),
            {"get": prelude.get, "setdefault": prelude.setdefault, "pop": prelude.pop_key, "update": _update},
        ),
        ((dict,), {n: _viewer(n) for n in ("keys", "values", "items")}),
        ((Counter,), {n: getattr(prelude, n) for n in ("elements", "most_common", "total")}),
    ]
    return {(kind, name): each for kinds, named in by_kinds for kind in kinds for name, each in named.items()}


def _viewer(part: str) -> Callable[..., object]:
    return lambda run, cell, /: DictView(cell, part)


_METHODS = _table()
