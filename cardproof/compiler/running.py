"""Compiled code where it will do, and word of where it would not."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from cardproof.compiler.relevance import Need
from cardproof.compiler.setbacks import Setback
from cardproof.own.definition import Definition, Rules
from cardproof.own.walker import Choice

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
        need: Need = True,
        memory: int = MEMORY,
        has_probes: bool = False,
    ) -> None:
        self.setback: Setback | None = None  # the first
        self.latest: Setback | None = None  # of the last run, if it had one
        self.program = None
        if compiles:
            from cardproof.compiler.program import Program

            try:
                self.program = Program(definition, rules, walks, adopted, need, memory, has_probes)
            except Setback as setback:
                self.setback = setback

    def run(self, walk: Callable[..., T], rules: Rules, *arguments: object) -> T:
        """`walk(walker, *arguments)`."""
        if not self.program:
            raise HandedBack
        if self.latest:
            self.program.python_has_run()
        try:
            self.latest = None
            return self.program.run(walk, rules, *arguments)
        except Setback as setback:
            self.latest, self.setback = setback, self.setback or setback
            raise HandedBack from None

    def noted(self) -> list[Choice]:
        """The line that the last run noted: a deal, and choices."""
        return self.program.noted() if self.program else []

    @property
    def remark(self) -> str | None:
        return str(self.setback) if self.setback else None
