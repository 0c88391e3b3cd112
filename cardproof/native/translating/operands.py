"""What an expression comes to while it is compiled. Only a Word need exist when the code runs."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field


class Static:
    """An object that is known when a function is compiled for it, so that its attributes are constants."""


@dataclass(frozen=True)
class Word:
    name: str
    is_fresh: bool = False  # a list that nothing else refers to


@dataclass(frozen=True)
class Flag:
    """A bool, as one bit."""

    name: str


@dataclass(frozen=True, eq=False)
class Constant:
    value: object


@dataclass(frozen=True)
class Bundle:
    """A tuple that may never have to be made."""

    parts: tuple["Operand", ...]


@dataclass(frozen=True)
class Consumer:
    """`take` writes the code for one item. `doubt` is given a bit that says "these items came from a set",
    and is None if the consumer must have them in Python's own order. `take_if` is `take` if a bit is set,
    without a branch.
    """

    take: Callable[["Operand"], None]
    doubt: Callable[[str], None] | None
    take_if: Callable[[str, "Operand"], None] | None = None


@dataclass(frozen=True)
class Lazy:
    """An iterator. `feed` fuses it with its consumer, and `make` gives it as an object."""

    feed: Callable[[Consumer], None]
    make: Callable[[], str]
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

        def rebuilt(row: Sequence["Operand"]) -> Arguments:
            keywords = dict(zip(names, row[number:], strict=False))
            return Arguments(list(row[:number]), keywords, row[-1] if has_rest else None)

        return [*self.positional, *self.keywords.values(), *filter(None, [self.rest])], rebuilt


@dataclass(frozen=True)
class Closure:
    """A lambda. `inline` writes a call of it in place, and `make` gives it as an object."""

    inline: Callable[[Arguments], "Operand"]
    make: Callable[[], str]


Operand = Word | Flag | Constant | Bundle | Lazy | Closure
