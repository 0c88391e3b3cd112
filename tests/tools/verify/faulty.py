"""Tichu engines with one planted fault each. They wrap the spec, and so need no compiling."""

from copy import copy
from dataclasses import replace
from random import Random

from cardproof import Ambiguous, IllegalMove
from cardproof_spec import tichu as spec
from cardproof_spec.cards import put
from cardproof_spec.tichu.cards import DOG, DRAGON, PHOENIX
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.scoring import call_scores, is_double_win
from cardproof_spec.tichu.state import Call, Grand, Pass, Phase, Play, Take


class Sound:
    def __init__(self, start):
        self.now = start

    def state(self):
        return self.now

    def to_act(self):
        return spec.to_act(self.now)

    def legal_moves(self, seat):
        return spec.legal_moves(self.now, seat)

    def push(self, move):
        self.now = self.after(move)

    def after(self, move):
        return spec.apply(self.now, move)

    def copy(self):
        return copy(self)

    def play_out(self, seed):
        rng, moves = Random(seed), []
        while self.to_act() is not None:
            moves.append(rng.choice(self.legal_moves(self.to_act())))
            self.push(moves[-1])
        return moves


class PhoenixPairsTheDragon(Sound):
    def after(self, move):
        if isinstance(move, Play) and DRAGON in move.cards and len(move.cards) > 1:
            move = Play(move.seat, (DRAGON,))
        return super().after(move)


class PicksThePhoenixsRankItself(Sound):
    def after(self, move):
        try:
            return super().after(move)
        except Ambiguous as doubt:
            return super().after(
                spec.read_move(doubt.readings[0], self.now) if PHOENIX in move.cards else move
            )


class PhoenixCoversTheDragon(Sound):
    def after(self, move):
        if (
            isinstance(move, Play)
            and move.cards == (PHOENIX,)
            and self.now.table
            and DRAGON in self.now.table.cards
        ):
            return spec.apply(replace(self.now, table=replace(self.now.table, rank=14)), move)
        return super().after(move)


class MissesWildStairs(Sound):
    def legal_moves(self, seat):
        moves = super().legal_moves(seat)
        return [m for m in moves if not (isinstance(m, Play) and m.kind is Kind.STAIRS and m.phoenix)]


class ListsTriplesTwice(Sound):
    def legal_moves(self, seat):
        moves = super().legal_moves(seat)
        return moves + [m for m in moves if isinstance(m, Play) and m.kind is Kind.TRIPLE and not m.phoenix]


class ListsNoPhoenixAsOne(Sound):
    def legal_moves(self, seat):
        return [m for m in super().legal_moves(seat) if getattr(m, "phoenix", None) != 1]


class CoversWithNoFiveAlike(Sound):
    def legal_moves(self, seat):
        rules = replace(self.now.rules, five_as_full_house=False) if self.now.table else self.now.rules
        return spec.legal_moves(replace(self.now, rules=rules), seat)


class WishNeverForcesThePhoenix(Sound):
    def after(self, move):
        if not isinstance(move, Pass):
            return super().after(move)
        hands = put(
            self.now.hands, move.seat, self.now.hands[move.seat] - {PHOENIX} or self.now.hands[move.seat]
        )
        return replace(spec.apply(replace(self.now, hands=hands), move), hands=self.now.hands)


class DogGoesToTheNextSeat(Sound):
    def after(self, move):
        state = super().after(move)
        if isinstance(move, Play) and move.cards == (DOG,) and state.phase is Phase.PLAY:
            return replace(state, turn=(move.seat + 1) % 4)
        return state


class TakingEndsTheWish(Sound):
    def after(self, move):
        return replace(super().after(move), wish=None) if isinstance(move, Take) else super().after(move)


class DoubleWinForgetsCalls(Sound):
    def after(self, move):
        state = super().after(move)
        if isinstance(move, Play) and is_double_win(state) and any(call_scores(state)):
            return replace(spec.apply(replace(self.now, calls=(Call.NONE,) * 4), move), calls=state.calls)
        return state


class ATieEndsTheGame(Sound):
    def after(self, move):
        state = super().after(move)
        return (
            replace(state, phase=Phase.OVER)
            if state.phase is Phase.SCORED and min(state.scores) >= 1000
            else state
        )


class ChaosForcesNobody(Sound):
    def after(self, move):
        if not isinstance(move, Grand):
            return super().after(move)
        return replace(spec.apply(replace(self.now, rules=spec.Rules()), move), rules=self.now.rules)


class ARefusalMovesTheTurn(Sound):
    def push(self, move):
        try:
            super().push(move)
        except IllegalMove:
            self.now = replace(self.now, turn=(self.now.turn + 1) % 4)
            raise


class CrashesOnLongLists(Sound):
    def legal_moves(self, seat):
        return super().legal_moves(seat) if len(self.now.hands[seat]) < 6 else [][0]


class TiresAfterTenMoves(Sound):
    made = 0

    def push(self, move):
        super().push(move)
        self.made += 1
        if self.made > 10:
            self.now = replace(self.now, scores=(1, 1))


class StopsPlayingOutEarly(Sound):
    def play_out(self, seed):
        return []
