"""A round for bots: one array, changed in place, with integers for moves."""

from array import array
from operator import index
from typing import Self

import numpy as np
from numpy.typing import NDArray

from cardproof.games.tichu.adapter import illegal
from cardproof.games.tichu.board import Board
from cardproof.games.tichu.move import Move
from cardproof.tools.board.arguments import checked_seat, seed_or_chance
from cardproof.tools.board.move import BaseMove
from cardproof_engine.chance import generator
from cardproof_engine.jit import unchecked
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.bots.memory import ROW_SIZE, upgraded
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.position import unpack
from cardproof_engine.tichu.rules import RULE_IDS
from cardproof_engine.tichu.state import NOBODY, STATE_WORDS
from cardproof_spec.errors import BadInput

_to_act, _legal_moves, _try_move = (
    unchecked(rows.to_act),
    unchecked(rows.legal_moves),
    unchecked(rows.try_move),
)

_REDEALS = 2**63  # half the generator's period, so that redeals are independent of the play that follows


class Round:
    """A Board's state without its history. A call that fails changes nothing."""

    __slots__ = ("_state",)

    def __init__(self, board: Board) -> None:
        """Start from a board's position, keeping what its moves have revealed."""
        if not isinstance(board, Board):
            raise TypeError(f"expected a Board, not {type(board).__name__}")
        self._state = np.zeros(ROW_SIZE, dtype=np.int64)
        self._state[:STATE_WORDS] = board._history[0][0]
        rows.begin(self._state)
        for move in board.move_stack:
            rows.push(self._state, *move._parts())

    @classmethod
    def _of(cls, state: NDArray[np.int64]) -> Self:
        twin = object.__new__(cls)
        twin._state = state.copy()
        return twin

    def __setstate__(self, pickled: tuple[None, dict[str, NDArray[np.int64]]]) -> None:
        self._state = upgraded(pickled[1]["_state"])

    @property
    def state(self) -> NDArray[np.int64]:
        """The underlying array, for the kernels."""
        return self._state

    @property
    def to_act(self) -> int | None:
        seat = _to_act(self._state)
        return None if seat == NOBODY else seat

    @property
    def scores(self) -> tuple[int, int]:
        return rows.score(self._state, 0), rows.score(self._state, 1)

    def hand(self, seat: int) -> int:
        return rows.hand(self._state, checked_seat(seat))

    def legal_moves(self, seat: int | None = None, merged: bool = False) -> "array[int]":
        """The moves of a seat, by default the one to act. `merged` drops suits that cannot matter."""
        out, plain = buffers.both_ways
        return plain[: _legal_moves(self._state, NOBODY if seat is None else checked_seat(seat), merged, out)]

    def push(self, move: int | str | Move, wish: int = 0, seat: int | None = None) -> None:
        """Make a move, given as an integer, as text or as a Move."""
        if type(move) is not int:
            seat, move, wish = self._parts_of(move, wish, seat)
        seat = NOBODY if seat is None else checked_seat(seat)
        if verdict := _try_move(self._state, seat, move, index(wish)):
            raise illegal(RULE_IDS[verdict])

    def describe(self, move: int | str | Move, wish: int = 0, seat: int | None = None) -> Move:
        """A legal move as an object, which a Board also accepts."""
        seat, move, wish = self._parts_of(move, wish, seat)
        self.copy().push(move, wish, seat)
        return Move(_to_act(self._state) if seat is None else index(seat), move, index(wish))

    def encode(self, move: str | Move, seat: int | None = None) -> int:
        """A legal move as an integer, for a Batch or a kernel. That leaves out its seat and any wish."""
        return self.describe(move, seat=seat)._parts()[1]

    def _parts_of(self, move: int | str | Move, wish: int, seat: int | None) -> tuple[int | None, int, int]:
        """The seat, the integer and the wish. Text or a Move may bring a seat and a wish of its own."""
        if not isinstance(move, str | BaseMove):
            return seat, index(move), wish
        seat = None if seat is None else checked_seat(seat)
        meant = move if isinstance(move, Move) else self.board()._meant(move, seat)
        mover, word, wished = meant._parts()
        if seat not in (None, mover):
            raise BadInput(f"'{meant}' is a move of seat {mover}, but seat={seat}")
        if wish and wished not in (0, wish):
            raise BadInput(f"'{meant}' has its own wish, but wish={wish}")
        return mover, word, wished or wish

    def redeal(self, seat: int, seed: int | None = None) -> None:
        """Redeal the cards that a seat cannot see, consistently with everything that it knows."""
        rows.redeal(self._state, checked_seat(seat), generator(seed_or_chance(seed) + _REDEALS))

    def play_out(self, seed: int | None = None) -> tuple[int, int]:
        """The scores after finishing the round at random. The round stays as it is."""
        twin = self.copy()
        rows.finish(twin._state, generator(seed_or_chance(seed)), buffers.moves)
        return twin.scores

    def board(self) -> Board:
        """A new board in this position."""
        return Board._of(Match(unpack(state_from(self._state[:STATE_WORDS].tobytes()))))

    def copy(self) -> Self:
        return self._of(self._state)

    def __copy__(self) -> Self:
        return self.copy()

    def __repr__(self) -> str:
        return f"Round({self.board()!r})"

    def _repr_html_(self) -> str:
        return self.board()._repr_html_()
