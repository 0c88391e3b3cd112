"""Conversion between the spec's values and the engine's numbers. The two share only names."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import lru_cache

from cardproof_engine.tower_siege import Position
from cardproof_engine.tower_siege import game as words
from cardproof_engine.tower_siege.position import cards_in
from cardproof_engine.tower_siege.state import CARD_NAMES, FLAG_NAMES, NONE, SETTINGS, TASK_NAMES
from cardproof_spec.cards import Card
from cardproof_spec.switches import with_switches
from cardproof_spec.tower_siege.rules import DECK, Rules
from cardproof_spec.tower_siege.state import (
    Assault,
    Attack,
    Chore,
    Discard,
    EndTurn,
    Move,
    PickLine,
    State,
    Task,
)

_NUMBERS = {card: CARD_NAMES.index(card.name) for card in DECK}
_CARDS = {number: card for card, number in _NUMBERS.items()}


def numbers_of(cards: Iterable[Card]) -> list[int]:
    return [_NUMBERS[card] for card in cards]


def cards_of(numbers: Iterable[int]) -> tuple[Card, ...]:
    return tuple([_CARDS[number] for number in numbers])


@lru_cache(maxsize=64)
def switches_of(rules: Rules) -> dict[str, int]:
    return {
        name: SETTINGS[name].index(v) if name in SETTINGS else int(v) for name, v in asdict(rules).items()
    }


@lru_cache(maxsize=64)
def _rules_of(switches: tuple[tuple[str, int], ...]) -> Rules:
    return with_switches(
        Rules(), [f"{name}={SETTINGS[name][v] if name in SETTINGS else v}" for name, v in switches]
    )


def position_of(state: State) -> Position:
    flags = {name: getattr(state, name) for name in FLAG_NAMES} | {
        "guard": state.guard and _NUMBERS[state.guard]
    }
    return Position(
        switches_of(state.rules),
        hands=[numbers_of(hand) for hand in state.hands],
        lines=[numbers_of(line) for line in state.lines],
        pile=numbers_of(state.pile),
        discards=numbers_of(state.discards),
        chores=[8 * TASK_NAMES.index(task) + (line or 0) for task, line in state.chores],
        flags={name: NONE if value is None else int(value) for name, value in flags.items()},
    )


def _chore_of(number: int) -> Chore:
    task = Task(TASK_NAMES[number // 8])
    return Chore(task, number % 8 if task in (Task.LAY, Task.FACE_GUARD) else None)


def state_of(position: Position) -> State:
    flags = position.flags
    return State(
        _rules_of(tuple(position.switches.items())),
        hands=tuple([frozenset(cards_of(hand)) for hand in position.hands]),
        lines=tuple(map(cards_of, position.lines)),
        pile=cards_of(position.pile),
        discards=frozenset(cards_of(position.discards)),
        guard=_CARDS.get(flags["guard"]),
        turn=flags["turn"],
        chores=tuple(map(_chore_of, position.chores)),
        winner=None if flags["winner"] == NONE else flags["winner"],
        starter=flags["starter"],
        next_line=flags["next_line"],
        revealer=None if flags["revealer"] == NONE else flags["revealer"],
        attacked=bool(flags["attacked"]),
        head_fell=bool(flags["head_fell"]),
    )


@lru_cache(maxsize=1 << 14)
def move_of(seat: int, word: int) -> Move:
    line, cards = word >> words.LINE_SHIFT & 7, cards_of(cards_in(word))
    moves: dict[int, Move] = {
        words.ATTACK: Attack(seat, line, cards),
        words.ASSAULT: Assault(seat, line),
        words.DISCARD: Discard(seat, cards),
        words.PICK: PickLine(seat, line),
        words.END: EndTurn(seat),
    }
    return moves[word & words.SORT_BITS]
