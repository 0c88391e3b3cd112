"""Many rounds in one array, stepped together in compiled code with the GIL released."""

from operator import index
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cardproof.games.tichu.board import Board
from cardproof.games.tichu.round import Round
from cardproof.tools.board.arguments import seed_or_chance
from cardproof_engine.chance import generator
from cardproof_engine.tichu.bots import batches, rows
from cardproof_engine.tichu.bots.memory import ROW_SIZE, upgraded
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.rules import RULE_IDS
from cardproof_engine.tichu.state import NOBODY
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.tichu import Rule

Integers = NDArray[np.int64]

_SLICE = 50_000  # rounds played out per kernel call, so that Ctrl-C stays responsive


class Batch:
    """Argument and result arrays have one item per round. Give each thread its own batch."""

    __slots__ = ("_listed", "_rng", "_states")

    def __init__(
        self, count: int, *, seed: int | None = None, variant: str = "standard", **switches: int
    ) -> None:
        """Creates a batch of rounds, each with its own deal."""
        finished = Round(Board(None, seed=0, variant=variant, **switches))
        rows.finish(finished.state, generator(0), buffers.moves)
        self._fill(finished, count, seed)
        self.restart_finished()

    @classmethod
    def repeat(cls, start: Round, count: int, *, seed: int | None = None) -> Self:
        """A batch of copies of one round."""
        if not isinstance(start, Round):
            raise TypeError(f"expected a Round, not {type(start).__name__}")
        batch = object.__new__(cls)
        batch._fill(start, count, seed)
        return batch

    def _fill(self, start: Round, count: int, seed: int | None) -> None:
        if index(count) < 0:
            raise BadInput(f"a batch cannot have {count} rounds")
        self._states = np.tile(start.state, (count, 1))
        self._rng = generator(seed_or_chance(seed))
        self._listed = np.empty(16 * count, dtype=np.int64)

    def __setstate__(self, pickled: tuple[None, dict[str, Integers]]) -> None:
        slots = pickled[1]
        self._states, self._rng, self._listed = upgraded(slots["_states"]), slots["_rng"], slots["_listed"]

    def __len__(self) -> int:
        return len(self._states)

    def __getitem__(self, number: int) -> Round:
        """A copy of one round."""
        return Round._of(self._states[index(number)])

    @property
    def states(self) -> Integers:
        """The underlying array, for the kernels: one row per round."""
        return self._states

    @property
    def to_act(self) -> Integers:
        """A seat, or -1 where the round is over."""
        return self._summary()[:, batches.TO_ACT]

    @property
    def hands(self) -> Integers:
        return self._summary()[:, batches.HANDS :]

    @property
    def tables(self) -> Integers:
        """The play to cover, or 0."""
        return self._summary()[:, batches.TABLE]

    @property
    def scores(self) -> Integers:
        return self._summary()[:, batches.SCORES : batches.HANDS]

    def legal_moves(self, seats: ArrayLike = NOBODY, *, merged: bool = False) -> tuple[Integers, Integers]:
        """All the moves and their starts: those of round i are moves[starts[i] : starts[i + 1]]."""
        asked, starts, done = self._seats(seats), np.zeros(len(self) + 1, dtype=np.int64), 0
        while True:
            done = batches.list_all(
                self._states, done, asked, bool(merged), buffers.moves, self._listed, starts
            )
            if done == len(self):
                return self._listed[: starts[-1]].copy(), starts
            self._listed = np.resize(self._listed, 2 * len(self._listed))

    def random_moves(self) -> Integers:
        """A move for each seat to act, as in random play."""
        moves = np.empty(len(self), dtype=np.int64)
        batches.draw_moves(self._states, self._rng, buffers.moves, moves)
        return moves

    def step(self, moves: ArrayLike, wishes: ArrayLike = 0, seats: ArrayLike = NOBODY) -> None:
        """Make a move in each round that is not over. If one is illegal, none is made."""
        columns = self._seats(seats), self._column(moves, "moves"), self._column(wishes, "wishes")
        verdict, number = batches.step_all(self._states, *columns)
        if verdict:
            rule = Rule(RULE_IDS[verdict])
            raise IllegalMove(rule, f"round {number} of the batch: {rule.text}")

    def restart_finished(self) -> None:
        """Deal again in each finished round, starting from scores of 0."""
        batches.deal_finished(self._states, self._rng, buffers.moves)

    def redeal(self, seats: ArrayLike = NOBODY) -> None:
        batches.redeal_all(self._states, self._seats(seats), self._rng)

    def play_out(self) -> Integers:
        """The scores after finishing each round at random. The batch's rounds stay as they are."""
        scores, spare = np.empty((len(self), 2), dtype=np.int64), np.empty(ROW_SIZE, dtype=np.int64)
        for start in range(0, len(self), _SLICE):
            part = slice(start, start + _SLICE)
            batches.play_out_all(self._states[part], spare, self._rng, buffers.moves, scores[part])
        return scores

    def _summary(self) -> Integers:
        summary = np.empty((len(self), batches.SUMMARY_SIZE), dtype=np.int64)
        batches.summarise(self._states, summary)
        return summary

    def _column(self, values: ArrayLike, name: str) -> Integers:
        given = np.asarray(values)
        if given.shape not in ((), (len(self),)) or (given.size and given.dtype.kind not in "iu"):
            raise BadInput(
                f"{name} must be one integer or {len(self)} of them, not {given.dtype} of shape {given.shape}"
            )
        return np.array(given, dtype=np.int64, ndmin=1)

    def _seats(self, seats: ArrayLike) -> Integers:
        column = self._column(seats, "seats")
        if (wrong := (column < NOBODY) | (column > 3)).any():
            raise BadInput(f"a seat is 0, 1, 2 or 3, or -1 for the one to act, not {column[wrong][0]}")
        return column
