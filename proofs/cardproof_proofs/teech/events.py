"""Predicates on a Teech move, for the model and the spec. Position predicates see the state before it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import z3

from cardproof_proofs.logic import both, choice, either, no, some, value
from cardproof_proofs.round_model import Advance
from cardproof_proofs.solver import Formula
from cardproof_proofs.teech.game import Game, is_seat, pass_turn, play_cards
from cardproof_proofs.teech.inquiry import InModel, OnSpec, first_hand, has, is_a
from cardproof_proofs.teech.model import JOKER, TWO, Hand, Play
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Pass
from cardproof_spec.teech import Rules
from cardproof_spec.teech import state as real
from cardproof_spec.teech.cards import FULL_HAND, without
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.reading import combination_of
from cardproof_spec.teech.state import Move, State, cards_of, seat_of


class MoveInModel(InModel):
    def __init__(self, game: Game, name: str) -> None:
        super().__init__(game)
        self.is_play, self.play = z3.Bool(f"{name} is a play"), Play(name, game.rules)
        played, passed = play_cards(game, game.turn, self.play), pass_turn(game, game.turn)
        self.is_legal = choice(self.is_play, played.is_legal, passed.is_legal)
        self.later = passed.later.replaced_if(self.is_play, played.later)

    def read(self, model: Any) -> Move:
        seat = int(value(model, self.game.turn))
        if not value(model, self.is_play):
            return Pass(seat)
        play = self.play.read(model)
        return real.Play(seat, play.cards, play.kind)

    def by(self, seats: Collection[int]) -> Formula:
        return some(is_seat(self.game.turn, seat) for seat in seats)

    def lays(self, cards: Sequence[Card]) -> Formula:
        return both(self.is_play, has(Hand.of(self.play.cards), cards))

    def lays_a(self, kinds: Collection[Kind], length: int) -> Formula:
        return both(self.is_play, self.play.is_a(kinds, length))

    def passes(self) -> Formula:
        return no(self.is_play)

    def ends_trick(self) -> Formula:
        return either(self.passes(), self.ends_round())

    def ends_round(self) -> Formula:
        return self.later.hand_is_over


@dataclass(frozen=True)
class MoveOnSpec(OnSpec):
    move: Move
    later: State

    def by(self, seats: Collection[int]) -> bool:
        return seat_of(self.move) in seats

    def lays(self, cards: Sequence[Card]) -> bool:
        return not without(cards, cards_of(self.move))

    def lays_a(self, kinds: Collection[Kind], length: int) -> bool:
        move = self.move
        return isinstance(move, real.Play) and is_a(combination_of(move, self.state.rules), kinds, length)

    def passes(self) -> bool:
        return isinstance(self.move, Pass)

    def ends_trick(self) -> bool:
        return self.later.table is None

    def ends_round(self) -> bool:
        return self.later.hand_is_over


def opening(lead: State) -> tuple[list[Card], list[Move]]:
    return [*lead.hands[0], *lead.hands[1], *lead.aside], []


@dataclass(frozen=True)
class Rounds:
    """A round is one hand of the game, which seat 0 leads."""

    rules: Rules
    as_bits = False  # it depends on counting cards, which is far faster with integers

    def first_lead(self) -> tuple[Game, Formula]:
        game = Game.unknown("lead", self.rules, z3.Int)
        return game, both(game.is_deal(), first_hand(game))

    def any_moment(self) -> tuple[Game, Formula]:
        """The invariant is proved by `teech.cards-are-conserved`."""
        game = Game.unknown("now", self.rules, z3.Int)
        return game, game.is_sound()

    def advance(self, state: Game, name: str) -> Advance:
        move = MoveInModel(state, name)
        return Advance(move.is_legal, move, move.later)

    def predicates(self, state: Game) -> InModel:
        return InModel(state)

    def facts(self, state: Game) -> list[Formula]:
        first, second = state.hands
        has_played = [both(state.has_table, no(is_seat(state.turn, seat))) for seat in real.SEATS]
        wilds = ((TWO, 1), (TWO, 2), (TWO, 3), (JOKER, 1), (JOKER, 2))
        return [
            *(hand.counts[rank] >= count for hand in state.hands for rank, count in wilds),
            *(hand.size >= count for hand in state.hands for count in (1, FULL_HAND, FULL_HAND + 1)),
            *(held >= count for held in (first + second).counts.values() for count in (1, 2, 3, 4)),
            (first + state.table.cards.only_if(has_played[0])).size <= second.size,
            either(no(state.turn), state.has_table, state.hand_is_over),
            *has_played,
            state.turn,
            state.has_table,
            state.hand_is_over,
        ]

    def plainest(self, model: Any, lead: Game, facts: Sequence[Formula]) -> Any:
        return model

    def read(self, model: Any, state: Game) -> State:
        return state.read(model)
