"""A search that runs compiled for as long as it can, and otherwise in Python."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NoReturn, TypeVar

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof.jit.errors import Mismatch, Reason
from cardproof.loaders.file import laws
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Choice, PlainWalker, UnknownStep, choices_in
from cardproof.loaders.file.watch import Watch
from cardproof.native.running import MEMORY, HandedBack, Runner

T = TypeVar("T")

COMPILED_STATES, PLAIN_STATES = 10_000_000, 200_000  # after which a search gives up, by default


class Searcher:
    """`states` is the user's limit, if any. `tell` hears why Python takes over, before it does.

    If it `merges`, compiled code takes states for one if they differ only in what cannot matter. Python
    never does, so that it gives a second opinion.
    """

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        walks: Sequence[Callable[..., object]],
        compiles: bool,
        states: int | None,
        memory: int = MEMORY,
        adopted: Sequence[str] = (),
        merges: bool = False,
        tell: Callable[[str | None], None] = lambda remark: None,
    ) -> None:
        self.definition, self.rules, self._states, self.memory = definition, rules, states, memory
        self.runner = Runner(definition, rules, walks, compiles, adopted, merges, memory)
        self._tell, self._limit = tell, MemoryLimit(memory)
        self.begin()

    def begin(self, is_compiled: bool = True) -> None:
        """With an empty table."""
        self.is_compiled = is_compiled and bool(self.runner.program) and not self.runner.is_discredited
        self.watch = Watch()
        self._plain = PlainWalker(self.definition, self.rules, self.watch, self._limit)
        self._make_room()

    def forget(self) -> None:
        self._plain.forget()
        if self.runner.program:
            self.runner.program.forget()

    def _make_room(self) -> None:
        """Compiled code reuses its pages, which is quicker than new ones, unless Python may need them."""
        if self.runner.program:
            self.runner.program.forget(returns_memory=not self.is_compiled or self._limit.used() > 0.4)

    @property
    def states(self) -> int:
        return self._states or (COMPILED_STATES if self.is_compiled else PLAIN_STATES)

    def whole(self, search: Callable[[], T]) -> T:
        """`search` calls `walk`. If compiled code gives up, it starts again in Python."""
        self.begin()
        self.definition.call.memory = self._limit
        try:
            try:
                if self.is_compiled:
                    return search()
            except HandedBack:
                with suppress(HandedBack):
                    self.noted()  # a hole there may be beyond Python's reach
            self._tell(self.runner.remark)
            self.begin(is_compiled=False)
            return search()
        finally:
            self.definition.call.memory = None
            self._plain.forget()

    def walk(self, walk: Callable[..., T], *arguments: object) -> T:
        if not self.is_compiled:
            return walk(self._plain, *arguments)
        earlier = self.runner.setback
        try:
            return self.runner.run(walk, self.rules, *arguments)
        except HandedBack:
            if self.runner.latest and self.runner.latest.reason is Reason.MEMORY:
                self.runner.setback = earlier
                raise OutOfMemory from None
            raise

    def in_python(self, walk: Callable[..., T], *arguments: object) -> T:
        """With a table of its own."""
        return walk(PlainWalker(self.definition, self.rules, Watch(early_tries=0)), *arguments)

    def noted(self) -> Position:
        """The end of the line that the last walk noted, played again in Python under the laws.

        After a large search, the table is forgotten to make room.
        """
        line: Sequence[Choice] = self.runner.noted() if self.is_compiled else choices_in(self._plain.line)
        if not line:
            raise HandedBack
        if self._limit.used() > 0.4:
            self._plain.forget()
            self._make_room()
        try:
            return PlainWalker(self.definition, self.rules, Watch(early_tries=0)).follow(line)
        except UnknownStep:
            self.disagree("which moves there are", "moves")

    def disagree(self, what: str, function: str) -> NoReturn:
        """Python has repeated some of the search, with another result."""
        if not self.is_compiled:
            raise laws.unsteady(self.definition, function)
        self.runner.discredit(Mismatch(what, self.definition.place(function)))

    def what_matters(self, state: object) -> dict[str, str]:
        """For each field that the last search did not take whole."""
        return self.runner.program.what_matters(state) if self.runner.program and self.is_compiled else {}

    def doubt(self, is_proof: bool = True) -> str | None:
        """Why a finished search cannot be believed, if it cannot."""
        if not self.is_compiled and (name := self.definition.outside.changed()):
            return (
                f"play changes `{name}`, which is outside the state, so one line of play may affect "
                "another. Keep it in the state; or if it only saves work, use functools.cache."
            )
        if not self.is_compiled and (name := self.definition.outside.changed_cache()):
            return (
                f"play changes a result of `{name}`, which is cached, so one line of play may affect "
                "another. Change a copy of it."
            )
        if is_proof and (kind := self.watch.opaque):
            return (
                f"a state holds a {kind.__name__}, which cardproof cannot look into, so it cannot "
                "tell which states are the same. Use plain values, such as tuples and dataclasses."
            )
        return None
