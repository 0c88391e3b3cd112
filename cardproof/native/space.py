"""A user's game as a state space whose searches, and some single steps, are compiled."""

import ast
from collections.abc import Sequence
from functools import cache, cached_property, partial

from cardproof.core.parts import M, S
from cardproof.core.tree import GameTree
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.imports import nodes_in
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.variants import Rules
from cardproof.native.faster import Faster
from cardproof.native.runner import NativeRunner
from cardproof.search.node_tree import root_of
from cardproof.search.playouts import random_winners
from cardproof.search.runner import MEMORY, Algorithm, Fallback


def moves_of(tree: GameTree[S, M], state: S) -> Sequence[M]:
    return tree.moves(state)


def _tests_identity(node: ast.AST) -> bool:
    """A comparison with a constant, as in `is None`, does not count."""
    match node:
        case ast.Name("id" | "is_" | "is_not") | ast.Attribute(attr="is_" | "is_not"):
            return True
        case ast.Compare(ops=operators, comparators=others):
            return any(
                isinstance(operator, ast.Is | ast.IsNot) and not isinstance(other, ast.Constant)
                for operator, other in zip(operators, others, strict=True)
            )
    return False


class _Steps:
    """Shared by all boards and environments of one game."""

    def __init__(self, definition: Definition) -> None:
        self._definition, self.listing, self.playout = definition, Faster(), Faster()

    @cached_property
    def runner(self) -> NativeRunner:
        return NativeRunner(self._definition, self._definition.default_rules, [moves_of, random_winners])

    @cached_property
    def _compares_identity(self) -> bool:
        """Then its `apply` could tell a move that compiled code listed from Python's own."""
        texts = self._definition.call.texts().values()
        return any(_tests_identity(node) for text in texts for node in nodes_in(text))

    def list_moves(self, node: Position) -> None:
        if self._compares_identity:
            raise Fallback
        node.moves = node.keyed(self.runner.run(moves_of, node.rules, node.state))


_steps_of = cache(_Steps)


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

    def prepare(self, state: Position) -> None:
        if "moves" not in vars(state) and state.turn is not None:
            steps = _steps_of(self.definition)
            steps.listing(lambda: state.moves, partial(steps.list_moves, state))

    def play_out(self, state: Position, seed: str, most_moves: int) -> tuple[int, ...] | None:
        steps = _steps_of(self.definition)
        return steps.playout(
            partial(super().play_out, state, seed, most_moves),
            lambda: steps.runner.run(random_winners, state.rules, root_of(state), seed, most_moves),
        )
