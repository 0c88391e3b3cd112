"""A user's question on a Teech position. Each predicate is implemented in the model and on the spec."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.conditions import Inquiry, evaluate
from cardproof_proofs.logic import UnaryCount, both, every, no, some
from cardproof_proofs.smallest import smallest
from cardproof_proofs.solver import Formula, Trail, example
from cardproof_proofs.teech.game import Game, is_seat
from cardproof_proofs.teech.model import KINDS, Form, Hand, forms
from cardproof_spec import teech as spec
from cardproof_spec.cards import Card
from cardproof_spec.teech.cards import DECK, FULL_HAND, without
from cardproof_spec.teech.combinations import Combination, Kind, playable
from cardproof_spec.teech.notation import read_table
from cardproof_spec.teech.state import State


def has(cards: Hand, due: Sequence[Card]) -> Formula:
    return every(cards.copies[card.rank].at_least(count) for card, count in Counter(due).items())


class InHands:
    """The predicates that depend only on the hands."""

    def __init__(self, hands: Sequence[Hand], rules: spec.Rules) -> None:
        self.hands, self.rules = hands, rules

    def _forms(self, kinds: Collection[Kind], length: int) -> list[Form]:
        return [form for form in forms(self.rules) if form.kind in kinds and form.length >= length]

    def holds(self, seat: int, cards: Sequence[Card]) -> Formula:
        return has(self.hands[seat], cards)

    def has_at_least(self, seat: int, count: int) -> Formula:
        return self.hands[seat].size.at_least(count)

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> Formula:
        return some(map(self.hands[seat].can_make, self._forms(kinds, length)))

    def covers(self, seat: int, play: str) -> Formula:
        table = read_table(play, self.rules)
        alike = (form for form in self._forms([table.kind], 1) if form.length == len(table.cards))
        return some(self.hands[seat].can_make(form) for form in alike if form.rank > table.rank)


class InModel(InHands):
    def __init__(self, game: Game) -> None:
        super().__init__([Hand.of(hand) for hand in game.hands], game.rules)
        self.game = game

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> Formula:
        table = self.game.table

        def follows(form: Form) -> Formula:
            is_alike = both(table.kind == KINDS.index(form.kind), table.cards.size == form.length)
            return z3.Implies(self.game.has_table, both(is_alike, table.rank < form.rank))

        return some(both(self.hands[seat].can_make(f), follows(f)) for f in self._forms(kinds, length))

    def table_holds(self, cards: Sequence[Card]) -> Formula:
        return has(Hand.of(self.game.on_table), cards)

    def table_is_a(self, kinds: Collection[Kind], length: int) -> Formula:
        return both(self.game.has_table, self.game.table.is_a(kinds, length))

    def played_by(self, seat: int) -> Formula:
        return both(self.game.has_table, no(is_seat(self.game.turn, seat)))


def is_a(play: Combination | None, kinds: Collection[Kind], length: int) -> bool:
    return play is not None and play.kind in kinds and len(play.cards) >= length


@dataclass(frozen=True)
class OnSpec:
    state: State

    def _plays(self, seat: int, table: Combination | None) -> list[Combination]:
        return playable(self.state.hands[seat], table, self.state.rules)

    def holds(self, seat: int, cards: Sequence[Card]) -> bool:
        return not without(cards, self.state.hands[seat])

    def has_at_least(self, seat: int, count: int) -> bool:
        return len(self.state.hands[seat]) >= count

    def holds_a(self, seat: int, kinds: Collection[Kind], length: int) -> bool:
        return any(is_a(play, kinds, length) for play in self._plays(seat, None))

    def covers(self, seat: int, play: str) -> bool:
        return bool(self._plays(seat, read_table(play, self.state.rules)))

    def can_play(self, seat: int, kinds: Collection[Kind], length: int) -> bool:
        return any(is_a(play, kinds, length) for play in self._plays(seat, self.state.table))

    def table_holds(self, cards: Sequence[Card]) -> bool:
        return self.state.table is not None and not without(cards, self.state.table.cards)

    def table_is_a(self, kinds: Collection[Kind], length: int) -> bool:
        return is_a(self.state.table, kinds, length)

    def played_by(self, seat: int) -> bool:
        return self.state.table is not None and self.state.turn != seat


def first_hand(game: Game) -> Formula:
    """No predicate depends on the scores or the dealer."""
    return both(game.target == game.rules.points_to_win, game.dealer, *(score == 0 for score in game.scores))


def answer(inquiry: Inquiry) -> Answer:
    trail, game = Trail(), Game.unknown("position", inquiry.rules)
    predicates = InModel(game)
    sizes = [place.size for place in (*predicates.hands, Hand.of(game.on_table))]
    facts = [game.is_sound(), first_hand(game), no(game.turn), no(game.hand_is_over)]
    facts += [
        *(size.at_most(FULL_HAND) for size in sizes),
        evaluate(inquiry.condition, predicates, every, some, no),
    ]
    with trail.step(
        "all positions were searched" + (", for one with the fewest cards" if inquiry.smallest else "")
    ):
        model = (
            smallest(UnaryCount.total(sizes, len(DECK) + 1), *facts) if inquiry.smallest else example(*facts)
        )
    if model is None:
        return Answer("no", "proof", "There is no such position.", tuple(trail.steps))
    found = replace(game.read(model), played=(), aside=())
    with trail.step("the spec reads the position, and agrees", "spec"):
        text = spec.write_state(found)
        if not evaluate(inquiry.condition, OnSpec(spec.read_state(text))):
            raise ProofFault(f"it does not, on\n{text}")
    cards = sum(map(len, found.hands)) + (len(found.table.cards) if found.table else 0)
    sentence = f"It takes {cards} cards." if inquiry.smallest else "Here is such a position."
    return Answer("yes", "witness", sentence, tuple(trail.steps), {"position": text, "moves": []}, found)
