"""A user's function of a built-in game's state, as the goal of a search."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from cardproof.loaders.file.calls import Caller, GameFault
from cardproof.loaders.file.definition import brief
from cardproof.loaders.file.lookup import file_and_name, name_in, takes
from cardproof.loaders.file.source import Source, file_source, is_path, with_helpers
from cardproof.loaders.file.values import spell
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote

T = TypeVar("T")


class Goal:
    def __init__(self, name: str, function: Callable[..., object], call: Caller) -> None:
        self.name, self._function, self._call = name, function, call

    def holds(self, state: object) -> bool | None:
        def answer() -> bool | None:
            if isinstance(found := self._function(state), Iterator):  # it would always be true
                raise TypeError(f"{self.name}() must return a bool, not a generator; does it lack any()?")
            return None if found is None else bool(found)

        return self._steady(answer)

    def prizes(self, state: object, seat: int) -> list[str]:
        def answer() -> list[str]:
            found = self._function(state, seat)
            if isinstance(found, bool):
                return [self.name] * found
            if isinstance(found, str) or not isinstance(found, Iterable):
                raise TypeError(f"{self.name}() must return a list or a bool, not {brief(found)}")
            return sorted(map(spell, found))

        return self._steady(answer)

    def _steady(self, answer: Callable[[], T]) -> T:
        """A search asks once about each state, so a function that is not pure could make it lie."""
        first, second = self._call(lambda: (answer(), answer()), at=self._function)
        if first != second:
            problem = f"{self.name}() gives another answer when it is repeated"
            raise GameFault("determinism", self._call.place_of(self._function), problem)
        return first


def find_goal(text: str, parameters: str, home: Source | None) -> Goal:
    """`FILE.py:NAME`, `FILE.py` if it has only one such function, or the `NAME` of one in `home`."""
    file, name = file_and_name(text)
    if not (source := with_helpers(file_source(file)) if is_path(file) else home):
        raise BadInput(
            f"{quote(text)} is no goal here: write `win`, or FILE.py:NAME for a function NAME({parameters})"
        )
    name = name_in(source, name, lambda value: takes(value, parameters), f"function {{}}({parameters})")
    module, call = source.load()
    return Goal(name, getattr(module, name), call)
