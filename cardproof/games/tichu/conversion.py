"""Conversion between the spec's values and the engine's machine words. The two share only names."""

from collections.abc import Iterable
from functools import lru_cache

from cardproof_engine.tichu import Position
from cardproof_engine.tichu import moves as words
from cardproof_engine.tichu import rules as engine_rules
from cardproof_engine.tichu.cards import CARD_NAMES
from cardproof_engine.tichu.cards import DECK as ALL_BITS
from cardproof_engine.tichu.combinations import phoenix_halves
from cardproof_engine.tichu.legality import KIND_NAMES, named_kind
from cardproof_engine.tichu.state import NOBODY, PHASE_NAMES
from cardproof_spec.cards import Card, Cards
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.combinations import Combination, Kind
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import SEATS, Call, Exchange, Grand, Pass, Phase, Play, State, Take, Tichu

SeatMove = Grand | Tichu | Exchange | Play | Pass | Take

NUMBERS = {card: CARD_NAMES.index(card.name) for card in DECK}
_CARDS = {number: card for card, number in NUMBERS.items()}
_CALLS = (Call.NONE, Call.TICHU, Call.GRAND)


def bits_of(cards: Iterable[Card]) -> list[int]:
    return [1 << NUMBERS[card] for card in cards]


def mask_of(cards: Iterable[Card]) -> int:
    return sum(bits_of(cards))


@lru_cache(maxsize=1024)
def cards_of(mask: int) -> Cards:
    return frozenset([card for number, card in _CARDS.items() if mask >> number & 1])


@lru_cache(maxsize=256)
def switches_of(rules: Rules) -> int:
    return (
        sum(getattr(rules, name) << bit for bit, name in enumerate(engine_rules.SWITCH_NAMES))
        | (rules.double_win ^ engine_rules.USUAL_DOUBLE_WIN) << engine_rules.DOUBLE_WIN_SHIFT
        | (rules.target ^ engine_rules.USUAL_TARGET) << engine_rules.TARGET_SHIFT
    )


@lru_cache(maxsize=256)
def rules_of(switches: int) -> Rules:
    flags = {name: bool(switches >> bit & 1) for bit, name in enumerate(engine_rules.SWITCH_NAMES)}
    return Rules(
        **flags, double_win=engine_rules.double_win_of(switches), target=engine_rules.target_of(switches)
    )


@lru_cache(maxsize=4096)
def combination_of(word: int) -> Combination:
    halves = phoenix_halves(word)
    phoenix = (halves / 2 if halves % 2 else halves // 2) or None
    rank = halves / 2 if halves % 2 else words.rank_of(word)
    return Combination(
        Kind(KIND_NAMES[named_kind(word)]), tuple(sorted(cards_of(word & ALL_BITS))), rank, phoenix
    )


def table_word(table: Combination) -> int:
    kind = words.BOMB if table.is_bomb else KIND_NAMES.index(table.kind) * words.SINGLE
    return kind | int(table.rank) << words.RANK_SHIFT | mask_of(table.cards)


def _gifts_word(cards: Iterable[Card]) -> int:
    return sum(NUMBERS[card] << 8 * index for index, card in enumerate(cards))


def _gifts_of(word: int) -> tuple[Card, ...]:
    return (_CARDS[word & 63], _CARDS[word >> 8 & 63], _CARDS[word >> 16 & 63]) if word else ()


def action_word(move: Grand | Tichu | Exchange | Pass | Take) -> int:
    match move:
        case Pass():
            return words.PASS
        case Take():
            return words.TAKE if move.give_to is None else words.GIVE | move.give_to
        case Grand():
            return words.GRAND if move.called else words.DECLINE
        case Tichu():
            return words.TICHU
        case Exchange():
            return words.EXCHANGE | _gifts_word(move.cards)


@lru_cache(maxsize=1 << 14)
def move_of(seat: int, word: int, wish: int = 0) -> SeatMove:
    if word >= words.SINGLE:
        play = combination_of(word)
        return Play(seat, play.cards, play.kind, play.phoenix, wish or None)
    action = word & words.ACTION_BITS
    if action == words.EXCHANGE:
        return Exchange(seat, _gifts_of(word))
    if action in (words.TAKE, words.GIVE):
        return Take(seat, word & 3 if action == words.GIVE else None)
    if action in (words.GRAND, words.DECLINE):
        return Grand(seat, called=action == words.GRAND)
    return Tichu(seat) if action == words.TICHU else Pass(seat)


def position_of(state: State) -> Position:
    ready = {
        Phase.GRAND: [call is not Call.UNDECIDED for call in state.calls],
        Phase.EXCHANGE: [bool(gifts) for gifts in state.gifts],
    }
    return Position(
        hands=tuple(mask_of(state.hands[seat] | state.undealt[seat]) for seat in SEATS),
        tricks=tuple(map(mask_of, state.tricks)),
        unseen=sum(map(mask_of, state.undealt)),
        table=table_word(state.table) if state.table else 0,
        trick=mask_of(state.beneath.union(state.table.cards if state.table else ())),
        scores=state.scores,
        gifts=tuple(map(_gifts_word, state.gifts)),
        calls=tuple(0 if call is Call.UNDECIDED else _CALLS.index(call) for call in state.calls),
        out=state.out,
        switches=switches_of(state.rules),
        phase=PHASE_NAMES.index(state.phase),
        ready=sum(done << seat for seat, done in enumerate(ready.get(state.phase, []))),
        turn=state.turn,
        owner=NOBODY if state.played_by is None else state.played_by,
        wish=state.wish or 0,
    )


@lru_cache(maxsize=16)
def state_of(position: Position) -> State:
    phase = Phase(PHASE_NAMES[position.phase])
    undecided = ~position.ready if phase is Phase.GRAND else 0
    return State(
        rules=rules_of(position.switches),
        hands=tuple([cards_of(hand & ~position.unseen) for hand in position.hands]),
        phase=phase,
        scores=(position.scores[0], position.scores[1]),
        undealt=tuple([cards_of(hand & position.unseen) for hand in position.hands]),
        calls=tuple([Call.UNDECIDED if undecided >> s & 1 else _CALLS[position.calls[s]] for s in SEATS]),
        gifts=tuple(map(_gifts_of, position.gifts)),
        turn=position.turn,
        table=combination_of(position.table) if position.table else None,
        played_by=None if position.owner == NOBODY else position.owner,
        beneath=cards_of(position.trick & ~position.table),
        wish=position.wish or None,
        tricks=tuple(map(cards_of, position.tricks)),
        out=position.out,
    )
