"""One game in progress, behind methods that check every argument before a kernel sees it."""

from array import array
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.jit import Words, kernel, unchecked
from cardproof_engine.matches import BaseMatch, MoveBuffer
from cardproof_engine.refusals import Refused
from cardproof_engine.tower_siege import game
from cardproof_engine.tower_siege.chores import A_SHUFFLE, settle
from cardproof_engine.tower_siege.playout import POLICY_NAMES, choose
from cardproof_engine.tower_siege.position import Position, cards_in, mask, new_game, new_state, pack, unpack
from cardproof_engine.tower_siege.state import GAME_LAYOUT, GAME_WORDS, NONE, STATE_LAYOUT, game_in, state_in

__all__ = ["Match", "Position", "Refused"]

_buffers = MoveBuffer(game.MOST_MOVES)
_NO_MOVE = -1


@unchecked
@kernel
def _deal(words: Words) -> None:
    game.deal(game_in(words), state_in(words))


@unchecked
@kernel
def _to_act(words: Words) -> int:
    return game.to_act(game_in(words), state_in(words))


@unchecked
@kernel
def _list_moves(words: Words, out: Words) -> int:
    return game.list_moves(game_in(words), state_in(words), out)


@unchecked
@kernel
def _try_move(words: Words, move: int) -> int:
    rules, state = game_in(words), state_in(words)
    spends = move & game.SORT_BITS in (game.ATTACK, game.DISCARD)
    if move >> game.LINE_SHIFT & 7 >= rules.lines or (move & game.CARDS and not spends):
        return _NO_MOVE
    verdict = game.judge(rules, state, move)
    if verdict == game.LEGAL:
        game.make_move(rules, state, move)
    return verdict


@unchecked
@kernel
def _to_shuffle(words: Words) -> int:
    return int(state_in(words).discards) if settle(game_in(words), state_in(words)) == A_SHUFFLE else 0


@unchecked
@kernel
def _reshuffle(words: Words, order: Words) -> None:
    rules, state = game_in(words), state_in(words)
    for place in range(len(order)):
        rules.order[place] = order[place]
    state.pile, state.discards, state.drawn = state.discards, 0, 0
    settle(rules, state)


def word_of(sort: int, line: int = 0, cards: Sequence[int] = ()) -> int:
    if sort & ~game.SORT_BITS or line not in range(8):
        raise ValueError("this is no move")
    # A repeated or invalid card is treated like the whole deck, which no hand holds.
    distinct = len(set(cards).intersection(range(52))) == len(cards)
    return sort | line << game.LINE_SHIFT | (mask(cards) if distinct else game.CARDS)


class Match(BaseMatch):
    """Moves are the words of `game.py`."""

    __slots__ = ()

    def __init__(self, position: Position) -> None:
        rules, state = pack(position)
        settle(rules, state)
        self.words = _words_of(rules, state)

    @classmethod
    def dealt(cls, switches: Mapping[str, int], cards: Sequence[int]) -> Self:
        """A new game, from the cards in the order drawn."""
        rules, match = new_game(switches), object.__new__(cls)
        if sorted(cards) != list(range(4 * switches["ranks"])):
            raise ValueError("a deal is the whole deck")
        rules["order"][: len(cards)] = cards
        match.words = _words_of(rules, new_state())
        _deal(match.words)
        return match

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.position(),)

    def _records(self) -> tuple[Any, Any]:
        return self.words[:GAME_WORDS].view(GAME_LAYOUT)[0], self.words[GAME_WORDS:].view(STATE_LAYOUT)[0]

    def position(self) -> Position:
        return unpack(*self._records())

    def to_shuffle(self) -> list[int]:
        return cards_in(_to_shuffle(self.words))

    def to_act(self) -> int | None:
        seat = _to_act(self.words)
        return None if seat == NONE else seat

    def listed(self, seat: int) -> "array[int]":
        out, plain = _buffers.both_ways
        return plain[: _list_moves(self.words, out) if self._is_on_turn(seat) else 0]

    def choose(self, policy: str, seed: int) -> int:
        """The move that a policy would make."""
        if self.to_act() is None:
            raise _refused(game.WRONG_PHASE)
        return choose(*self._records(), POLICY_NAMES.index(policy), generator(seed), _buffers.moves)

    def push(self, seat: int, move: int, order: Sequence[int] = ()) -> None:
        """The move SHUFFLE has no seat, and brings the `order` of the new pile, from the top."""
        if move == game.SHUFFLE:
            self._reshuffle(order)
        elif verdict := _try_move(self.words, move) if self._is_on_turn(seat) else game.WRONG_PHASE:
            raise ValueError("this is no move of this game") if verdict == _NO_MOVE else _refused(verdict)

    def _is_on_turn(self, seat: int) -> bool:
        return NONE != seat == _to_act(self.words)

    def _reshuffle(self, order: Sequence[int]) -> None:
        if not (cards := self.to_shuffle()):
            raise _refused(game.WRONG_PHASE)
        if sorted(order) != cards:
            raise _refused(game.BAD_PILE)
        _reshuffle(self.words, np.array(order, dtype=np.int64))


def _words_of(rules: Any, state: Any) -> Words:
    return np.frombuffer(bytearray(rules.tobytes() + state.tobytes()), dtype=np.int64)


def _refused(verdict: int) -> Refused:
    return Refused(str(game.RULE_IDS[verdict]))
