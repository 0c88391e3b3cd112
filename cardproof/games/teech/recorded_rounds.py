"""Evaluates predicates on many of the engine's random hands at once."""

from collections.abc import Collection, Sequence

import numpy as np

from cardproof.games.teech import conversion
from cardproof.tools.ask.recordings import Column
from cardproof_engine.chance import generator
from cardproof_engine.jit import Words
from cardproof_engine.teech import Position, game, recorder
from cardproof_engine.teech.cards import CARD_BITS, RANKS, SPARE_BITS
from cardproof_engine.teech.moves import KIND_NAMES, KIND_SHIFT, LENGTH_SHIFT, PASS
from cardproof_engine.teech.plays import MOST_MOVES
from cardproof_spec.cards import Card
from cardproof_spec.teech import Rules
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.notation import read_table
from cardproof_spec.teech.state import Move, State


def _includes(groups: Words, cards: Sequence[Card]) -> Column:
    return np.asarray(
        np.equal((groups & CARD_BITS | SPARE_BITS) - conversion.word_of(cards) & SPARE_BITS, SPARE_BITS)
    )


def _is_a(plays: Words, kinds: Collection[Kind], length: int) -> Column:
    is_long = plays >> LENGTH_SHIFT & 63 >= length
    return is_long & np.isin(plays >> KIND_SHIFT, [KIND_NAMES.index(kind) for kind in kinds])


class RandomPlay:
    manner = ""

    def __init__(self, rules: Rules, seed: int, count: int, asked: Collection[str]) -> None:
        self.rules, self.out = rules, np.empty(MOST_MOVES, np.int64)
        start = np.array(Position(0, 0, target=rules.points_to_win, multiples=rules.multiple_sequences))
        rows = np.empty(count * recorder.ROW_WORDS, np.int64)
        self.rows = rows[: recorder.record_hands(start, generator(seed), self.out, rows)].reshape(
            -1, recorder.ROW_WORDS
        )
        self.moves, self.tables = self.rows[:, recorder.MOVE], self.rows[:, game.TABLE]
        self.is_move: Column = self.moves != recorder.NO_MOVE

    def state(self, row: int) -> State:
        return conversion.state_of(Position(*self.rows[row, : recorder.MOVE].tolist()))

    def move(self, row: int) -> Move:
        return conversion.move_of(int(self.rows[row, game.TURN]), int(self.moves[row]))

    def _has(self, seat: int, tables: Words | int, kinds: Collection[Kind], length: int) -> Column:
        hands, found = self.rows[:, game.HANDS + seat].copy(), np.empty_like(self.moves)
        tables = np.array(np.broadcast_to(tables, len(hands)))
        recorder.find_kinds(hands, tables, length, self.rules.multiple_sequences, self.out, found)
        return np.asarray(np.not_equal(found & sum({1 << KIND_NAMES.index(kind) for kind in kinds}), 0))

    def holds(self, seat: int, cards: Sequence[Card]) -> Column:
        return _includes(self.rows[:, game.HANDS + seat], cards)

    def has_at_least(self, seat: int, count: int) -> Column:
        return np.greater_equal(
            sum(self.rows[:, game.HANDS + seat] >> 4 * rank & 15 for rank in range(RANKS)), count
        )

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> Column:
        return self._has(seat, PASS, kinds, length)

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> Column:
        return self._has(seat, self.tables, kinds, length)

    def covers(self, seat: int, play: str) -> Column:
        return self._has(seat, conversion.table_word(read_table(play, self.rules)), list(Kind), 1)

    def table_holds(self, cards: Sequence[Card]) -> Column:
        return _includes(self.tables, cards)

    def table_is_a(self, kinds: Collection[Kind], length: int) -> Column:
        return _is_a(self.tables, kinds, length)

    def played_by(self, seat: int) -> Column:
        return np.not_equal(self.tables, PASS) & ~self.by([seat])

    def by(self, seats: Collection[int]) -> Column:
        return np.isin(self.rows[:, game.TURN], list(seats))

    def lays(self, cards: Sequence[Card]) -> Column:
        return _includes(self.moves, cards)

    def lays_a(self, kinds: Collection[Kind], length: int) -> Column:
        return _is_a(self.moves, kinds, length)

    def passes(self) -> Column:
        return np.asarray(self.moves == PASS)

    def ends_trick(self) -> Column:
        return self.passes() | self.ends_round()

    def ends_round(self) -> Column:
        return ~np.roll(self.is_move, -1)
