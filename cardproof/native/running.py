"""Compiled code where it will do, and word of where it would not."""

from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar

from cardproof.jit.errors import Mismatch, UnsupportedCode
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Choice

T = TypeVar("T")

MEMORY = 1000  # megabytes, by default


class HandedBack(Exception):
    """Python must do this piece of work."""


class Runner:
    """Without `compiles`, it hands all work back. The other parameters are a Program's."""

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        walks: Sequence[Callable[..., object]],
        compiles: bool = True,
        adopted: Sequence[str] = (),
        merges: bool = False,
        memory: int = MEMORY,
        has_probes: bool = False,
        is_checked: bool = True,
    ) -> None:
        self.setback: UnsupportedCode | None = None  # the first, or a mismatch
        self.latest: UnsupportedCode | None = None  # of the last run, if it had one
        self.fallbacks = 0  # runs that gave up
        self.program = None
        if compiles:
            from cardproof.native.program import GameProgram

            try:
                self.program = GameProgram(
                    definition, rules, walks, adopted, merges, memory, has_probes, is_checked
                )
            except UnsupportedCode as setback:
                self.setback = setback

    def run(self, walk: Callable[..., T], rules: Rules, *arguments: object) -> T:
        """`walk(walker, *arguments)`."""
        if not self.program or self.is_discredited:
            raise HandedBack
        if self.latest:
            self.program.python_has_run()
        try:
            self.latest = None
            return self.program.run(walk, rules, *arguments)
        except Mismatch as mismatch:
            self.discredit(mismatch)
        except UnsupportedCode as setback:
            self.latest, self.setback = setback, self.setback or setback
            self.fallbacks += 1
            raise HandedBack from None

    def discredit(self, mismatch: Mismatch) -> NoReturn:
        self.latest = self.setback = mismatch
        raise HandedBack from None

    @property
    def is_discredited(self) -> bool:
        """Then nothing that it has returned can be believed."""
        return isinstance(self.setback, Mismatch)

    def noted(self) -> list[Choice]:
        """The line that the last run noted: a deal, and choices."""
        return self.program.noted() if self.program else []

    @property
    def remark(self) -> str | None:
        return str(self.setback) if self.setback else None
