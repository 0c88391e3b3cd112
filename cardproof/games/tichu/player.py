"""Tichu's `search` player: Monte Carlo search on the engine, over redeals that fit the seat's views."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random
from typing import NamedTuple

import numpy as np

from cardproof.games.tichu.conversion import move_of
from cardproof.games.tichu.tracker import Tracker
from cardproof.search.halving import rounds_of
from cardproof_engine.chance import generator
from cardproof_engine.tichu import moves as words
from cardproof_engine.tichu.bots.heuristic import exchange_of, spare_card, turn_cost
from cardproof_engine.tichu.bots.trials import WAIT, try_options
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.policies import best_card
from cardproof_engine.tichu.state import STATE_WORDS, TICHU_CALL
from cardproof_spec.tichu.state import Exchange, Move, Play, Tichu, team
from cardproof_spec.zones import View

PLAYOUTS = 2000  # for each choice, by default
_MOST_PLAYS = 16  # that are tried, by the heuristic's order
_PRIOR = 10  # points in all, for each unit of the heuristic's cost
# Points a round that an option must gain, for what it gives up and playouts do not show: a later Tichu in
# place of a Grand Tichu, or a later bomb out of turn.
_GRAND_MARGIN, _BOMB_MARGIN = 40, 5
_TICHU_MARGIN = 45  # playouts flatter a caller: in self-play, calls that promise less mostly fail


class _Option(NamedTuple):
    move: int
    wish: int = 0
    call: int = 0
    prior: int = 0
    margin: int = 0


@dataclass(frozen=True)
class SearchPlayers:
    playouts: int
    remarks = (
        "In Tichu, `search` plays for the lead in the round, and tries its moves with a rule-based policy.",
    )

    @property
    def name(self) -> str:
        return f"search:{self.playouts}"

    def __call__(self, seat: int, seed: int) -> "_SearchPlayer":
        return _SearchPlayer(seat, seed, self.playouts)


class _SearchPlayer:
    def __init__(self, seat: int, seed: int, playouts: int) -> None:
        self._seat, self._seed, self._playouts = seat, seed, playouts
        self._tracker, self._steps = Tracker(seat), 0

    def see(self, view: View, turn: int | None) -> None:
        self._tracker.see(view)
        self._view, self._steps = view, self._steps + 1

    def made(self, moves: Sequence[Move], index: int) -> None:
        """The next view shows it."""

    def choose(self, moves: Sequence[Move], may_wait: bool) -> int | None:
        """It picks a play, then any wish, and calls Tichu only at the last moment."""
        if may_wait and not self._may_bomb(moves):
            return None
        if len(moves) == 1 and not may_wait:
            return 0
        rng = Random(f"{self._seed} {self._steps}")
        self._round, self._rng = self._tracker.round(rng.getrandbits(63)), generator(rng.getrandbits(63))
        best = self._best(self._options(moves, may_wait))
        if best.move == WAIT:
            return None
        is_play, call = best.move >= words.SINGLE, Tichu(self._seat)
        with_and_without = [_Option(best.move), _Option(best.move, call=TICHU_CALL, margin=_TICHU_MARGIN)]
        if is_play and call in moves and self._best(with_and_without).call:
            return moves.index(call)
        if is_play and move_of(self._seat, best.move, 2) in moves:
            best = self._best([_Option(best.move, wish) for wish in (0, *range(2, 15))])
        return moves.index(move_of(self._seat, best.move, best.wish))

    def _may_bomb(self, moves: Sequence[Move]) -> bool:
        owner = self._view.facts["played_by"]
        is_ours = isinstance(owner, int) and team(owner) == team(self._seat)
        return not is_ours and isinstance(moves[0], Play)

    def _options(self, moves: Sequence[Move], may_wait: bool) -> list[_Option]:
        if isinstance(moves[0], Exchange):
            return list(map(_Option, _exchanges(self._round.hand(self._seat))))
        legal = [move for move in self._round.legal_moves(self._seat, merged=True) if move != words.TICHU]
        if may_wait:
            return [_Option(WAIT), *(_Option(move, margin=_BOMB_MARGIN) for move in legal)]
        if not all(move >= words.SINGLE or move == words.PASS for move in legal):
            return [_Option(move, margin=_GRAND_MARGIN * (move == words.GRAND)) for move in legal]
        state = state_from(self._round.state[:STATE_WORDS].tobytes())
        costs = sorted((turn_cost(state, self._seat, move), move) for move in legal)
        return [_Option(move, prior=-_PRIOR * cost) for cost, move in costs[:_MOST_PLAYS]]

    def _best(self, options: Sequence[_Option]) -> _Option:
        totals, trial = [each.prior for each in options], np.zeros(STATE_WORDS, dtype=np.int64)
        for alive, start, stop in rounds_of(totals, self._playouts):
            rows = np.array([(options[i].call, options[i].move, options[i].wish, 0) for i in alive], np.int64)
            try_options(self._round.state, self._seat, rows, stop - start, self._rng, trial, buffers.moves)
            for index, total in zip(alive, rows[:, -1].tolist(), strict=True):
                totals[index] += total - options[index].margin * (stop - start)
        return options[max(alive, key=totals.__getitem__)]


def _exchanges(hand: int) -> list[int]:
    """Two of the four cards that are easiest to spare, and for the partner a third or one of the two best."""
    picked = list[int]()
    for pick in (spare_card, spare_card, spare_card, spare_card, best_card, best_card):
        picked.append(pick(hand - sum(picked)))
    pairs = combinations(picked[:4], 2)
    return [exchange_of(one, gift, two) for one, two in pairs for gift in picked if gift not in (one, two)]
