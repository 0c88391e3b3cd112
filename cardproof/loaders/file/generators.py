"""Cases for `verify`. A user's states can be reached only by play, so each starts from a deal."""

from collections.abc import Sequence
from random import Random

from cardproof.core.node import Move, Roll, Shuffle, Step
from cardproof.core.parts import Scenario
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.tree import FileTree
from cardproof.search.playouts import any_order, played_out

_LATEST_START = 120  # moves into a game


class FileGenerators:
    CLIMBING, POSITIONS = None, ()
    LAWS_SHARE = 3.0

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.PLAYOUTS = [Scenario("walks", "list, judge and make the same moves", self.any_start, 15, 60)]

    def new_game(self, rng: Random, /) -> Position:
        """Under any of the file's variants."""
        rules = rng.choice(list(self.definition.variants.values()))
        return Position(self.definition, rules, any_order(self.definition.deck(rules), rng))

    def any_start(self, rng: Random, /) -> Position:
        start = self.new_game(rng)
        end = played_out(FileTree(self.definition, start.rules), start, rng, rng.choice([0, _LATEST_START]))
        return rng.choice(list(end.line()))

    def weight(self, state: Position, move: Step, /) -> float:
        return 1

    def near_misses(self, state: Position, legal: Sequence[Step], rng: Random, /) -> list[Step]:
        """A move by another seat, one of an earlier turn, a wrong shuffle, and an earlier roll."""
        earlier = [move.key for move in state.history[-4:] if isinstance(move, Move)]
        key, seat = rng.choice([*earlier, *state.moves, "nothing at all"]), state.turn or 0
        other = (seat + 1) % max(state.rules.players, 2)
        shuffle = Shuffle(state.to_shuffle[1:] or state.deal[:1])
        rolls = [step for step in state.history if isinstance(step, Roll)]
        return [Move(seat, key, key), Move(other, key, key), shuffle, *rolls[-1:]]
