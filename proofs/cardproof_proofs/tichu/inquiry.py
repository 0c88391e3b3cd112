"""A user's question on Tichu. Each predicate is implemented in the model and on the spec."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Inquiry, evaluate
from cardproof_proofs.logic import both, every, no, some
from cardproof_proofs.solver import Formula, Trail
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.available_plays import Options
from cardproof_proofs.tichu.model.combinations import NO_PLAY, Play
from cardproof_proofs.tichu.model.round import Round
from cardproof_proofs.tichu.positions import any_position, cards_in, find_position, none_exists, shown
from cardproof_proofs.typed_cards import includes
from cardproof_spec.spellings import Typed
from cardproof_spec.tichu.combinations import Combination, Kind, playable
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.notation import read_typed, table_of
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import Call, Pass, State
from cardproof_spec.tichu.suits import give_suits
from cardproof_spec.tichu.wish import grants, must_grant


def read_table(text: str, rules: Rules) -> Combination:
    typed = read_typed(text)
    return table_of(give_suits([typed.cards], rules)[0], typed, rules)


class InModel:
    def __init__(self, state: Round, rules: Rules) -> None:
        self.state, self.rules = state, rules
        self._options = cache(lambda seat, table: Options(state.hands[seat], table, state.switches))

    def holds(self, seat: int, cards: Sequence[Typed]) -> Formula:
        return includes(self.state.hands[seat].has, cards)

    def has_at_least(self, seat: int, count: int) -> Formula:
        return self.state.hands[seat].size.at_least(count)

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> Formula:
        return self._options(seat, NO_PLAY).can_play(kinds, length)

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> Formula:
        return self._options(seat, self.state.table).can_play(kinds, length)

    def can_grant(self, seat: int, kinds: Collection[Kind]) -> Formula:
        return self._options(seat, self.state.table).can_grant(self.state.wish, kinds)

    def covers(self, seat: int, play: str) -> Formula:
        return self._options(seat, Play.known(read_table(play, self.rules))).can_play()

    def table_holds(self, cards: Sequence[Typed]) -> Formula:
        return includes(self.state.table.cards.has, cards)

    def table_is_a(self, kinds: Collection[Kind], length: int) -> Formula:
        table = self.state.table
        return both(table.cards.size.at_least(length), some(table.of_kind[kind] for kind in kinds))

    def played_by(self, seat: int) -> Formula:
        return self.state.played_by[seat]

    def wish_is(self, ranks: Collection[int]) -> Formula:
        return some(self.state.wish[rank] for rank in ranks)

    def must_grant(self) -> Formula:
        return self.state.must_grant

    def may_pass(self) -> Formula:
        return trick.is_legal(self.state, trick.Move(self.state.turn))

    def calls(self, seat: int, call: Call) -> Formula:
        return (self.state.grand if call is Call.GRAND else self.state.tichu)[seat]


@dataclass(frozen=True)
class OnSpec:
    state: State

    def _plays(self, seat: int, table: Combination | None, kinds: Collection[Kind]) -> list[Combination]:
        return [
            play for play in playable(self.state.hands[seat], table, self.state.rules) if play.kind in kinds
        ]

    def holds(self, seat: int, cards: Sequence[Typed]) -> bool:
        return bool(includes(dict.fromkeys(self.state.hands[seat], True), cards))

    def has_at_least(self, seat: int, count: int) -> bool:
        return len(self.state.hands[seat]) >= count

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> bool:
        return any(play.length >= length for play in self._plays(seat, None, kinds))

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> bool:
        return any(play.length >= length for play in self._plays(seat, self.state.table, kinds))

    def can_grant(self, seat: int, kinds: Collection[Kind]) -> bool:
        return any(grants(play, self.state.wish) for play in self._plays(seat, self.state.table, kinds))

    def covers(self, seat: int, play: str) -> bool:
        return bool(self._plays(seat, read_table(play, self.state.rules), list(Kind)))

    def table_holds(self, cards: Sequence[Typed]) -> bool:
        return bool(includes(dict.fromkeys(self.state.table.cards if self.state.table else (), True), cards))

    def table_is_a(self, kinds: Collection[Kind], length: int) -> bool:
        table = self.state.table
        return table is not None and table.kind in kinds and table.length >= length

    def played_by(self, seat: int) -> bool:
        return self.state.played_by == seat

    def wish_is(self, ranks: Collection[int]) -> bool:
        return self.state.wish in ranks

    def must_grant(self) -> bool:
        return must_grant(self.state, self.state.turn)

    def may_pass(self) -> bool:
        return is_legal(self.state, Pass(self.state.turn))

    def calls(self, seat: int, call: Call) -> bool:
        return self.state.calls[seat] is call


def answer(inquiry: Inquiry) -> Answer:
    trail, state = Trail(), any_position(inquiry.rules)
    condition = evaluate(inquiry.condition, InModel(state, inquiry.rules), every, some, no)
    if (model := find_position(state, condition, trail, inquiry.smallest)) is None:
        return none_exists(trail)
    found = state.read(model)
    sentence = f"It takes {cards_in(found)} cards." if inquiry.smallest else "Here is such a position."
    return shown(found, lambda real: evaluate(inquiry.condition, OnSpec(real)), sentence, trail)
