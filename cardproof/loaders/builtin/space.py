"""A built-in game as a state space."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import combinations
from random import Random
from typing import Generic, NoReturn, cast

from cardproof.base.memory import MemoryLimit
from cardproof.core import laws
from cardproof.core.game import Game
from cardproof.core.node import Move, Order, Shuffle, Step
from cardproof.core.parts import M, R, S
from cardproof.core.players import PlayerFactory
from cardproof.core.policy import StudyPreset
from cardproof.core.tree import Arena
from cardproof.core.violations import Fault
from cardproof.loaders.builtin.goals import Goal, find_goal
from cardproof.loaders.builtin.node import SpecNode
from cardproof.loaders.builtin.seat_tree import SpecSeatTree
from cardproof.loaders.file.source import Source
from cardproof.pages.scenes import Closing, Story, story_of
from cardproof.search.ismcts.player import SearchPlayers
from cardproof.search.ismcts.preparation import ALGORITHMS
from cardproof.search.node_tree import NoArena, NodeTree
from cardproof.search.runner import Algorithm, Runner
from cardproof.search.space import StateSpace
from cardproof_spec.cards import Card
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.interface import Spec
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import tidy

LONGEST_GAME = 200  # moves of a test game, where play need not end
_SHARE_DEALT = 1 / 4  # of test games; the others start in mid-play
_MOST_CARDS_TRIED = 8  # of a hand, in every subset
_MOST_APPLIED = 40  # of a seat's listed moves


@dataclass(frozen=True, eq=False)
class SpecSpace(StateSpace[R, S, M, SpecNode[R, S, M]]):
    game: Game[R, S, M]
    read_cards: Callable[[str], Sequence[Card]]
    late: Callable[[R, Random], S]  # a position in mid-play
    # Every way in which a seat might try to play these cards, lowest first.
    plays_of: Callable[[S, int, tuple[Card, ...]], Iterable[M]]
    preset: StudyPreset[S, M]
    # Compiles algorithms on its `SeatTree`.
    compiled: Callable[["SomeSpecSpace", object, Sequence[Algorithm]], Runner] | None = None
    _goals: dict[str, Goal] = field(default_factory=dict, init=False)

    python_states = 50_000

    @property
    def source(self) -> Source | None:
        """The user's file, if the game has one."""
        return None

    @property
    def hooks(self) -> Collection[str]:
        """The names of the rules that the user's file replaces."""
        return ()

    @property
    def usual_spec(self) -> Spec[R, S, M]:
        """Its functions follow a house rule too, since that travels on the rules value."""
        return self.game.spec

    @property
    def texts(self) -> Mapping[str, str]:
        """The user's code, by file."""
        return {}

    @property
    def place(self) -> str:
        """What is blamed for a broken law."""
        return self.game.name

    @property
    def unit(self) -> str:
        return "game" if self.game.spec.LONGEST_ROUND is None else "round"

    @property
    def has_shuffles(self) -> bool:
        return self.game.spec.LONGEST_ROUND is None

    def write_rules(self, rules: R) -> str:
        return write_rules(rules)

    def read_rules(self, text: str) -> R:
        return read_rules(text, self.game.rules())

    def read_deal(self, text: str, rules: R) -> Order:
        return tuple(self.read_cards(text))

    def start(self, rules: R, deal: Order) -> SpecNode[R, S, M]:
        return self.node_of(self.game.spec.start(deal, rules))

    def random_start(self, rules: R, rng: Random) -> SpecNode[R, S, M]:
        if rng.random() < _SHARE_DEALT:
            return self.start(rules, tuple(self.game.deal(rules, rng.getrandbits(64))))
        return self._late_start(rules, rng)

    def _late_start(self, rules: R, rng: Random) -> SpecNode[R, S, M]:
        return self.node_of(self.late(rules, rng))

    def node_of(self, state: S) -> SpecNode[R, S, M]:
        return SpecNode(self.game, state)

    def state_of(self, node: SpecNode[R, S, M]) -> S:
        return node.state

    def write(self, node: SpecNode[R, S, M]) -> str:
        return node.text

    def read_step(self, text: str, node: SpecNode[R, S, M]) -> Step:
        move = (spec := self.game.spec).read_move(text, node.state)
        step = Shuffle(spec.cards_of(move)) if spec.seat_of(move) is None else node.step_for(move)
        if not isinstance(step, Move) or step.key not in node.moves:  # to refuse a listed move is a fault
            spec.apply(node.state, move)
        return step

    def examine(self, node: SpecNode[R, S, M]) -> None:
        self.examine_step(node)
        with self.placed():
            laws.rounds_end(self.game.spec, node.depth)
            self.game.laws.position(node.state, node.legal)
            self._lists_are_exact(node)
        node.is_abandoned = self.game.spec.LONGEST_ROUND is None and node.depth >= LONGEST_GAME

    def examine_step(self, node: SpecNode[R, S, M]) -> None:
        if node.before and node.move:
            with self.placed():
                self.game.laws.step(node.before.state, node.move_for(node.move), node.state)

    @contextmanager
    def placed(self) -> Iterator[None]:
        try:
            yield
        except Fault as fault:
            fault.place = fault.place or self.place
            raise

    def _suspects(self, node: SpecNode[R, S, M]) -> Sequence[M]:
        """Moves that are worth judging in any case."""
        return ()

    def _lists_are_exact(self, node: SpecNode[R, S, M]) -> None:
        """The spec accepts a move if and only if it lists it."""
        spec, state, rng = self.game.spec, node.state, Random(node.text)  # a replay tries the same moves
        zones, suspects = spec.zones(state), self._suspects(node)
        for seat, moves in node.legal.items():
            tried = [move for move in suspects if spec.seat_of(move) == seat]
            tried += rng.sample(moves, min(len(moves), _MOST_APPLIED))
            hand = sorted(card for zone in zones if zone.place == f"hand {seat}" for card in zone.cards)
            for cards in _subsets(hand, rng):
                tried += self.plays_of(state, seat, cards)
            listed = set(moves)
            for move in dict.fromkeys(tried):
                if move in listed:
                    self.examine_step(node.after(node.step_for(move)))
                    continue
                try:
                    spec.apply(state, move)
                except (IllegalMove, Ambiguous):
                    continue
                raise Fault("listing", None, f"'{spec.write_move(move)}' is accepted, but not listed")

    def goal(self, text: str, parameters: str) -> str | None:
        if tidy(text) == "win":
            return None
        goal = find_goal(text, parameters, self.source)
        self._goals[goal.name] = goal
        return goal.name

    def tree(
        self,
        rules: R,
        root: SpecNode[R, S, M] | None = None,
        limit: MemoryLimit | None = None,
        is_replay: bool = False,
    ) -> "_SpecTree[R, S, M]":
        if root and root.is_between_rounds:
            raise BadInput("in this position the round is over, so there is nothing to search")
        return _SpecTree(self, rules, root, _Queries(self._goals), limit)

    def seat_tree(self, rules: R, arena: Arena) -> SpecSeatTree[R, S, M]:
        return SpecSeatTree(self.usual_spec, rules, len(self.seats(rules)), arena)

    def search_players(self, rules: R, playouts: int | None, compiles: bool) -> PlayerFactory[M]:
        spec = self.game.spec
        rules = spec.rules_of(spec.start(spec.deck(rules), rules))  # with any house rule
        space = cast(SomeSpecSpace, self)
        runner = self.compiled(space, rules, ALGORITHMS) if compiles and self.compiled else Runner()
        return SearchPlayers(self.seat_tree(rules, NoArena()), runner, rules, playouts)

    def in_full(self, state: S, move: M) -> M:
        spec, node = self.game.spec, self.node_of(state)
        if spec.seat_of(move) is None or node.step_for(move).key in node.moves:
            return move
        after, cards = spec.apply(state, move), spec.cards_of(move)
        alike = (each for each in map(node.move_for, node.moves.values()) if spec.cards_of(each) == cards)
        return next((each for each in alike if spec.apply(state, each) == after), move)

    def __reduce__(self) -> tuple[object, ...]:
        """Without the goals, which are the user's functions."""
        return type(self), (self.game, self.read_cards, self.late, self.plays_of, self.preset, self.compiled)

    def story(self, title: str, end: SpecNode[R, S, M], stop: Closing | None = None) -> Story:
        moves = list(map(end.move_for, end.history))
        try:
            return story_of(self.game, title, end.restart().state, moves, stop=stop)
        except Fault:  # a house rule fails on the position itself
            return Story.of(title, [(end.text, {})])


SomeSpecSpace = SpecSpace[object, object, object]


def _subsets(hand: Sequence[Card], rng: Random) -> Iterator[tuple[Card, ...]]:
    """Of a large hand, those of neighbouring cards, which are the likeliest to combine, and a few more."""
    size = _MOST_CARDS_TRIED
    first = rng.randint(0, max(0, len(hand) - size))
    some = sorted([*hand[first : first + size - 1], *hand[first + size - 1 :][-1:]])  # wild cards sort last
    yield from (cards for length in range(1, size + 1) for cards in combinations(some, length))
    for length in range(2, len(hand) + 1) if len(hand) > size else ():
        yield tuple(sorted(rng.sample(hand, length)))


@dataclass(frozen=True)
class _Queries(Generic[R, S, M]):
    goals: Mapping[str, Goal]

    def holds(self, name: str, state: SpecNode[R, S, M]) -> bool | None:
        return self.goals[name].holds(state.state)

    def prizes(self, name: str, state: SpecNode[R, S, M], seat: int) -> list[str]:
        return self.goals[name].prizes(state.state, seat)

    def is_sealed(self, state: SpecNode[R, S, M]) -> bool:
        """A search has open cards, and these games hide nothing else."""
        return False


class _SpecTree(NodeTree[SpecNode[R, S, M]]):
    """It starts at `root` where it is given no deal."""

    def __init__(
        self,
        space: SpecSpace[R, S, M],
        rules: R,
        root: SpecNode[R, S, M] | None,
        queries: _Queries[R, S, M],
        limit: MemoryLimit | None,
    ) -> None:
        super().__init__(limit)
        self._space, self._rules, self._root, self._queries = space, rules, root, queries

    @property
    def queries(self) -> _Queries[R, S, M]:
        return self._queries

    def deck(self) -> Order:
        return self._space.game.spec.deck(self._rules)

    def start(self, deal: Order) -> SpecNode[R, S, M]:
        return self._root if self._root and not deal else self._space.start(self._rules, deal)

    def apply(self, state: SpecNode[R, S, M], move: Step) -> SpecNode[R, S, M]:
        with self._space.placed():
            return state.after(move)

    def examine(self, state: SpecNode[R, S, M]) -> None:
        """A built-in game is verified, and a house rule cannot move a card."""

    def stuck(self, state: SpecNode[R, S, M]) -> NoReturn:
        raise Fault("progress", None, f"seat {state.turn} is on turn and has no move", self._space.place)
