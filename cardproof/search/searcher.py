"""A search that runs compiled for as long as it can, and otherwise in Python."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple, NoReturn, TypeVar, cast

from cardproof.base.memory import MemoryLimit
from cardproof.core.node import Node
from cardproof.core.tree import Choice, PlayerTree, Root
from cardproof.search.node_tree import UnknownStep, choices_in, root_of
from cardproof.search.runner import MEMORY, Algorithm, Fallback, Runner
from cardproof.search.space import Guidance, SomeSpace

T = TypeVar("T")

COMPILED_STATES = 10_000_000  # after which a search gives up, by default
_CROWDED = 0.4  # of the memory: beyond this share, Python needs the room that the table takes


class Limits(NamedTuple):
    compiles: bool = True
    states: int | None = None  # by default, as many as suit the code that runs
    memory: int = MEMORY


class Searcher:
    """`root` is the position to search from, if there is one. `tell` hears why Python takes over.

    Python never merges states, so that it gives a second opinion on a compiled search that `merges`.
    """

    def __init__(
        self,
        space: SomeSpace,
        rules: object,
        algorithms: Sequence[Algorithm],
        limits: Limits,
        root: Node | None = None,
        functions: Sequence[str] = (),
        merges: bool = False,
        tell: Callable[[str | None], None] = lambda remark: None,
        guidance: Guidance | None = None,
    ) -> None:
        self.space, self.rules, self.limits, self._root = space, rules, limits, root
        self.runner = (
            space.runner(rules, algorithms, functions, merges, limits.memory) if limits.compiles else Runner()
        )
        self.guidance = guidance or Guidance()
        self.share = 1.0  # of the default states
        self._tell, self._memory = tell, MemoryLimit(limits.memory)
        self._begin()

    def _begin(self, is_compiled: bool = True) -> None:
        """With an empty table."""
        self.is_compiled = is_compiled and self.runner.is_compiled and not self.runner.is_discredited
        self._tree = self.space.tree(self.rules, self._root, self._memory)
        # Compiled code reuses its pages, which is quicker than getting new ones, unless Python needs them.
        self.runner.forget(returns_memory=not self.is_compiled or self._memory.used() > _CROWDED)

    def forget(self) -> None:
        self._tree.forget()
        self.runner.forget()

    @property
    def states(self) -> int:
        usual = COMPILED_STATES if self.is_compiled else self.space.python_states
        return self.limits.states or int(usual * self.share)

    def whole(self, search: Callable[[], T]) -> T:
        """`search` calls `run`. If compiled code falls back, it starts again in Python."""
        self._begin()
        try:
            with self.space.limited(self._memory):
                try:
                    if self.is_compiled:
                        if self._root:  # compiled code checks no laws on its way there
                            self.space.tree(self.rules, self._root, is_replay=True).follow(
                                root_of(self._root)
                            )
                        return search()
                except Fallback:
                    self.explain_fallback()
                self._tell(self.runner.remark)
                self._begin(is_compiled=False)
                return search()
        finally:
            self._tree.forget()

    def explain_fallback(self) -> None:
        """Raises the fault at which compiled code stopped, if any. It may be too deep for Python to find."""
        with suppress(Fallback):
            end = self.noted()
            if self.guidance.hint and end.winners is None:
                cast(PlayerTree[Node, object], self._tree).queries.measure(self.guidance.hint, end)

    def run(self, algorithm: Callable[..., T], *arguments: object) -> T:
        if self.is_compiled:
            return self.runner.search(algorithm, self.rules, *arguments)
        return algorithm(self._tree, *arguments)

    def in_python(self, algorithm: Callable[..., T], *arguments: object) -> T:
        """With a table of its own."""
        return algorithm(self.space.tree(self.rules, self._root, is_replay=True), *arguments)

    def line(self) -> list[Choice]:
        """The line that the last run noted."""
        if not (line := self.runner.noted() if self.is_compiled else choices_in(self._tree.line)):
            raise Fallback
        return line

    def noted(self) -> Node:
        return self.replayed(self.line())

    def replayed(self, line: Root) -> Node:
        """The end of the line, replayed in Python under the laws."""
        if self._memory.used() > _CROWDED:
            self._tree.forget()
            self.runner.forget(returns_memory=True)
        try:
            return self.space.tree(self.rules, self._root, is_replay=True).follow(line)
        except UnknownStep:
            self.disagree("which moves there are", "moves")

    def disagree(self, what: str, function: str) -> NoReturn:
        """Python has repeated some of the search, with another result."""
        if not self.is_compiled:
            raise self.space.unsteady(function)
        self.runner.discredit(what, function)

    def what_matters(self, node: Node) -> dict[str, str]:
        return self.runner.what_matters(node) if self.is_compiled else {}

    def doubt(self, is_proof: bool = True) -> str | None:
        """Why a finished search cannot be trusted, if it cannot."""
        return self._tree.doubt(is_proof, self.is_compiled)
