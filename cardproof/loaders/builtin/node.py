"""A position of a built-in game as a node."""

from collections.abc import Hashable, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache
from typing import Generic, Self, cast

from cardproof.core.game import Game
from cardproof.core.node import Move, Node, Order, Shuffle, Step
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.interface import Spec

_WAIT = "wait"  # the choice of a seat that could move out of turn, and does not


def _step_for(spec: Spec[R, S, M], move: M) -> Move:
    seat = spec.seat_of(move) or 0
    text = spec.write_move(move).removeprefix(f"{seat} ")
    return Move(seat, f"{text} by {seat}", text, move)


class _Lists(Generic[R, S, M]):
    """The moves of one state."""

    def __init__(self, spec: Spec[R, S, M], state: S) -> None:
        self._spec, self._state = spec, state
        self.legal = {seat: spec.legal_moves(state, seat) for seat in spec.seats(state)}
        self._of: dict[int, dict[Move, tuple[M, int]]] = {}

    def of(self, seat: int) -> Mapping[Move, tuple[M, int]]:
        """The seat's moves. Each has the listed move that it varies, and the number of its variations."""
        if seat not in self._of:
            forms = {listed: self._spec.variations(self._state, listed) for listed in self.legal[seat]}
            self._of[seat] = {
                _step_for(self._spec, form): (listed, len(own))
                for listed, own in forms.items()
                for form in own
            }
        return self._of[seat]

    @cached_property
    def by_key(self) -> Mapping[str, Move]:
        return {move.key: move for seat in self.legal for move in self.of(seat)}


@lru_cache(maxsize=8)  # not on the nodes, which a search keeps: an exchange in Tichu has 8,736 moves
def _lists(game: Game[R, S, M], state: S) -> _Lists[R, S, M]:
    return _Lists(game.spec, state)


class SpecNode(Node, Generic[R, S, M]):
    """Play stops at the end of a round, which the side that gained most has won.

    It is made from a state or from its text. Text is read on first use, so that a position on which a house
    rule fails can still be reported.
    """

    _waiting = 0  # how many seats have let their chance to move out of turn go by

    def __init__(self, game: Game[R, S, M], state: S | None = None, text: str = "") -> None:
        self.game, self.spec = game, game.spec
        if state is None:
            self.text = text
        else:
            self.state = state

    @cached_property
    def state(self) -> S:
        return self.spec.read_state(self.text)

    @cached_property
    def text(self) -> str:
        return self.spec.write_state(self.state)

    @property
    def key(self) -> Hashable:
        return self.state, self._waiting

    @cached_property
    def is_between_rounds(self) -> bool:
        return self.spec.LONGEST_ROUND is not None and bool(self.spec.to_shuffle(self.state))

    @cached_property
    def winners(self) -> tuple[int, ...] | None:
        if outcome := self.spec.outcome(self.state):
            return outcome.winners
        if not self.is_between_rounds:
            return None
        score = self.game.rulings.score((self.before or self).state, self.state)
        return tuple(score.ahead) if score else ()

    @cached_property
    def to_shuffle(self) -> Order:
        return () if self.winners is not None else tuple(sorted(self.spec.to_shuffle(self.state)))

    @property
    def _lists(self) -> "_Lists[R, S, M]":
        return _lists(self.game, self.state)

    @property
    def legal(self) -> Mapping[int, Sequence[M]]:
        return self._lists.legal

    @property
    def moves(self) -> Mapping[str, Move]:
        return self._lists.by_key

    def step_for(self, move: M) -> Move:
        return _step_for(self.spec, move)

    def move_for(self, step: Step) -> M:
        return self.spec.shuffled(step.cards) if isinstance(step, Shuffle) else cast(M, step.value)

    @cached_property
    def _asked(self) -> Sequence[int]:
        """Clockwise, the seats that have a move out of turn, and then the seat to act."""
        if (actor := self.spec.to_act(self.state)) is None:
            return ()
        others = sorted(self.legal.keys() - {actor}, key=lambda seat: (seat - actor) % len(self.legal))
        return [*(seat for seat in others if self.legal[seat]), actor]

    @property
    def turn(self) -> int | None:
        return self._asked[self._waiting] if self._asked else None

    @property
    def options(self) -> Sequence[Move]:
        if (seat := self.turn) is None:
            return ()
        own = list(self._lists.of(seat))
        return own if seat == self._asked[-1] else [Move(seat, _WAIT, _WAIT), *own]

    def after(self, step: Step, /) -> Self:
        """Waiting changes only who is asked, so it is no part of the history."""
        if isinstance(step, Move) and step.key == _WAIT:
            following = copy(self)
            following._waiting += 1
            return following
        try:
            following = type(self)(self.game, self.spec.apply(self.state, self.move_for(step)))
        except (IllegalMove, Ambiguous) as refusal:
            raise Fault("listing", None, f"'{self.write(step)}' is listed, but refused: {refusal}") from None
        following.before, following.move, following.depth = self, step, self.depth + 1
        return following

    def restart(self, deal: Order = ()) -> Self:
        *_, first = self.line()
        return first.as_start()

    def as_start(self) -> Self:
        return type(self)(self.game, text=self.text)

    def write(self, step: Step) -> str:
        return self.spec.write_move(self.move_for(step))

    def origin(self) -> dict[str, str]:
        return {"position": self.restart().text}

    def describe(self) -> dict[str, str]:
        """Nothing at the start, which `origin` shows."""
        return dict(line.partition(": ")[::2] for line in self.text.splitlines()) if self.depth else {}

    def weight(self, move: Move) -> float:
        listed, forms = self._lists.of(move.seat)[move]
        generators = self.game.generators
        return (generators.weight(self.state, listed) if generators else 1) / forms
