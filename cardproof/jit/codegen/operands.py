"""The compile-time results of expressions. All but Word are materialised only when necessary."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import cast

from cardproof.jit.backend.ir import Emitted, IrValue
from cardproof.jit.words import Tagged


class Static:
    """An object that functions are specialised for, so that its attributes are compile-time constants."""

    __static__ = True  # an unknown special attribute, so it is never stored as a value


@dataclass(frozen=True)
class Word(Emitted[Tagged]):
    name: IrValue[Tagged]
    is_fresh: bool = False  # a list that nothing else refers to


@dataclass(frozen=True)
class Flag(Emitted[Tagged]):
    """A bool, as one bit."""

    name: str


@dataclass(frozen=True, eq=False)
class Constant(Emitted[Tagged]):
    value: object


@dataclass(frozen=True)
class VirtualTuple(Emitted[Tagged]):
    """A tuple that is allocated only if it is needed as an object."""

    parts: tuple["Operand", ...]


@dataclass(frozen=True)
class Consumer:
    """The receiver of an iterator's items. `take` emits the code for one item.

    `on_unordered` gets a bit that means "these items came from a set". It is None if the consumer needs
    Python's own order. `take_if` is a branch-free `take` that applies only if a bit is set.
    """

    take: Callable[["Operand"], None]
    on_unordered: Callable[[str], None] | None
    take_if: Callable[[str, "Operand"], None] | None = None
    reads_all: bool = False  # it never stops early


@dataclass(frozen=True)
class Lazy(Emitted[Tagged]):
    """An iterator. `feed` fuses it with a consumer, and `make` materialises it."""

    feed: Callable[[Consumer], None]
    make: Callable[[], IrValue[Tagged]]
    is_range: bool = False  # a range is compiled like an iterator, but is not one
    collect: Callable[[], "Word"] | None = None  # a quicker way to list the items than through `feed`


@dataclass
class Arguments:
    positional: list["Operand"]
    keywords: dict[str, "Operand"] = field(default_factory=dict)
    rest: "Operand | None" = None  # a tuple of further positional arguments
    more: "Operand | None" = None  # a dict of further keyword arguments

    @property
    def shape(self) -> tuple[Hashable, ...]:
        return len(self.positional), tuple(self.keywords), bool(self.rest), bool(self.more)

    def after(self, first: "Operand") -> "Arguments":
        return replace(self, positional=[first, *self.positional])

    def apply(self, function: Callable[..., object], values: Sequence[object]) -> object:
        """Calls a function in Python. `values` are those of the flattened operands."""
        number, end = len(self.positional), len(self.positional) + len(self.keywords)
        rest = cast(Sequence[object], values[end]) if self.rest else ()
        more = cast(dict[str, object], values[-1]) if self.more else {}
        return function(
            *values[:number], *rest, **dict(zip(self.keywords, values[number:end], strict=True)), **more
        )

    def flattened(self) -> tuple[list["Operand"], Callable[[Sequence["Operand"]], "Arguments"]]:
        """All the operands as one list, and a function that rebuilds Arguments from such a list."""
        number, names, rest, more = len(self.positional), list(self.keywords), self.rest, self.more

        def rebuilt(seq: Sequence["Operand"]) -> Arguments:
            keywords = dict(zip(names, seq[number:], strict=False))
            return Arguments(
                list(seq[:number]), keywords, rest and seq[number + len(names)], more and seq[-1]
            )

        return [*self.positional, *self.keywords.values(), *filter(None, [rest, more])], rebuilt


@dataclass(frozen=True)
class Closure(Emitted[Tagged]):
    """A lambda or an inner function. `inline` inlines a call, and `make` materialises it."""

    inline: Callable[[Arguments], "Operand"]
    make: Callable[[], IrValue[Tagged]]


Operand = Word | Flag | Constant | VirtualTuple | Lazy | Closure
