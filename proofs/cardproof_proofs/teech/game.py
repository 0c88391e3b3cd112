"""A game state and its moves. Where numbers are bytes, the invariant rules out overflow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import z3

from cardproof_proofs.logic import both, choice, either, implies, no, same, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.teech.model import WHOLE_DECK, Group, Play, Unknown, byte
from cardproof_spec.teech import Rules
from cardproof_spec.teech.state import SEATS, State

MOST_POINTS = 99
EACH_SETTING = (Rules(), Rules(multiple_sequences=True))  # of the switch; the points to win are an unknown

Seat = Formula  # true for seat 1


def is_seat(seat: Seat, known: int) -> Formula:
    return seat if known else no(seat)


@dataclass(frozen=True, eq=False)
class Game:
    rules: Rules
    target: Formula  # it stands in for the rules' points to win
    hands: Sequence[Group]
    scores: Sequence[Formula]
    dealer: Seat
    turn: Seat
    has_table: Formula
    table: Play  # it means nothing without `has_table`
    played: Group
    aside: Group

    @classmethod
    def unknown(cls, name: str, rules: Rules, number: Unknown = byte) -> "Game":
        return cls(
            rules,
            target=number(f"{name} target"),
            hands=[Group.unknown(f"{name} hand {seat}", number) for seat in SEATS],
            scores=[number(f"{name} score {seat}") for seat in SEATS],
            dealer=z3.Bool(f"{name} dealer"),
            turn=z3.Bool(f"{name} turn"),
            has_table=z3.Bool(f"{name} has a table"),
            table=Play(f"{name} table", rules, number=number),
            played=Group.unknown(f"{name} played", number),
            aside=Group.unknown(f"{name} aside", number),
        )

    def read(self, model: Any) -> State:
        return State(
            replace(self.rules, points_to_win=value(model, self.target)),
            hands=tuple(hand.read(model) for hand in self.hands),
            scores=tuple(value(model, score) for score in self.scores),
            dealer=int(value(model, self.dealer)),
            turn=int(value(model, self.turn)),
            table=self.table.read(model) if value(model, self.has_table) else None,
            played=self.played.read(model),
            aside=self.aside.read(model),
        )

    def replaced_if(self, condition: Formula, other: "Game") -> "Game":
        """The result always has the other game's table, so this game must have none."""

        def picked(new: Group, old: Group) -> Group:
            return Group(
                {rank: z3.If(condition, count, old.counts[rank]) for rank, count in new.counts.items()}
            )

        return replace(
            other,
            hands=[picked(new, old) for new, old in zip(other.hands, self.hands, strict=True)],
            scores=[z3.If(condition, new, old) for new, old in zip(other.scores, self.scores, strict=True)],
            dealer=choice(condition, other.dealer, self.dealer),
            turn=choice(condition, other.turn, self.turn),
            has_table=both(condition, other.has_table),
            played=picked(other.played, self.played),
        )

    @property
    def on_table(self) -> Group:
        return self.table.cards.only_if(self.has_table)

    @property
    def hand_is_over(self) -> Formula:
        return either(*(hand.is_empty() for hand in self.hands))

    def _has_scores_below(self, limit: Formula) -> Formula:
        in_range = (both(score >= 0, score < limit) for score in self.scores)
        return both(self.target >= 1, self.target <= MOST_POINTS, *in_range)

    def is_deal(self) -> Formula:
        return both(
            *(hand.is_dealt() for hand in self.hands),
            WHOLE_DECK.splits_into([*self.hands, self.aside]),
            self.played.is_empty(),
            no(either(self.has_table, same(self.turn, self.dealer))),
            self._has_scores_below(self.target),
        )

    def is_sound(self) -> Formula:
        """The invariant."""
        return both(
            WHOLE_DECK.splits_into([*self.hands, self.on_table, self.played, self.aside]),
            implies(self.has_table, both(self.table.is_legal, no(self.hand_is_over))),
            self._has_scores_below(z3.If(self.hand_is_over, self.target + 1, self.target)),
        )


class Outcome(NamedTuple):
    is_legal: Formula
    later: Game  # the next state, if the move is legal


def _may_move(game: Game, seat: Seat) -> Formula:
    return both(same(seat, game.turn), no(game.hand_is_over))


def pass_turn(game: Game, seat: Seat) -> Outcome:
    later = replace(game, turn=no(seat), has_table=z3.BoolVal(False), played=game.played + game.on_table)
    return Outcome(both(_may_move(game, seat), game.has_table), later)


def play_cards(game: Game, seat: Seat, play: Play) -> Outcome:
    """The last card scores a point. Then the player ahead deals, or on equal points the winner."""
    is_legal = both(
        _may_move(game, seat),
        choice(seat, game.hands[1].holds(play.cards), game.hands[0].holds(play.cards)),
        play.is_legal,
        implies(game.has_table, play.covers(game.table)),
    )
    hands = [game.hands[each] - play.cards.only_if(is_seat(seat, each)) for each in SEATS]
    wins = choice(seat, hands[1].is_empty(), hands[0].is_empty())
    scores = [
        z3.If(both(wins, is_seat(seat, each)), score + 1, score) for each, score in enumerate(game.scores)
    ]
    dealer = choice(wins, choice(scores[0] == scores[1], seat, scores[1] > scores[0]), game.dealer)
    later = replace(
        game,
        hands=hands,
        scores=scores,
        dealer=dealer,
        turn=no(choice(wins, dealer, seat)),
        has_table=no(wins),
        table=play,
        played=game.played + game.on_table + play.cards.only_if(wins),
    )
    return Outcome(is_legal, later)
