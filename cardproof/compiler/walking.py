"""A search that runs compiled for as long as it can, and otherwise in Python."""

from collections.abc import Callable, Hashable, Sequence
from typing import TypeVar

from cardproof.compiler.projecting import Projector
from cardproof.compiler.relevance import Need
from cardproof.compiler.running import MEMORY, HandedBack, Runner
from cardproof.compiler.setbacks import Reason
from cardproof.own.definition import Definition, Rules
from cardproof.own.position import Position
from cardproof.own.walker import PlainWalker, choices_in
from cardproof.own.watching import Watch

T = TypeVar("T")

COMPILED_STATES, PLAIN_STATES = 10_000_000, 200_000  # after which a search gives up, by default
_PLAIN_STATES_IN_A_MEGABYTE = 250  # such as Black Hole's


class OutOfMemory(Exception):
    pass


class Searcher:
    """`states` is the user's limit, if any. `need` says what of a state makes it the same as another.

    `tell` hears why Python takes over, before it does.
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
        need: Need = True,
        tell: Callable[[str | None], None] = lambda remark: None,
    ) -> None:
        self._tell = tell
        self.definition, self.rules, self._states, self.memory, self.need = (
            definition,
            rules,
            states,
            memory,
            need,
        )
        self.runner = Runner(definition, rules, walks, compiles, adopted, need, memory)
        self._projector = Projector(definition)
        self.begin()

    def begin(self, is_compiled: bool = True) -> None:
        """With an empty table."""
        self.is_compiled = is_compiled and bool(self.runner.program)
        self.watch = Watch()
        self._plain = PlainWalker(self.definition, self.rules, self.watch, self._key_of)
        self.forget()

    def forget(self) -> None:
        self._plain.forget()
        if self.runner.program:
            self.runner.program.forget()

    def _key_of(self, position: Position) -> Hashable:
        if self.need is True:
            return position.key
        return self.definition.call(self._projector.key, position.state, self.need)

    @property
    def states(self) -> int:
        if self.is_compiled:
            return self._states or COMPILED_STATES
        return min(self._states or PLAIN_STATES, self.memory * _PLAIN_STATES_IN_A_MEGABYTE)

    def whole(self, search: Callable[[], T]) -> T:
        """`search` calls `walk`. If compiled code gives up, it starts again in Python."""
        self.begin()
        try:
            if self.is_compiled:
                return search()
        except HandedBack:
            if line := self.runner.noted():  # a hole there may be beyond Python's reach
                self._plain.follow(line)
        self._tell(self.runner.remark)
        self.begin(is_compiled=False)
        return search()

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
        return walk(PlainWalker(self.definition, self.rules, Watch(early_tries=0), self._key_of), *arguments)

    def noted(self) -> Position:
        """The end of the line that the last walk noted, played again in Python under the laws."""
        line = self.runner.noted() if self.is_compiled else choices_in(self._plain.line)
        return PlainWalker(self.definition, self.rules, Watch(early_tries=0)).follow(line)

    def doubt(self, is_proof: bool = True) -> str | None:
        """Why a finished search cannot be believed, if it cannot."""
        if not self.is_compiled and (name := self.definition.outside.changed()):
            return (
                f"play changes `{name}`, which is outside the state, so one line of play may affect "
                "another. Keep it in the state; or if it only saves work, use functools.cache."
            )
        if is_proof and (kind := self.watch.opaque):
            return (
                f"a state holds a {kind.__name__}, which cardproof cannot look into, so it cannot "
                "tell which states are the same. Use plain values, such as tuples and dataclasses."
            )
        return None
