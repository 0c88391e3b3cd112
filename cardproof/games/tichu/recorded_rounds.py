"""Evaluates predicates on many of the engine's random rounds at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence

import numpy as np

from cardproof.games.tichu import conversion
from cardproof.games.tichu.conversion import mask_of
from cardproof.tools.ask.recordings import Column
from cardproof_engine.chance import generator
from cardproof_engine.jit import Words
from cardproof_engine.tichu import cards as bits
from cardproof_engine.tichu import moves, recorder
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.legality import KIND_NAMES
from cardproof_engine.tichu.playout import TRACE_SIZE
from cardproof_engine.tichu.position import unpack
from cardproof_engine.tichu.state import GRAND_CALL, LAYOUT, SCORED_PHASE, TICHU_CALL
from cardproof_proofs.tichu.inquiry import read_table
from cardproof_spec.cards import Card
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import Call, Move, State

_ROW = np.dtype([("state", LAYOUT), ("seat", np.int64), ("move", np.int64), ("wish", np.int64)])
_OF_RANK = {
    rank: mask_of(card for card in DECK if card.rank == rank) for rank in {card.rank for card in DECK}
}
_WISHED = np.array([0, 0, *(_OF_RANK[rank] for rank in range(2, 15))])


def _includes(piles: Words, cards: Sequence[Typed]) -> Column:
    named = mask_of(card for card in cards if isinstance(card, Card))
    found: Column = piles & named == named
    for rank, count in Counter(card.rank if isinstance(card, Card) else card for card in cards).items():
        found &= np.bitwise_count(piles & _OF_RANK[rank]) >= count
    return found


def _among(numbers: Words, wanted: Iterable[int]) -> Column:
    """For small numbers. The -1 of no seat is never wanted."""
    found: Column = sum({2 << number for number in wanted}) >> numbers.astype(np.int64) + 1 & 1 == 1
    return found


def _is_a(plays: Words, kinds: Collection[Kind]) -> Column:
    is_long_bomb = (plays >= moves.BOMB) & (np.bitwise_count(plays & bits.DECK) > 4)
    named = (plays >> moves.KIND_SHIFT) + is_long_bomb - (plays == moves.SINGLE | bits.DOG)
    return (plays >= moves.SINGLE) & _among(named, map(KIND_NAMES.index, kinds))


class RandomPlay:
    def __init__(self, rules: Rules, seed: int, count: int, asked: Collection[str]) -> None:
        self.rules, self.switches, with_calls = rules, conversion.switches_of(rules), "calls" in asked
        self.manner = ", in which seats also call at random" if with_calls else ""
        start, rows, trace = np.zeros(1, LAYOUT), np.empty(count + 1, _ROW), np.empty(TRACE_SIZE, np.int64)
        start["switches"] = self.switches
        memory = generator(seed), buffers.moves, trace, rows[:-1].view(np.int64)
        count = recorder.record_rounds(start.view(np.int64), with_calls, *memory) // recorder.ROW_WORDS
        rows[count] = rows[count - 1]
        self.rows, self.before, self.after = rows[:count], rows["state"][:count], rows["state"][1 : count + 1]
        self.moves: Words = self.rows["move"].copy()
        self.is_move: Column = self.moves != recorder.NO_MOVE

    def state(self, row: int) -> State:
        return conversion.state_of(unpack(self.before[row])._replace(gifts=(0,) * 4))

    def move(self, row: int) -> Move:
        return conversion.move_of(*(int(self.rows[row][field]) for field in ("seat", "move", "wish")))

    def _hand(self, seat: int) -> Words:
        hands: Words = self.before["hands"][:, seat]
        return hands

    def _has(
        self, hands: Words, tables: Words | int, needs: Words | int, kinds: Collection[Kind], length: int = 1
    ) -> Column:
        columns = [np.array(np.broadcast_to(column, len(hands))) for column in (hands, tables, needs)]
        found = np.empty_like(self.moves)
        recorder.find_kinds(columns[0], columns[1], columns[2], length, self.switches, buffers.moves, found)
        has: Column = found & sum({1 << KIND_NAMES.index(kind) for kind in kinds}) != 0
        return has

    def _cards_laid(self) -> Words:
        return np.where(self.moves >= moves.SINGLE, self.moves & bits.DECK, 0)

    def holds(self, seat: int, cards: Sequence[Typed]) -> Column:
        return _includes(self._hand(seat), cards)

    def has_at_least(self, seat: int, count: int) -> Column:
        return np.bitwise_count(self._hand(seat)) >= count

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> Column:
        return self._has(self._hand(seat), 0, bits.DECK, kinds, length)

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> Column:
        return self._has(self._hand(seat), self.before["table"], bits.DECK, kinds, length)

    def can_grant(self, seat: int, kinds: Collection[Kind]) -> Column:
        return self._has(self._hand(seat), self.before["table"], _WISHED[self.before["wish"]], kinds)

    def covers(self, seat: int, play: str) -> Column:
        return self._has(
            self._hand(seat), conversion.table_word(read_table(play, self.rules)), bits.DECK, list(Kind)
        )

    def table_holds(self, cards: Sequence[Typed]) -> Column:
        return _includes(self.before["table"], cards)

    def table_is_a(self, kinds: Collection[Kind], length: int) -> Column:
        tables = self.before["table"]
        is_long: Column = np.bitwise_count(tables & bits.DECK) >= length
        return _is_a(tables, kinds) & is_long

    def played_by(self, seat: int) -> Column:
        return _among(self.before["owner"], [seat])

    def wish_is(self, ranks: Collection[int]) -> Column:
        return _among(self.before["wish"], ranks)

    def must_grant(self) -> Column:
        now = self.before
        hands = np.where(now["turn"] == now["owner"], 0, now["hands"][np.arange(len(now)), now["turn"]])
        return self._has(hands, now["table"], _WISHED[now["wish"]], list(Kind))

    def may_pass(self) -> Column:
        may: Column = (self.before["table"] != 0) & (self.before["turn"] != self.before["owner"])
        return may & ~self.must_grant()

    def calls(self, seat: int, call: Call) -> Column:
        return _among(self.before["calls"][:, seat], [GRAND_CALL if call is Call.GRAND else TICHU_CALL])

    def by(self, seats: Collection[int]) -> Column:
        return _among(self.rows["seat"], seats)

    def lays(self, cards: Sequence[Typed]) -> Column:
        return _includes(self._cards_laid(), cards)

    def lays_a(self, kinds: Collection[Kind]) -> Column:
        return _is_a(self.moves, kinds)

    def lays_at_least(self, count: int) -> Column:
        return np.bitwise_count(self._cards_laid()) >= count

    def passes(self) -> Column:
        return np.asarray(self.moves == moves.PASS)

    def is_on_turn(self) -> Column:
        turn = self.before["turn"]
        return np.asarray((self.rows["seat"] == turn) & (turn != self.before["owner"]))

    def wishes(self, ranks: Collection[int]) -> Column:
        return _among(self.rows["wish"], ranks)

    def grants_wish(self) -> Column:
        return np.asarray(np.not_equal(self._cards_laid() & _WISHED[self.before["wish"]], 0))

    def takes_trick(self) -> Column:
        return (self.moves > moves.PASS) & (self.moves < moves.SINGLE) | self.ends_round()

    def collects(self, seats: Collection[int], cards: Sequence[Typed]) -> Column:
        gains = (self.after["tricks"][:, seat] ^ self.before["tricks"][:, seat] for seat in seats)
        return np.asarray(np.any([_includes(gain, cards) for gain in gains], axis=0))

    def goes_out(self, places: Collection[int]) -> Column:
        return (self.after["out_count"] > self.before["out_count"]) & _among(self.before["out_count"], places)

    def ends_trick(self) -> Column:
        return np.asarray(self.after["table"] == 0)

    def ends_round(self) -> Column:
        return self.after["phase"] >= SCORED_PHASE

    def scores_at_least(self, team: int, points: int) -> Column:
        return self.ends_round() & (self.after["scores"][:, team] >= points)
