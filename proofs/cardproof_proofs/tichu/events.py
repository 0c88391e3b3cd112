"""Predicates on a Tichu move, for the model and the spec. Position predicates see the state before it."""

from collections.abc import Collection, Sequence
from dataclasses import asdict, dataclass
from functools import reduce
from operator import or_
from typing import Any

from cardproof_proofs.logic import both, either, implies, no, some
from cardproof_proofs.round_model import Advance
from cardproof_proofs.solver import Formula, example
from cardproof_proofs.tichu.inquiry import InModel, OnSpec
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.available_plays import grants
from cardproof_proofs.tichu.model.cards import OF_RANK
from cardproof_proofs.tichu.model.round import Round, overlap
from cardproof_proofs.tichu.whole_rounds import Story, any_lead, has_due_calls, same_hands, with_fewest_calls
from cardproof_proofs.typed_cards import includes
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Pass
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu.cards import FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import Move, Phase, Play, State, Take, cards_of, is_on_turn, seat_of


class MoveInModel(InModel):
    def __init__(self, state: Round, move: trick.Move, rules: Rules) -> None:
        super().__init__(state, rules)
        self.move, self.later = move, trick.after(state, move)

    def read(self, model: Any) -> Move:
        return self.move.read(model)

    def by(self, seats: Collection[int]) -> Formula:
        return some(self.move.seat[seat] for seat in seats)

    def lays(self, cards: Sequence[Typed]) -> Formula:
        return includes(self.move.play.cards.has, cards)

    def lays_a(self, kinds: Collection[Kind]) -> Formula:
        return both(self.move.is_play, some(self.move.play.of_kind[kind] for kind in kinds))

    def lays_at_least(self, count: int) -> Formula:
        return self.move.play.cards.size.at_least(count)

    def passes(self) -> Formula:
        return self.move.is_pass

    def is_on_turn(self) -> Formula:
        return both(overlap(self.move.seat, self.state.turn), no(self.state.is_won))

    def wishes(self, ranks: Collection[int]) -> Formula:
        return some(self.move.wish[rank] for rank in ranks)

    def grants_wish(self) -> Formula:
        return grants(self.move.play.cards, self.state.wish)

    def takes_trick(self) -> Formula:
        return either(self.move.is_take, self.ends_round())

    def collects(self, seats: Collection[int], cards: Sequence[Typed]) -> Formula:
        return some(
            includes((self.later.tricks[seat] - self.state.tricks[seat]).has, cards) for seat in seats
        )

    def goes_out(self, places: Collection[int]) -> Formula:
        return some(both(no(some(self.state.out[n])), some(self.later.out[n])) for n in places)

    def ends_trick(self) -> Formula:
        return no(self.later.table.cards.any)

    def ends_round(self) -> Formula:
        return self.later.is_over

    def scores_at_least(self, team: int, points: int) -> Formula:
        return both(self.ends_round(), self.later.score(team) >= points)


@dataclass(frozen=True)
class MoveOnSpec(OnSpec):
    move: Move
    later: State

    def by(self, seats: Collection[int]) -> bool:
        return seat_of(self.move) in seats

    def lays(self, cards: Sequence[Typed]) -> bool:
        return bool(includes(dict.fromkeys(cards_of(self.move), True), cards))

    def lays_a(self, kinds: Collection[Kind]) -> bool:
        state, move = self.state, self.move
        return isinstance(move, Play) and combination_of(move, state.rules, state.table).kind in kinds

    def lays_at_least(self, count: int) -> bool:
        return len(cards_of(self.move)) >= count

    def passes(self) -> bool:
        return isinstance(self.move, Pass)

    def is_on_turn(self) -> bool:
        return self.by([self.state.turn]) and is_on_turn(self.state, self.state.turn)

    def wishes(self, ranks: Collection[int]) -> bool:
        return isinstance(self.move, Play) and self.move.wish in ranks

    def grants_wish(self) -> bool:
        return any(card.rank == self.state.wish for card in cards_of(self.move))

    def takes_trick(self) -> bool:
        return isinstance(self.move, Take) or self.ends_round()

    def collects(self, seats: Collection[int], cards: Sequence[Typed]) -> bool:
        gains = (self.later.tricks[seat] - self.state.tricks[seat] for seat in seats)
        return any(includes(dict.fromkeys(gain, True), cards) for gain in gains)

    def goes_out(self, places: Collection[int]) -> bool:
        return self.later.out != self.state.out and len(self.state.out) in places

    def ends_trick(self) -> bool:
        return self.later.table is None

    def ends_round(self) -> bool:
        return self.later.phase in (Phase.SCORED, Phase.OVER)

    def scores_at_least(self, team: int, points: int) -> bool:
        return self.ends_round() and self.later.scores[team] - self.state.scores[team] >= points


def opening(lead: State) -> tuple[list[Card], list[Move]]:
    return Story(lead, ()).opening()


@dataclass(frozen=True)
class Rounds:
    """Calls change only the score, so all are made before the first lead."""

    rules: Rules
    as_bits = True

    def first_lead(self) -> tuple[Round, Formula]:
        lead = any_lead(self.rules)
        return lead, both(lead.is_first_lead(), has_due_calls(lead))

    def any_moment(self) -> tuple[Round, Formula]:
        """The invariant is proved by `tichu.sound-from-the-deal`."""
        state = Round.unknown("now", asdict(self.rules))
        return state, both(state.is_sound(), state.has_every_card_once())

    def advance(self, state: Round, name: str) -> Advance:
        move = MoveInModel(state, trick.Move.unknown(name), self.rules)
        return Advance(trick.is_legal(state, move.move), move, move.later)

    def predicates(self, state: Round) -> InModel:
        return InModel(state, self.rules)

    def facts(self, state: Round) -> list[Formula]:
        held, wish_stands = reduce(or_, state.hands), some(state.wish.values())
        return [
            *(some(held[card] for card in cards) for cards in (*OF_RANK.values(), [PHOENIX])),
            *state.holds_cards,
            *(hand.size.at_least(FULL_HAND) for hand in state.hands),
            *(flag for place in state.out for flag in (*place, some(place))),
            *state.played_by,
            state.table.cards.any,
            state.table.is_bomb,
            state.is_over,
            wish_stands,
            implies(wish_stands, no(held[MAH_JONG])),
            has_due_calls(state),
        ]

    def plainest(self, model: Any, lead: Round, facts: Sequence[Formula]) -> Any:
        uncalled = example(
            *facts, *same_hands(model, lead), no(some([*lead.tichu, *lead.grand])), as_bits=True
        )
        return with_fewest_calls(model, lead, facts) if uncalled is None else uncalled

    def read(self, model: Any, state: Round) -> State:
        return state.read(model)
