"""What `check` reports about a user's game besides violations."""

from collections.abc import Sequence
from typing import cast

from cardproof.core.node import Node
from cardproof.loaders.file import hash_order
from cardproof.loaders.file.definition import LAWS, REVEALS, ROLLING, STEP_LAWS, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.reveals import reveals_at
from cardproof.search.space import Observer, Reveal


class FileObserver(Observer):
    """Keeps an example of each public field that depends on hidden cards: the shortest, unless declared."""

    def __init__(self, definition: Definition) -> None:
        self._definition, self._found = definition, dict[str, Reveal]()
        hash_order.restart_early_steps(definition)

    def see(self, node: Node) -> None:
        declared = self._definition.reveals

        def is_wanted(field: str) -> bool:
            if known := self._found.get(field):
                return declared is None and node.depth < known.games[0].depth
            return declared is None or field in declared

        if declared is None or any(map(is_wanted, declared)):
            self._found |= {each.field: each for each in reveals_at(cast(Position, node), is_wanted)}

    def reveals(self) -> Sequence[Reveal]:
        return [self._found[field] for field in sorted(self._found)]

    def report(self, has_violations: bool) -> tuple[dict[str, object], list[str]]:
        definition, sentences = self._definition, []
        laws = [*definition.laws, *definition.step_laws]
        if laws and not has_violations:
            sentences.append(f"The file's own laws held: {', '.join(map(repr, laws))}.")
        for name, due, is_read in (
            (LAWS, "a dict of functions", bool(definition.laws)),
            (STEP_LAWS, "a dict of functions", bool(definition.step_laws)),
            (REVEALS, "a list of names", definition.reveals is not None),
        ):
            if not is_read and definition.call(bool, getattr(definition.module, name, None)):
                sentences.append(f"{name} is not {due}, so it was ignored.")
        for name, parameters in () if definition.has_rolls else ROLLING.items():
            if definition.takes(name, parameters) and name not in definition.outside.names:
                sentences.append(
                    f"{name}() was ignored: a roll needs both to_roll(state) and rolled(state, outcome)."
                )
        return {"laws": laws}, sentences
