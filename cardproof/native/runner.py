"""Running algorithms on a compiled game, and keeping track of why they fall back."""

from collections.abc import Callable, Sequence
from typing import NoReturn, TypeVar, cast

from cardproof.base.memory import OutOfMemory
from cardproof.core.tree import Choice
from cardproof.jit.errors import Mismatch, Reason, UnsupportedCode
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.search.runner import MEMORY, Algorithm, Fallback, Groups, Runner

T = TypeVar("T")


class NativeRunner(Runner):
    """The parameters are those of a compiled program."""

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        algorithms: Sequence[Algorithm],
        functions: Sequence[str] = (),
        merges: bool = False,
        memory: int = MEMORY,
        has_probes: bool = False,
        is_checked: bool = True,
    ) -> None:
        from cardproof.native.program import GameProgram

        self._definition, self.program = definition, None
        self._compiled_for, self._remarks = (rules, functions), dict[UnsupportedCode, str]()
        self._first: UnsupportedCode | None = None  # the first reason for a fallback, or a mismatch
        self._latest: UnsupportedCode | None = None  # that of the last run
        try:
            self.program = GameProgram(
                definition, rules, algorithms, functions, merges, memory, has_probes, is_checked
            )
            self.is_compiled = True
        except UnsupportedCode as unsupported:
            self._first = unsupported

    @property
    def remark(self) -> str | None:
        if self._first and self._first not in self._remarks:
            from cardproof.native.obstacles import remark_on

            executable = self.program.executable if self.program else None
            self._remarks[self._first] = remark_on(
                self._first, self._definition, *self._compiled_for, executable
            )
        return self._remarks[self._first] if self._first else None

    @property
    def may_have_met_a_bug(self) -> bool:
        return bool(self._first and self._first.may_be_a_bug)

    def run(self, algorithm: Callable[..., T], rules: object, *arguments: object) -> T:
        if not self.program or self.is_discredited:
            raise Fallback
        if self._latest:
            self.program.python_has_run()
        try:
            self._latest = None
            return self.program.run(algorithm, cast(Rules, rules), *arguments)
        except Mismatch as mismatch:
            self._distrust(mismatch)
        except UnsupportedCode as unsupported:
            self._latest, self._first = unsupported, self._first or unsupported
            self.fallbacks += 1
            raise Fallback from None

    def search(self, algorithm: Callable[..., T], rules: object, *arguments: object) -> T:
        earlier = self._first
        try:
            return self.run(algorithm, rules, *arguments)
        except Fallback:
            if self._latest and self._latest.reason is Reason.MEMORY:
                self._first = earlier
                raise OutOfMemory from None
            raise

    def hold(self, value: object) -> None:
        if self.program:
            self.program.executable.heap.constant(value)

    def noted(self) -> list[Choice]:
        return self.program.noted() if self.program else []

    def discredit(self, what: str, function: str | None = None) -> NoReturn:
        self._distrust(
            Mismatch(what, self._definition.place(function) if function else self._definition.file)
        )

    def _distrust(self, mismatch: Mismatch) -> NoReturn:
        self._latest = self._first = mismatch
        self.is_discredited = True
        raise Fallback from None

    def forget(self, returns_memory: bool = False) -> None:
        if self.program:
            self.program.forget(returns_memory)

    def interchange(self, groups: Groups) -> None:
        if self.program:
            self.program.interchange(groups)

    def what_matters(self, node: object) -> dict[str, str]:
        return self.program.what_matters(cast(Position, node).state) if self.program else {}
