"""A game for two, written out in full: every line of play, and what each seat knows at each choice."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Generic, NamedTuple, Protocol, TypeVar

from cardproof.base.memory import MemoryLimit, OutOfMemory
from cardproof_spec.errors import BadInput
from cardproof_spec.zones import View

MOST_STATES = 1_000_000  # by default
OVERRUN = 3  # an estimate of the size must exceed the limit by this factor, since it is rough
NO_ACTION = -1  # on the edge of a deal, shuffle or roll
_PROBES, _CHECKED_PROBES = 40, 5
_FIRST_DEALS = 2000
_METERED_EVERY = 10_000  # nodes


class TreeTooLarge(BadInput):
    def __init__(self, reason: str) -> None:
        super().__init__(
            f"the game is too large to solve: {reason}. Make it smaller with --set, or raise --states"
        )
        self.reason = reason


class GameEnd(NamedTuple):
    winners: tuple[int, ...]
    scores: tuple[float, float] | None


class FormNode(Protocol):
    """A position, with the last step to it."""

    chance: float  # of that step, if it is not a move; and of the cards that it turned up
    index: int  # of that step among the moves
    ending: GameEnd | None
    turn: int | None
    moves: tuple[str, ...]
    sights: tuple[int, int]  # a number for what each seat sees, which includes the turn


B = TypeVar("B", bound=FormNode)


class Expander(Protocol[B]):
    """Makes the nodes of one game's tree."""

    states: int  # made so far
    most_states: int

    def children(self, node: B | None) -> Sequence[B]:
        """The deals, for None."""

    def first_deals(self, number: int) -> Sequence[B]:
        """The result of trying that many, or nothing if there are fewer."""

    def line(self, node: B) -> str:
        """A way to the node, for a message."""

    def check(self, end: B, rng: Random) -> None:
        """Replays the game with every check on its rules."""

    def leak(self, one: B, moves: Sequence[str]) -> BadInput:
        """The seat on turn has other `moves` in a game that it cannot tell from this one."""

    def doubt(self) -> str | None:
        """Why the finished tree cannot be trusted, if it cannot."""

    def sight(self, view: View, turn: int | None) -> int | None:
        """The number of a real view, if a node had it."""

    def described(self, sight: int) -> Mapping[str, str]:
        """The fields of a view, as text."""


class SeatHistory(NamedTuple):
    """All that a seat knows: an earlier history, its own action since then, if any, and what it sees now."""

    before: int  # -1 - seat at the deal
    action: int
    sight: int


class InformationSet(NamedTuple):
    seat: int
    history: int
    moves: tuple[str, ...]
    first: int  # the number of its first action. An action is one move at one information set.

    @property
    def actions(self) -> range:
        return range(self.first, self.first + len(self.moves))


@dataclass
class ExtensiveForm:
    """Node 0 is before the deal, and a node comes after its parent."""

    parents: list[int] = field(default_factory=lambda: [0])
    depths: list[int] = field(default_factory=lambda: [0])
    actions: list[int] = field(default_factory=lambda: [NO_ACTION])  # on the edge from the parent
    chances: list[float] = field(default_factory=lambda: [1.0])  # likewise
    leaves: dict[int, GameEnd] = field(default_factory=dict)
    histories: dict[tuple[int, int, int], int] = field(default_factory=dict)  # each `SeatHistory`, numbered
    sets: dict[int, InformationSet] = field(default_factory=dict)  # by history, in the order of the actions
    action_count: int = 0


class EndingCheck(Protocol):
    def __call__(self, endings: Mapping[GameEnd, str]) -> object:
        """Raises BadInput if the game is not zero-sum. Each ending comes with a line that has it."""


class FormBuilder(Generic[B]):
    def __init__(self, expander: Expander[B], check_endings: EndingCheck, memory: MemoryLimit) -> None:
        self._expander, self._check_endings, self._memory = expander, check_endings, memory
        self._probed: dict[B | None, tuple[Sequence[B], int]] = {}  # the children, and the states they took
        self.endings: dict[GameEnd, str] = {}

    def build(self) -> ExtensiveForm:
        # Listing all the deals may be slow, and a part of the tree is often reason enough to refuse.
        if deals := self._expander.first_deals(_FIRST_DEALS):
            self._probed[None] = deals, len(deals)
            self._probe()
        self._probed.clear()
        self._expander.states = 0
        self._probe()
        form = ExtensiveForm()
        waiting: list[tuple[B | None, int, int, int]] = [(None, 0, -1, -2)]
        while waiting:
            waiting += self._expanded(form, *waiting.pop())
        if doubt := self._expander.doubt():
            raise BadInput(f"cannot solve the game: {doubt}")
        return form

    def _probe(self) -> None:
        """Knuth's estimate of the size, from random lines. They also find most other reasons to refuse."""
        expander, rng, sizes = self._expander, Random(0), list[int]()
        for number in range(_PROBES):
            node, width, size = None, 1, 0
            while not (node and node.ending):
                if node not in self._probed:
                    before = expander.states
                    self._probed[node] = expander.children(node), expander.states - before
                children, states = self._probed[node]
                size, width, node = size + width * states, width * len(children), rng.choice(children)
                if sum(sizes) + size > _PROBES * OVERRUN * expander.most_states:
                    limit = f"{expander.most_states:,}"
                    raise TreeTooLarge(
                        f"random lines of play suggest far more than the limit of {limit} states"
                    )
            sizes.append(size)
            if number < _CHECKED_PROBES:
                expander.check(node, rng)
            self._note(node.ending, node)

    def _note(self, ending: GameEnd, end: B) -> None:
        if ending not in self.endings:
            self.endings[ending] = self._expander.line(end)
            if len(self.endings).bit_count() == 1 or len(self.endings) < 20:  # the check reads them all
                self._check_endings(self.endings)

    def _expanded(
        self, form: ExtensiveForm, node: B | None, number: int, known0: int, known1: int
    ) -> list[tuple[B | None, int, int, int]]:
        """Adds the node's children. Returns those that play goes on from, with each seat's history."""
        children = self._probed.pop(node)[0] if node in self._probed else self._expander.children(node)
        turn = node.turn if node else None
        first = self._set_of(form, node, known1 if turn else known0).first if node and turn is not None else 0
        found: list[tuple[B | None, int, int, int]] = []
        histories, depth = form.histories, form.depths[number] + 1
        for own, child in enumerate(children, start=len(form.parents)):
            action = NO_ACTION if turn is None else first + child.index
            form.parents.append(number)
            form.depths.append(depth)
            form.actions.append(action)
            form.chances.append(child.chance)
            if child.ending:
                form.leaves[own] = child.ending
                self._note(child.ending, child)
            else:
                now0 = known0, action if turn == 0 else NO_ACTION, child.sights[0]
                now1 = known1, action if turn == 1 else NO_ACTION, child.sights[1]
                known = histories.setdefault(now0, len(histories)), histories.setdefault(now1, len(histories))
                found.append((child, own, *known))
            if own % _METERED_EVERY == 0 and self._memory.used() > 1:
                raise OutOfMemory
        return found

    def _set_of(self, form: ExtensiveForm, node: B, history: int) -> InformationSet:
        if not (found := form.sets.get(history)):
            found = form.sets[history] = InformationSet(
                node.turn or 0, history, node.moves, form.action_count
            )
            form.action_count += len(node.moves)
        elif found.moves != node.moves:
            raise self._expander.leak(node, found.moves)
        return found
