"""What an expression comes to while it is compiled. Only a Word need exist when the code runs."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field

from cardproof.jit.backend.ir import Emitted, IrValue
from cardproof.jit.words import Tagged


class Static:
    """An object that is known when a function is compiled for it, so that its attributes are constants."""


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
    """A tuple that may never have to be made."""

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


@dataclass(frozen=True)
class Lazy(Emitted[Tagged]):
    """An iterator. `feed` fuses it with its consumer, and `make` gives it as an object."""

    feed: Callable[[Consumer], None]
    make: Callable[[], IrValue[Tagged]]
    is_range: bool = False  # which goes by the same ways, though it is no iterator


@dataclass
class Arguments:
    positional: list["Operand"]
    keywords: dict[str, "Operand"] = field(default_factory=dict)
    rest: "Operand | None" = None  # a tuple of further positional ones

    @property
    def shape(self) -> tuple[Hashable, ...]:
        return len(self.positional), tuple(self.keywords), bool(self.rest)

    def flattened(self) -> tuple[list["Operand"], Callable[[Sequence["Operand"]], "Arguments"]]:
        """The operands in a row, and the way back."""
        number, names, has_rest = len(self.positional), list(self.keywords), bool(self.rest)

        def rebuilt(seq: Sequence["Operand"]) -> Arguments:
            keywords = dict(zip(names, seq[number:], strict=False))
            return Arguments(list(seq[:number]), keywords, seq[-1] if has_rest else None)

        return [*self.positional, *self.keywords.values(), *filter(None, [self.rest])], rebuilt


@dataclass(frozen=True)
class Closure(Emitted[Tagged]):
    """A lambda. `inline` writes a call of it in place, and `make` gives it as an object."""

    inline: Callable[[Arguments], "Operand"]
    make: Callable[[], IrValue[Tagged]]


Operand = Word | Flag | Constant | VirtualTuple | Lazy | Closure
