"""The three types of machine word: a raw `int`, a `Tagged` Python value, and an `Address`.

In compiled code all three are plain 64-bit words, and `Tagged(bits)`, `value.bits` and `Address[T](bits)` are
casts that cost nothing. The types exist so that mypy catches a missing `tagged` or `untagged`.
"""

from typing import TYPE_CHECKING, Any, Generic, TypeVar, overload

T = TypeVar("T")
U = TypeVar("U")


class Tag(int):
    """The low bits that turn an object's address into a value: `address + tag`, and back by `value - tag`."""


class Field(int, Generic[T]):
    """The offset of a T within an object."""


class Tagged:
    """A Python value, encoded as `layout.py` describes. It is not an `int`, and so allows no arithmetic."""

    def __init__(self, bits: int) -> None:
        self.bits = bits

    if TYPE_CHECKING:

        def __and__(self, mask: "int | Tagged") -> int: ...
        def __sub__(self, tag: Tag) -> "Address[int]": ...


class Address(int, Generic[T]):
    """The address of a T. Offsets count bytes."""

    if TYPE_CHECKING:

        @overload
        def __add__(self, tag: Tag) -> Tagged: ...  # type: ignore[overload-overlap]
        @overload
        def __add__(self, field: Field[U]) -> "Address[U]": ...
        @overload
        def __add__(self, offset: int) -> "Address[T]": ...
        def __add__(self, offset: int) -> object: ...
        def __sub__(self, offset: int) -> "Address[T]": ...


class Global(Address[T]):
    """An offset from the start of the heap, which compiles to an absolute address."""


AnyAddress = Address[Any]
