"""A user's game as a state space whose searches are compiled."""

from collections.abc import Sequence

from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.variants import Rules
from cardproof.native.runner import NativeRunner
from cardproof.search.runner import MEMORY, Algorithm


class NativeSpace(FileSpace):
    def runner(
        self,
        rules: Rules,
        algorithms: Sequence[Algorithm],
        functions: Sequence[str] = (),
        merges: bool = False,
        memory: int = MEMORY,
    ) -> NativeRunner:
        return NativeRunner(self.definition, rules, algorithms, functions, merges, memory)
