"""Adapts the Tichu engine to the spec's values. The engine makes every decision."""

from cardproof.core.engine import MatchAdapter, refusing_by
from cardproof.games.tichu.conversion import (
    SeatMove,
    action_word,
    bits_of,
    combination_of,
    move_of,
    position_of,
    state_of,
)
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.legality import ANY_KIND, KIND_NAMES
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.tichu import Rule, write_move
from cardproof_spec.tichu.reading import spell
from cardproof_spec.tichu.state import Deal, Move, Play, State


def illegal(rule_id: str) -> IllegalMove:
    return IllegalMove(Rule(rule_id), Rule(rule_id).text)


def word_of(match: Match, move: SeatMove) -> tuple[int, int]:
    """The move's encoding and its wish. Raises Refused if its cards make no play for this seat."""
    if not isinstance(move, Play):
        return action_word(move), 0
    kind = KIND_NAMES.index(move.kind) if move.kind else ANY_KIND
    first, *others = match.readings(move.seat, bits_of(move.cards), kind, int(2 * (move.phoenix or 0)))
    if others:
        raise Ambiguous(spell(move), [spell(combination_of(word)) for word in (first, *others)])
    return first, move.wish or 0


class Adapter(MatchAdapter[Match]):
    def __init__(self, start: State) -> None:
        self.match = Match(position_of(start))

    def state(self) -> State:
        return state_of(self.match.position())

    def legal_moves(self, seat: int) -> list[Move]:
        listed = self.match.legal_moves(seat)
        # A spec move omits the encoded rank, so a wrong rank would go unnoticed unless the engine judges it.
        for word in listed:
            if rule := self.match.refusal(seat, word):
                raise IllegalMove(Rule(rule), f"it lists '{write_move(move_of(seat, word))}' and refuses it")
        return [move_of(seat, word) for word in listed]

    def push(self, move: Move) -> None:
        with refusing_by(Rule):
            if isinstance(move, Deal):
                self.match.deal(bits_of(move.cards))
            else:
                self.match.push(move.seat, *word_of(self.match, move))

    def play_out(self, seed: int) -> list[Move]:
        return [move_of(*step) for step in self.match.play_out(seed)]
