"""One game in progress, behind methods that check every argument before a kernel sees it."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.refusals import Refused
from cardproof_engine.tower_siege import game
from cardproof_engine.tower_siege.chores import A_SHUFFLE, settle
from cardproof_engine.tower_siege.playout import POLICY_NAMES, choose
from cardproof_engine.tower_siege.position import Position, cards_in, mask, pack, unpack

__all__ = ["Match", "Position", "Refused"]


class Match:
    """Moves are the words of `game.py`."""

    __slots__ = ("_game", "_state")

    def __init__(self, position: Position) -> None:
        self._game, self._state = pack(position)
        settle(self._game, self._state)

    def __copy__(self) -> Self:
        twin = object.__new__(type(self))
        twin._game, twin._state = self._game.copy(), self._state.copy()
        return twin

    def position(self) -> Position:
        return unpack(self._game, self._state)

    def to_shuffle(self) -> list[int]:
        return cards_in(self._state["discards"]) if settle(self._game, self._state) == A_SHUFFLE else []

    def to_act(self) -> int | None:
        idle = self.to_shuffle() or game.is_over(self._game, self._state)
        return None if idle else int(self._state["turn"])

    def legal_moves(self, seat: int) -> list[int]:
        if seat != self.to_act():
            return []
        out = np.empty(game.MOST_MOVES, dtype=np.int64)
        moves: list[int] = out[: game.list_moves(self._game, self._state, out)].tolist()
        return moves

    def choose(self, policy: str, seed: int) -> int:
        """The move that a policy would make."""
        if self.to_act() is None:
            raise _refused(game.WRONG_PHASE)
        out = np.empty(game.MOST_MOVES, dtype=np.int64)
        return choose(self._game, self._state, POLICY_NAMES.index(policy), generator(seed), out)

    def push(self, seat: int, sort: int, line: int = 0, cards: Sequence[int] = ()) -> None:
        spends = sort in (game.ATTACK, game.DISCARD)
        if sort & ~game.SORT_BITS or line not in range(self._game["lines"]) or (cards and not spends):
            raise ValueError("this is no move")
        # A card named twice, or no card at all, is like the whole deck: in nobody's hand.
        distinct = len(set(cards).intersection(range(52))) == len(cards)
        move = sort | line << game.LINE_SHIFT | (mask(cards) if distinct else game.CARDS)
        verdict = game.judge(self._game, self._state, move) if seat == self.to_act() else game.WRONG_PHASE
        if verdict != game.LEGAL:
            raise _refused(verdict)
        game.make_move(self._game, self._state, move)

    def reshuffle(self, order: Sequence[int]) -> None:
        if not (cards := self.to_shuffle()):
            raise _refused(game.WRONG_PHASE)
        if sorted(order) != cards:
            raise _refused(game.BAD_PILE)
        shuffled = Match(self.position()._replace(pile=order, discards=()))
        self._game, self._state = shuffled._game, shuffled._state


def _refused(verdict: int) -> Refused:
    return Refused(str(game.RULE_IDS[verdict]))
