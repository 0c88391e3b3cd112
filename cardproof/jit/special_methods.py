"""Which special methods of a class compiled code can honour."""

import dataclasses
import enum
import functools
import inspect
import sys
from abc import ABCMeta
from collections.abc import Callable, Collection

from cardproof.jit.errors import UnsupportedCode

ORDERINGS = ("__lt__", "__le__", "__gt__", "__ge__")  # in the order of `layout.LESS` and the others
OF_EQUALITY = ("__eq__", "__ne__", "__hash__")
OF_TRUTH = ("__bool__", "__len__")
OVERRIDABLE = (*ORDERINGS, *OF_EQUALITY, *OF_TRUTH, "__contains__", "__getitem__", "__setitem__", "__iter__")

# Special attributes that cannot affect compiled code. A class that defines any other is unsupported.
_HARMLESS = {
    *("__str__", "__repr__", "__format__"),  # the host runs these
    *("__module__", "__qualname__", "__doc__", "__firstlineno__", "__static_attributes__"),
    *("__dict__", "__weakref__", "__slots__", "__slotnames__", "__match_args__", "__abstractmethods__"),
    *("__annotations__", "__annotate_func__", "__annotations_cache__", "__classdictcell__"),
    *("__orig_bases__", "__parameters__", "__type_params__", "__class_getitem__", "__init_subclass__"),
}


def own_methods(
    kind: type, is_usual: Callable[[type, str, object], bool], allowed: Collection[str]
) -> frozenset[str]:
    """The names of the special methods that the class's author wrote, all of which must be `allowed`.

    `is_usual` recognises those that the standard library generates for such a class.
    """
    if type(kind) not in (type, ABCMeta, enum.EnumType):
        raise UnsupportedCode(f"{kind.__name__}, which has a metaclass")
    found = set()
    for base in kind.__mro__[:-1]:
        for name, member in vars(base).items():
            if name[:2] == name[-2:] == "__" and name not in _HARMLESS and not is_usual(base, name, member):
                is_function = inspect.isfunction(member) or (name == "__hash__" and member is None)
                if name not in allowed or not is_function:
                    is_standard = kind.__module__.partition(".")[0] in sys.stdlib_module_names
                    what = (
                        f"a value of the class {kind.__name__}" if is_standard else f"{base.__name__}.{name}"
                    )
                    raise UnsupportedCode(what)
                found.add(name)
    return frozenset(found)


def module_of(member: object) -> str:
    return str(getattr(getattr(member, "__func__", member), "__module__", ""))


def derived_from(member: object) -> str | None:
    """For a method that `total_ordering` has added, the name of the one that it calls."""
    if inspect.isfunction(member) and member.__module__ == functools.__name__:
        return f"__{member.__code__.co_name[-2:]}__"
    return None


def is_enum_method(base: type, name: str, member: object) -> bool:
    is_standard = base in (int, str) or enum.__name__ in (base.__module__, module_of(member))
    return is_standard or name in ("__new__", "__init__", "__new_member__")  # the members already exist


def is_named_tuple_method(base: type, name: str, member: object) -> bool:
    return base is tuple or module_of(member) in ("collections", f"namedtuple_{base.__name__}")


def is_initialiser(base: type, name: str, member: object) -> bool:
    return name == "__init__" and inspect.isfunction(member)


def is_dataclass_method(base: type, name: str, member: object) -> bool:
    if name == "__post_init__":
        return inspect.isfunction(member)
    if not (options := vars(base).get("__dataclass_params__")):
        return False
    if name == "__hash__" and member is None:
        return not options.frozen
    if not inspect.isfunction(member):
        return name in ("__dataclass_params__", "__dataclass_fields__")
    is_own = member.__qualname__.split(".")[-2:] == [base.__name__, name]
    return (is_generated(member, name) and is_own) or member.__module__ == dataclasses.__name__


def is_generated(member: object, name: str) -> bool:
    """Whether `dataclass` wrote the method."""
    return inspect.isfunction(member) and member.__code__.co_qualname == f"__create_fn__.<locals>.{name}"
