"""A game as `check`, `search`, `solve` and `study` are handed it, whatever it was loaded from."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import Generic, NamedTuple

from cardproof.base.figures import Figure
from cardproof.base.memory import MemoryLimit
from cardproof.core.game import Game
from cardproof.core.node import Node, Order, Step
from cardproof.core.parts import M, R, S
from cardproof.core.players import PlayerFactory
from cardproof.core.violations import Fault
from cardproof.pages.scenes import Closing, Story
from cardproof.search.equilibrium.extensive_form import Expander, FormNode
from cardproof.search.node_tree import N, NodeTree
from cardproof.search.playouts import played_out
from cardproof.search.runner import MEMORY, Algorithm, Groups, Runner
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput


class NoLongerLegal(Exception):
    """The rules forbid a position or move of a record, as they may once its fault is fixed."""


class Summary(NamedTuple):
    about: Sequence[str]
    sections: Mapping[str, Sequence[Figure]]  # by heading
    code: Mapping[str, str]  # the user's, by file


class Guidance(NamedTuple):
    """What a game offers the solver to find a win sooner. No verdict may rest on it."""

    hint: str | None = None  # the name of the function
    interchangeable: Groups = ()
    place: str = ""  # where those are declared


class Reveal(NamedTuple):
    """A public field with different values in two games that a seat cannot otherwise tell apart."""

    field: str
    seat: int
    games: tuple[Node, Node]
    values: tuple[str, str]
    sentence: str  # about the first game
    is_declared: bool


class Observer:
    """Sees each position of a `check`, and adds to its report."""

    def see(self, node: Node) -> None:
        pass

    def reveals(self) -> Sequence[Reveal]:
        return ()

    def report(self, has_violations: bool) -> tuple[dict[str, object], list[str]]:
        """Fields for --json, and sentences."""
        return {}, []


class StateSpace(ABC, Generic[R, S, M, N]):
    """The positions of a game, as nodes of type `N`. It pickles."""

    game: Game[R, S, M]
    python_states = 200_000  # after which a search in Python gives up, by default

    @property
    def unit(self) -> str:
        """What a search covers: the game, or one round of it."""
        return "game"

    @property
    @abstractmethod
    def has_shuffles(self) -> bool:
        """Whether a search may meet one."""

    @property
    def has_rolls(self) -> bool:
        return False

    @property
    def digest(self) -> str | None:
        """A hash of the user's code, if the game has any."""
        return None

    @property
    def move_limit(self) -> int | None:
        """The number of moves within which every game claims to end, unless a law checks that already."""
        return None

    def check_start(self, rules: R, may_deal_decide: bool = False) -> None:
        """Raises a Fault if no game under these rules gets as far as a move."""

    @abstractmethod
    def write_rules(self, rules: R) -> str: ...

    @abstractmethod
    def read_rules(self, text: str) -> R: ...

    @abstractmethod
    def read_deal(self, text: str, rules: R) -> Order: ...

    @abstractmethod
    def start(self, rules: R, deal: Order) -> N: ...

    @abstractmethod
    def random_start(self, rules: R, rng: Random) -> N:
        """Where a test game begins."""

    @abstractmethod
    def node_of(self, state: S) -> N: ...

    @abstractmethod
    def state_of(self, node: N) -> S:
        """As the game's spec takes it."""

    def read(self, text: str, amend: Callable[[R], R] = lambda rules: rules) -> N:
        return self.node_of(self.game.spec.read_state(text, amend))

    def read_recorded(self, text: str) -> N:
        """The position of a failing game's record. It may raise NoLongerLegal."""
        return self.read(text)

    def write(self, node: N) -> str:
        return self.game.spec.write_state(self.state_of(node))

    @abstractmethod
    def read_step(self, text: str, node: N) -> Step:
        """Raises BadInput or IllegalMove."""

    @abstractmethod
    def examine(self, node: N) -> None:
        """Checks every law, on the position and on the step to it. Raises a Fault."""

    @abstractmethod
    def examine_step(self, node: N) -> None:
        """Checks only the cheap laws of the step to it."""

    def examine_own_laws(self, node: N) -> None:
        """Checks only the laws that the game's author wrote."""

    def rules_of(self, node: N) -> R:
        return self.game.spec.rules_of(self.state_of(node))

    def seats(self, rules: R) -> Sequence[int]:
        return self.game.spec.seats(self.game.spec.start(self.game.deal(rules, 0), rules))

    @abstractmethod
    def goal(self, text: str, parameters: str) -> str | None:
        """Finds the user's function that a search is to ask, and gives its name. None stands for `win`."""

    def guidance(self, rules: R) -> Guidance:
        return Guidance()

    @abstractmethod
    def tree(
        self, rules: R, root: N | None = None, limit: MemoryLimit | None = None, is_replay: bool = False
    ) -> NodeTree[N]:
        """A tree that checks the laws as it goes. A replay repeats fewer calls to test them for chance."""

    def runner(
        self,
        rules: R,
        algorithms: Sequence[Algorithm],
        functions: Sequence[str] = (),
        merges: bool = False,
        memory: int = MEMORY,
    ) -> Runner:
        """`functions` are those that the algorithms will ask for by name.

        If it `merges`, its table takes states for one if they differ only in what cannot matter to the
        rules or to those functions, other than the hint.
        """
        return Runner()

    @contextmanager
    def limited(self, limit: MemoryLimit) -> Iterator[None]:
        """Within this, a call of the user's code stops if it takes all the memory."""
        yield

    def unsteady(self, function: str) -> Fault:
        """The fault of a function that gave another answer when it was asked again."""
        return Fault("determinism", None, f"{function}() gives another answer when it is repeated")

    def prepare(self, state: S) -> None:
        """Lists the state's moves ahead of the spec, if there is a faster way to do that."""

    def play_out(self, state: S, seed: str, most_moves: int) -> tuple[int, ...] | None:
        """The winners after random play, or None if the moves run out."""
        tree = self.tree(self.game.spec.rules_of(state), node := self.node_of(state), is_replay=True)
        return played_out(tree, node, tree.rng(seed), most_moves).winners

    @abstractmethod
    def search_players(self, rules: R, playouts: int | None, compiles: bool) -> PlayerFactory[M]:
        """The `search` policy. Without `playouts`, its budget is the game's default."""

    def expander(self, rules: R, most_states: int) -> Expander[FormNode]:
        """For an equilibrium of a game for two."""
        raise BadInput(f"{self.game.name} is too large to solve for an equilibrium")

    def cards_of(self, move: M) -> Sequence[Card]:
        return self.game.spec.cards_of(move)

    def in_full(self, state: S, move: M) -> M:
        """A legal move with what its text may have left out, such as its kind."""
        return move

    def general_players(self, rules: R, playouts: int | None, compiles: bool) -> PlayerFactory[M]:
        """The `search` policy that every game has, even if this one has a better one of its own."""
        return self.search_players(rules, playouts, compiles)

    def summary(self, rules: R) -> Summary:
        """For the report of a game that has no page in the explorer."""
        return Summary([], {}, {})

    def observer(self) -> Observer:
        return Observer()

    @abstractmethod
    def story(self, title: str, end: N, stop: Closing | None = None) -> Story:
        """The game up to `end`, to step through."""


# The space of a game that was found by name, whose types are not known.
SomeSpace = StateSpace[object, object, object, Node]
