"""Adapts the Teech engine to the spec's values. The engine makes every decision."""

from cardproof.core.engine import MatchAdapter, refusing_by
from cardproof.games.teech.conversion import combination_of, move_of, position_of, ranks_of, state_of
from cardproof_engine.teech import Match
from cardproof_engine.teech.moves import ANY_KIND, KIND_NAMES, PASS
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.teech import Rule, write_move
from cardproof_spec.teech.reading import spell
from cardproof_spec.teech.state import Move, Play, State


def word_in(match: Match, move: Play | Pass) -> int:
    """Raises Refused if its cards make no play for this seat."""
    if not isinstance(move, Play):
        return PASS
    kind = KIND_NAMES.index(move.kind) if move.kind else ANY_KIND
    words = match.readings(move.seat, ranks_of(move.cards), kind)
    if len(words) > 1:
        raise Ambiguous(spell(move), [spell(combination_of(word)) for word in words])
    return words[0]


class Adapter(MatchAdapter[Match]):
    def __init__(self, start: State) -> None:
        self.match = Match(position_of(start))

    def state(self) -> State:
        return state_of(self.match.position())

    def legal_moves(self, seat: int) -> list[Move]:
        return [self._judged(seat, word) for word in self.match.legal_moves(seat)]

    def _judged(self, seat: int, word: int) -> Move:
        """A spec move omits the rank and length in the engine's encoding, so the engine must check those."""
        move = move_of(seat, word)
        if rule := self.match.refusal(seat, word):
            raise IllegalMove(Rule(rule), f"it lists '{write_move(move)}' and refuses it")
        return move

    def push(self, move: Move) -> None:
        with refusing_by(Rule):
            if isinstance(move, Deal):
                self.match.deal(ranks_of(move.cards))
            else:
                self.match.push(move.seat, word_in(self.match, move))

    def play_out(self, seed: int) -> list[Move]:
        return [move_of(*step) for step in self.match.play_out(seed)]
