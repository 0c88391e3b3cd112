"""The kernels as a bot's own Numba code calls them, and the example player."""

import runpy

import numba
import numpy as np
import pytest

from cardproof.kernels import tichu
from cardproof.tichu import Batch, Board, Round, card_names, card_set
from cardproof_engine.jit import kernel
from tests.games.tichu.bots.games import lively_round
from tests.tables import ROOT


def test_the_accessors_read_what_a_board_shows():
    for board in lively_round(1):
        state, played = Round(board).state, [move for move in board.move_stack if move.kind]
        table, owner = tichu.table(state)
        assert (tichu.wish(state), owner) == (board.wish or 0, board.table.seat if board.table else -1)
        if table:
            assert card_names(tichu.cards_of(table)) == board.table.cards
            assert tichu.size_of(tichu.cards_of(table)) == len(board.table.cards)
            assert (tichu.KINDS[tichu.kind_of(table)], tichu.is_bomb(table)) == (
                board.table.kind,
                board.table.is_bomb,
            )
            assert tichu.rank_of(table) == int(board.table.rank)
        seat = len(played) % 4
        assert tichu.played(state, seat) == card_set(
            c for move in played if move.seat == seat for c in move.cards
        )
        assert card_names(tichu.tricks(state, seat)) == board.tricks(seat)
        assert tichu.call(state, seat) == {"tichu": 100, "grand": 200}.get(board.calls[seat], 0)
    assert [card_names(1 << bit)[0] for bit in range(56)] == list(tichu.CARDS)
    assert (tichu.cards_of(tichu.TICHU), tichu.kind_of(tichu.PASS), tichu.rank_of(tichu.TAKE)) == (0, -1, -1)


def test_a_loop_over_a_batchs_rows_compiles():
    @numba.njit
    def cards_held(states):
        return [tichu.size_of(tichu.hand(state, 0)) for state in states]

    assert cards_held(Batch(2).states) == [8, 8]


STATE, OUT, RNG = Round(Board(seed=0)).state, tichu.new_buffer(), tichu.new_generator(0)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("to_act", (STATE[:5],), "a state is"),
        ("to_act", (STATE[::-1],), "a state is"),
        ("copy_state", (STATE[:5], STATE), "a state is"),
        ("hand", (STATE, 4), "a seat is"),
        ("redeal", (STATE, -1, RNG), "a seat is"),
        ("legal_moves", (STATE, 0, False, OUT[:99]), "new_buffer"),
        ("finish", (STATE, RNG[:0], OUT), "new_generator"),
        ("leads", (-1, OUT), "at most 14"),
        ("push", (STATE, 0, tichu.PASS, 0), "illegal"),
    ],
)
def test_kernels_refuse_what_would_run_out_of_bounds(name, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(tichu, name)(*arguments)


def test_a_kernel_that_allocates_does_not_compile():
    def allocates(size: int) -> int:
        return len(np.empty(size))

    with pytest.raises(numba.TypingError, match="empty"):
        kernel(allocates)(1)


@pytest.mark.slow
def test_the_monte_carlo_player_beats_the_greedy_one():
    lead, margin = runpy.run_path(str(ROOT / "examples/monte_carlo.py"))["match"](40)
    assert lead > 2 * margin > 0
