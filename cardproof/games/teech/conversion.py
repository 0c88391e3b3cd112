"""Conversion between the spec's values and the engine's machine words."""

from collections.abc import Iterable

from cardproof_engine.teech import Position
from cardproof_engine.teech.match import group_of
from cardproof_engine.teech.moves import KIND_NAMES, KIND_SHIFT, LENGTH_SHIFT, PASS, RANK_SHIFT
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Pass
from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import LADDER, Pile
from cardproof_spec.teech.combinations import Combination, Kind
from cardproof_spec.teech.state import Play, State

_LOWEST = LADDER[0].rank


def ranks_of(cards: Iterable[Card]) -> list[int]:
    return [card.rank - _LOWEST for card in cards]


def word_of(cards: Iterable[Card]) -> int:
    return group_of(ranks_of(cards))


def cards_of(word: int) -> Pile:
    return tuple([card for rank, card in enumerate(LADDER) for _ in range(word >> 4 * rank & 15)])


def table_word(play: Combination | None) -> int:
    if not play:
        return PASS
    shape = KIND_NAMES.index(play.kind) << KIND_SHIFT | len(play.cards) << LENGTH_SHIFT
    return shape | play.rank - _LOWEST << RANK_SHIFT | word_of(play.cards)


def combination_of(word: int) -> Combination:
    kind = Kind(KIND_NAMES[word >> KIND_SHIFT])
    return Combination(kind, cards_of(word), (word >> RANK_SHIFT & 15) + _LOWEST)


def move_of(seat: int, word: int) -> Play | Pass:
    if word == PASS:
        return Pass(seat)
    play = combination_of(word)
    return Play(seat, play.cards, play.kind)


def position_of(state: State) -> Position:
    return Position(
        hand_0=word_of(state.hands[0]),
        hand_1=word_of(state.hands[1]),
        score_0=state.scores[0],
        score_1=state.scores[1],
        dealer=state.dealer,
        turn=state.turn,
        table=table_word(state.table),
        played=word_of(state.played),
        aside=word_of(state.aside),
        target=state.rules.points_to_win,
        multiples=state.rules.multiple_sequences,
    )


def state_of(at: Position) -> State:
    return State(
        Rules(at.target, bool(at.multiples)),
        hands=(cards_of(at.hand_0), cards_of(at.hand_1)),
        scores=(at.score_0, at.score_1),
        dealer=at.dealer,
        turn=at.turn,
        table=combination_of(at.table) if at.table else None,
        played=cards_of(at.played),
        aside=cards_of(at.aside),
    )
