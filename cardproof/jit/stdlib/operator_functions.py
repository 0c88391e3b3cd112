"""The `operator` module."""

from collections.abc import Callable

from cardproof.jit import layout as at
from cardproof.jit.runtime import containers, iteration, memory, operators
from cardproof.jit.runtime.instructions import outlined
from cardproof.jit.stdlib.intrinsics import Value, guard


def concat(one: Value, other: Value) -> Value:
    guard(isinstance(one, tuple | list | str))
    return one + other


def index_of(items: Value, value: Value) -> Value:
    for index, item in enumerate(items):
        if item == value:
            return index
    raise ValueError


def set_item(container: Value, key: Value, value: Value) -> None:
    memory.guard_mutation(container)
    containers.set_item(container, key, value)


def delete_item(container: Value, key: Value) -> None:
    memory.guard_mutation(container)
    containers.delete_item(container, key)


@outlined
def item_getter(key: Value, *more: Value) -> Value:
    return lambda owner: tuple([owner[each] for each in (key, *more)]) if more else owner[key]


@outlined
def attribute_getter(name: Value, *more: Value) -> Value:
    guard(all(type(each) is str and "." not in each for each in (name, *more)))
    return lambda owner: (
        tuple([getattr(owner, each) for each in (name, *more)]) if more else getattr(owner, name)
    )


@outlined
def method_caller(name: Value, /, *given: Value, **named: Value) -> Value:
    guard(type(name) is str)
    return lambda owner: getattr(owner, name)(*given, **named)


def _in_place(operation: int) -> Callable[[Value, Value], Value]:
    def apply(one: Value, other: Value) -> Value:
        guard(not iteration.is_generator(other))
        return operators.operate_on_shared(operation, one, other)

    return apply


_IN_PLACE = {
    **{"iadd": at.ADD, "isub": at.SUBTRACT, "imul": at.MULTIPLY, "itruediv": at.DIVIDE, "ipow": at.POWER},
    **{"ifloordiv": at.FLOOR_DIVIDE, "imod": at.MODULO, "ilshift": at.LEFT, "irshift": at.RIGHT},
    **{"iand": at.AND, "ior": at.OR, "ixor": at.XOR},
}
FUNCTIONS: dict[str, Callable[..., object]] = {
    **{"add": operators.add, "sub": operators.subtract, "mul": operators.multiply, "mod": operators.modulo},
    **{"and_": operators.bits_and, "or_": operators.bits_or, "xor": operators.bits_xor},
    **{
        "neg": operators.negate,
        "abs": operators.absolute,
        "inv": operators.invert,
        "invert": operators.invert,
    },
    **{"truth": memory.truth, "index": iteration.as_index, "concat": concat, "indexOf": index_of},
    **{"getitem": containers.get_item, "setitem": set_item, "delitem": delete_item},
    **{"contains": containers.contains, "rshift": operators.shift_right},
    **{"itemgetter": item_getter, "attrgetter": attribute_getter, "methodcaller": method_caller},
    **{name: _in_place(operation) for name, operation in _IN_PLACE.items()},
    "truediv": lambda one, other: one / other,
    "floordiv": operators.floor_divide,
    "pow": lambda one, other: one**other,
    "lshift": operators.shift_left,
    "pos": lambda value: +value,
    "not_": lambda value: not value,
    "eq": lambda one, other: one == other,
    "ne": lambda one, other: one != other,
    "lt": lambda one, other: one < other,
    "le": lambda one, other: one <= other,
    "gt": lambda one, other: one > other,
    "ge": lambda one, other: one >= other,
    "is_": lambda one, other: one is other,
    "is_not": lambda one, other: one is not other,
    "countOf": lambda items, value: sum(item == value for item in items),
    "call": lambda function, /, *given, **named: function(*given, **named),
}
