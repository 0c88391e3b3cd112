"""One game in progress, behind methods that check every argument before a kernel sees it."""

from array import array
from collections.abc import Sequence
from typing import Any

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.jit import Words, kernel, unchecked
from cardproof_engine.matches import BaseMatch
from cardproof_engine.refusals import Refused
from cardproof_engine.tichu import game
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.cards import DECK
from cardproof_engine.tichu.legality import ANY_KIND, interpret
from cardproof_engine.tichu.opening import clear_round, deal_card
from cardproof_engine.tichu.playout import TRACE_SIZE, play_out
from cardproof_engine.tichu.position import Position, pack, unpack
from cardproof_engine.tichu.rules import LEGAL, RULE_IDS, WRONG_PHASE
from cardproof_engine.tichu.state import LAYOUT, NOBODY, SCORED_PHASE, state_in

__all__ = ["Match", "Position", "Refused"]


@unchecked
@kernel
def _to_act(words: Words) -> int:
    return game.to_act(state_in(words))


@unchecked
@kernel
def _list_moves(words: Words, seat: int, out: Words) -> int:
    return game.list_moves(state_in(words), seat, out)


@unchecked
@kernel
def _judge(words: Words, seat: int, move: int, wish: int, makes: bool) -> int:
    state = state_in(words)
    return game.try_move(state, seat, move, wish) if makes else game.judge(state, seat, move, wish)


class Match(BaseMatch):
    """Moves are the words of `moves.py`, and sets of cards the masks of `cards.py`."""

    __slots__ = ()

    def __init__(self, position: Position) -> None:
        self.words = _words_of(pack(position))

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.position(),)

    @property
    def _state(self) -> Any:
        return self.words.view(LAYOUT)[0]

    def position(self) -> Position:
        return unpack(self._state)

    def to_act(self) -> int | None:
        seat = _to_act(self.words)
        return None if seat == NOBODY else seat

    def listed(self, seat: int) -> "array[int]":
        out, plain = buffers.both_ways
        return plain[: _list_moves(self.words, _seat(seat), out)]

    def readings(self, seat: int, cards: Sequence[int], kind: int = ANY_KIND, halves: int = 0) -> list[int]:
        """The plays that a seat could mean by these cards, each given by its bit."""
        mask = sum(cards)
        if mask.bit_count() != len(cards):
            mask = DECK  # a repeated card: like the whole deck, no hand holds that
        verdict, first, second = interpret(self._state, _seat(seat), mask, kind, halves)
        _require(verdict)
        return [first, second] if second else [first]

    def refusal(self, seat: int, move: int, wish: int = 0) -> str | None:
        """The id of the rule that a move breaks, if any."""
        return RULE_IDS.get(_judge(self.words, _seat(seat), move, wish, False))

    def push(self, seat: int, move: int, wish: int = 0) -> None:
        if verdict := _judge(self.words, _seat(seat), move, wish, True):
            raise Refused(RULE_IDS[verdict])

    def deal(self, cards: Sequence[int]) -> None:
        """Start the next round from the 56 cards, each given by its bit."""
        _require(LEGAL if self._state["phase"] == SCORED_PHASE else WRONG_PHASE)
        if sorted(cards) != [1 << bit for bit in range(56)]:
            raise ValueError("a deal has each of the 56 cards once")
        state = state_from(self.words.tobytes())  # replaced atomically, in case of Ctrl-C
        clear_round(state)
        for place, card in enumerate(cards):
            deal_card(state, place, card)
        self.words = _words_of(state)

    def play_out(self, seed: int) -> list[list[int]]:
        """Finish the round at random, and return each move as seat, word and wish."""
        trace = np.zeros(TRACE_SIZE, dtype=np.int64)
        steps = play_out(self._state, generator(seed), buffers.moves, trace)
        moves: list[list[int]] = trace.reshape(-1, 3)[:steps].tolist()
        return moves


def _words_of(state: Any) -> Words:
    return np.frombuffer(bytearray(state.tobytes()), dtype=np.int64)


def _seat(seat: int) -> int:
    if seat not in (0, 1, 2, 3):
        raise ValueError(f"a seat is 0, 1, 2 or 3, not {seat!r}")
    return seat


def _require(verdict: int) -> None:
    if verdict != LEGAL:
        raise Refused(RULE_IDS[verdict])
