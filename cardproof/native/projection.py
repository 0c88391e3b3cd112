"""Cutting a state down to what can matter: for compiled code, in Python, and in words."""

from collections.abc import Hashable, Sequence

from cardproof.jit.classes import ClassLayout
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.identity import Reader
from cardproof.loaders.file.kit import Card
from cardproof.native.relevance import Need, Part


def _by_field(layout: ClassLayout, need: Part) -> tuple[Need, ...] | None:
    if (layout.is_record or layout.kind is Card) and not need.is_indexed:
        return tuple(map(need.of, layout.fields))
    return None


def shape_of(need: Need, layouts: Sequence[ClassLayout]) -> object:
    """As the runtime's `visited` reads it."""
    if not isinstance(need, Part):
        return need
    by_class = ((layout.number, _by_field(layout, need)) for layout in layouts)
    fields = tuple(
        (number, tuple(shape_of(n, layouts) for n in needs)) for number, needs in by_class if needs
    )
    return need.has_length, shape_of(need.first, layouts), shape_of(need.last, layouts), fields


class Projector:
    """The same in Python."""

    def __init__(self, definition: Definition, layouts: Sequence[ClassLayout]) -> None:
        self._constants = definition.outside.constants
        self._layouts = {layout.kind: layout for layout in layouts}

    def part_of(self, value: object, need: Need) -> object:
        kind = type(value)
        if not isinstance(need, Part):
            return value if need else kind
        if (layout := self._layouts.get(kind)) and (needs := _by_field(layout, need)):
            return kind, *(
                self.part_of(getattr(value, n), each) for n, each in zip(layout.fields, needs, strict=True)
            )
        if kind not in (tuple, list) or not isinstance(value, tuple | list):
            return value
        ends = (self.part_of(value[0], need.first), self.part_of(value[-1], need.last)) if value else ()
        return kind, len(value) if need.has_length else 0, *ends

    def key(self, state: object, need: Need) -> Hashable:
        return Reader(self._constants).key(self.part_of(state, need))


def describe(state: object, need: Need, layouts: Sequence[ClassLayout]) -> dict[str, str]:
    """For each field that is not needed whole, what is."""
    layout = next((each for each in layouts if each.kind is type(state)), None)
    needs = _by_field(layout, need) if layout and isinstance(need, Part) else None
    found = {}
    for name, each in zip(layout.fields, needs, strict=True) if layout and needs else ():
        if each is None:
            found[name] = "nothing"
        elif isinstance(each, Part) and type(getattr(state, name)) in (tuple, list):
            ends = [_end(word, part) for word, part in (("first", each.first), ("last", each.last)) if part]
            found[name] = " and ".join(["its length" if each.has_length else "whether it is empty", *ends])
    return found


def _end(word: str, need: Need) -> str:
    names = [name for name, _ in need.fields] if isinstance(need, Part) and not need.is_indexed else []
    return f"the {' and '.join(names)} of its {word} item" if names else f"its {word} item"
