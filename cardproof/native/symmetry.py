"""States as the transposition table sees them while it treats piles as interchangeable."""

from collections.abc import Hashable, Sequence
from typing import cast

from cardproof.jit.classes import ClassLayout
from cardproof.loaders.file.identity import key_of
from cardproof.loaders.file.ordered_sets import describe
from cardproof.native.relevance import Need, Part, Projector
from cardproof.search.runner import Groups


class Symmetry:
    """`need` is what matters of a state besides the fields in `groups`."""

    def __init__(self, groups: Groups, need: Need, layouts: Sequence[ClassLayout]) -> None:
        self.groups, self.need, self._layouts = groups, need, layouts
        if names := {name for group in groups for name in group}:
            whole = Part(fields=tuple((name, True) for layout in layouts for name in layout.fields))
            by_field = need if isinstance(need, Part) and not need.is_indexed else whole
            self.need = Part(fields=tuple(pair for pair in by_field.fields if pair[0] not in names))

    def encoded(self) -> tuple[object, ...]:
        """For the runtime's `write_state`: by class number, the indexes of each group's fields."""
        found = {
            layout.number: tuple(
                tuple(map(layout.fields.index, group))
                for group in self.groups
                if set(group) <= set(layout.fields)
            )
            for layout in self._layouts
            if layout.is_record and self.groups
        }
        return tuple(found.get(number, ()) for number in range(max(found, default=-1) + 1))

    def key(self, state: object, projector: Projector) -> Hashable:
        piles = [
            sorted(
                zip(*(cast(Sequence[object], getattr(state, n, ())) for n in group), strict=False),
                key=describe,
            )
            for group in self.groups
        ]
        return tuple, projector.key(state, self.need), key_of(piles)
