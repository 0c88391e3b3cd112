"""A user's game, compiled, as the Engine of a Game."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache, partial
from typing import NamedTuple, Self, cast

from cardproof.core.engine import LoadEngine
from cardproof.core.node import Move, Order, Roll, Shuffle, Step
from cardproof.core.parts import M, S
from cardproof.core.tree import CHANCE, GameTree, Root
from cardproof.loaders.file import generators
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.game import FileGame, load_game
from cardproof.loaders.file.identity import are_alike
from cardproof.loaders.file.position import Position, key_and_text
from cardproof.loaders.file.source import Source
from cardproof.loaders.file.spec import listed_among
from cardproof.loaders.file.tree import FileTree
from cardproof.native.runner import NativeRunner
from cardproof.native.tree import NativeRoll
from cardproof.search.node_tree import root_of
from cardproof.search.playouts import reached
from cardproof.search.runner import Fallback


class Sight(NamedTuple):
    state: object
    turn: int | None
    moves: Sequence[object]  # or the rolls, if nobody is on turn
    to_shuffle: Order
    winners: tuple[int, ...] | None


def sight(tree: GameTree[S, M], root: Root) -> Sight:
    state = reached(tree, root)[0]
    winners = tree.winners(state)
    cards = tree.to_shuffle(state) if winners is None else ()
    if cards or winners is not None:
        return Sight(state, None, (), cards, winners)
    turn = tree.turn(state)
    return Sight(state, None if turn == CHANCE else turn, tree.moves(state), (), None)


def random_choices(tree: GameTree[S, M], root: Root, seed: str, most: int) -> list[int]:
    state, rng, made = reached(tree, root)[0], tree.rng(seed), cast(list[int], [])
    while len(made) < most and tree.winners(state) is None and not tree.to_shuffle(state):
        if tree.weights(moves := tree.moves(state) or tree.stuck(state)):
            break
        made.append(rng.randrange(len(moves)))
        state = tree.apply(state, moves[made[-1]])
    return made


@cache
def runner_for(definition: Definition) -> NativeRunner:
    """With no cross-check, which would hide from `verify` just what that looks for."""
    return NativeRunner(definition, definition.default_rules, [sight, random_choices], is_checked=False)


class _Decoded(Position):
    """Compiled code has no order in a set, and shares values in its own way."""

    steps: Sequence[Step] = ()

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, Position) and are_alike(self.key, other.key) and self.winners == other.winners
        )

    __hash__ = Position.__hash__

    @property
    def history(self) -> list[Step]:
        return list(self.steps)


class CompiledEngine:
    """It keeps its deal and choices, and plays them again for each answer, so it holds no native memory."""

    def __init__(self, definition: Definition, start: Position) -> None:
        self._definition, self._runner, self._rules = definition, runner_for(definition), start.rules
        self._deal, self._root, self._steps = start.deal, root_of(start), tuple(start.history)
        self._look()

    def _look(self) -> None:
        try:
            self._sight = self._runner.run(sight, self._rules, self._root)
        except Fallback:
            plain = sight(FileTree(self._definition, self._rules), self._root)
            values = [
                NativeRoll(each.value, each.weight) if isinstance(each, Roll) else cast(Move, each).value
                for each in plain.moves
            ]
            self._sight = plain._replace(state=cast(Position, plain.state).state, moves=values)
        moves, rolls = ((), self._sight.moves) if self._sight.turn is None else (self._sight.moves, ())
        self._rolls = self.state().keyed_rolls(cast(list[tuple[object, int]], rolls)) if rolls else {}
        named = ((*self._definition.call(key_and_text, value), value) for value in moves)
        self._moves = {key: Move(self._sight.turn or 0, key, text, value) for key, text, value in named}

    def state(self) -> Position:
        found = _Decoded(self._definition, self._rules, self._deal, watched=False)
        found.state, found.winners, found.steps = self._sight.state, self._sight.winners, self._steps
        return found

    def to_act(self) -> int | None:
        return self._sight.turn

    def legal_moves(self, seat: int) -> list[Step]:
        return list(self._moves.values()) if seat == self._sight.turn else []

    def push(self, move: Step) -> None:
        step = listed_among(move, self._sight.turn, self._moves, self._sight.to_shuffle, self._rolls)
        choice = step.cards if isinstance(step, Shuffle) else [*self._moves, *self._rolls].index(step.key)
        self._root, self._steps = (*self._root, choice), (*self._steps, step)
        self._look()

    def copy(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def play_out(self, seed: int) -> list[Step]:
        terms, earlier = (self._root, str(seed), self._definition.most_moves), len(self._steps)
        try:
            choices = self._runner.run(random_choices, self._rules, *terms)
        except Fallback:
            choices = random_choices(FileTree(self._definition, self._rules), *terms)
        for index in choices:
            self.push(list(self._moves.values())[index])
        if self._sight.turn is not None:
            raise self._definition.fault(
                "too-long", "winners", "a game passes MOST_MOVES, so it was not followed"
            )
        return list(self._steps[earlier:])


@dataclass(frozen=True, eq=False, kw_only=True)
class CompiledGame(FileGame):
    def __reduce__(self) -> tuple[object, ...]:
        return compiled_game, (self.definition.source,)


def _load(definition: Definition) -> LoadEngine[Position, Step]:
    return partial(CompiledEngine, definition)


@cache
def compiled_game(source: Source) -> CompiledGame:
    """Nothing is compiled until an engine is loaded."""
    game = load_game(source)
    parts = {field.name: getattr(game, field.name) for field in fields(game)}
    parts |= {
        "generators": generators.FileGenerators(game.definition),
        "engine": partial(_load, game.definition),
    }
    return CompiledGame(**parts)
