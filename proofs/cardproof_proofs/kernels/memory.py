"""Arrays and records that kernels change in place.

All paths share one memory. A store is guarded by the condition of its path, so the others do not see it.
"""

import ast
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import z3

from cardproof_proofs.kernels.machine_words import Unsupported, Value, Word, compare, folded, merged, word
from cardproof_proofs.logic import both
from cardproof_proofs.solver import Formula

Fields = Mapping[str, Sequence[Word]]  # what a record holds; a scalar field has one word


@dataclass(frozen=True, eq=False)
class Unsigned:
    """A value from an unsigned field. Numba's arithmetic differs for these, so few uses are modelled."""

    widened: Word


class Array:
    """Each cell is held as a whole word, whatever its type."""

    def __init__(self, cells: Sequence[Value], dtype: Any = np.int64) -> None:
        self.cells, self.dtype = [word(cell) for cell in cells], np.dtype(dtype)
        if self.dtype not in (np.int64, np.int32, np.int8, np.uint8):
            raise Unsupported(f"an array of {self.dtype}")

    def has(self, index: Word) -> Formula:
        return folded(z3.ULT(index, len(self.cells)), index)

    def fits(self, value: Word) -> Formula:
        """A narrow type's minimum is excluded, since Numba negates in the narrow type."""
        if self.dtype == np.int64:
            return True
        limits = np.iinfo(self.dtype)
        return both(
            compare(ast.GtE(), value, -limits.max if limits.min else 0), compare(ast.LtE(), value, limits.max)
        )

    def load(self, index: Word) -> Word:
        found = self.cells[0]
        for place, cell in enumerate(self.cells[1:], start=1):
            found = merged(compare(ast.Eq(), index, place), cell, found)
        return found

    def store(self, index: Word, value: Word, when: Formula) -> None:
        self.cells = [
            merged(both(when, compare(ast.Eq(), index, place)), value, cell)
            for place, cell in enumerate(self.cells)
        ]


class Record:
    def __init__(self, layout: np.dtype[Any], fields: Fields) -> None:
        self.layout = layout
        self.arrays = {name: Array(fields[name], layout[name].base) for name in layout.names or ()}
        for name, array in self.arrays.items():
            if (layout[name].shape or (1,)) != (len(array.cells),):
                raise Unsupported(f"{len(array.cells)} words for the field {name}")

    @property
    def fields(self) -> Fields:
        return {name: array.cells for name, array in self.arrays.items()}

    def is_scalar(self, name: str) -> bool:
        return not self.layout[name].shape

    def update(self, fields: Fields, when: Formula) -> None:
        for name, cells in fields.items():
            for place, cell in enumerate(cells):
                self.arrays[name].store(word(place), word(cell), when)


def agree(one: Fields, other: Fields) -> Formula:
    """The two are equal in all the fields of the first."""
    pairs = (pair for name in one for pair in zip(one[name], other[name], strict=True))
    return both(*(word(mine).eq(word(theirs)) or compare(ast.Eq(), mine, theirs) for mine, theirs in pairs))
