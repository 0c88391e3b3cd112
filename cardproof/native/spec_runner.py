"""Running the `search` player's algorithms on a compiled spec."""

from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar, cast

from cardproof.jit.errors import Mismatch, UnsupportedCode
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.search.runner import Algorithm, Fallback, Runner

T = TypeVar("T")


class SpecRunner(Runner):
    """Its algorithms take a `SeatTree`."""

    def __init__(self, space: SomeSpecSpace, rules: object, algorithms: Sequence[Algorithm]) -> None:
        from cardproof.native.spec_program import seat_program

        self._place, self._program, self._remark = space.place, None, cast(str | None, None)
        try:
            self._program = seat_program(space, rules, algorithms)
            self.is_compiled = True
        except UnsupportedCode as error:
            self._note(error)

    def _note(self, error: UnsupportedCode) -> None:
        error.place = error.place or self._place
        self._remark = self._remark or str(error)

    @property
    def remark(self) -> str | None:
        return self._remark

    def run(self, algorithm: Callable[..., T], rules: object, *arguments: object) -> T:
        if not self._program or self.is_discredited:
            raise Fallback
        try:
            return cast(T, self._program.run(algorithm, *arguments)[0])
        except UnsupportedCode as error:
            self._note(error)
            self.fallbacks += 1
            raise Fallback from None

    def hold(self, value: object) -> None:
        if self._program:
            self._program.heap.constant(value)

    def forget(self, returns_memory: bool = False) -> None:
        if self._program:
            self._program.heap.return_pages() if returns_memory else self._program.heap.clear()

    def discredit(self, what: str, function: str | None = None) -> NoReturn:
        self._note(Mismatch(what, self._place))
        self.is_discredited = True
        raise Fallback
