"""The cases that `verify` runs for Tower Siege."""

from collections.abc import Sequence
from dataclasses import replace
from enum import StrEnum
from itertools import islice
from random import Random

from cardproof.base.values import changed, fields_of
from cardproof.core.parts import Scenario
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import ACE, RANKS
from cardproof_spec.tower_siege.chores import begin_turn, first
from cardproof_spec.tower_siege.rules import Guard
from cardproof_spec.tower_siege.state import (
    Assault,
    Attack,
    Chore,
    Discard,
    EndTurn,
    Move,
    PickLine,
    Reshuffle,
    State,
    Task,
)

_SETTINGS: dict[str, Sequence[object]] = {
    name: list(type(default)) if isinstance(default, StrEnum) else (False, True)
    for name, default in fields_of(spec.Rules()).items()
    if isinstance(default, bool | StrEnum)
}


def any_rules(rng: Random) -> spec.Rules:
    """A variant or any mix of switches. Most games are small, and soon reach shuffles and stalls."""
    if rng.random() < 0.5:
        rules = changed(spec.Rules(), **{name: rng.choice(values) for name, values in _SETTINGS.items()})
    else:
        rules = rng.choice(list(spec.VARIANTS.values()))
    players = rng.randint(2, 4)
    if rng.randint(0, 4) == 4:
        return replace(rules, players=players)
    hand_size, lines, line_length = (rng.randint(1, most) for most in (4, 4, 2))
    ranks = (players * hand_size + lines * line_length + 3) // 4 + rng.randint(0, 3)
    return replace(
        rules, players=players, hand_size=hand_size, lines=lines, line_length=line_length, ranks=ranks
    )


def new_game(rng: Random) -> State:
    rules = any_rules(rng)
    cards = spec.deck(rules)
    return spec.start(rng.sample(cards, len(cards)), rules)


def late_position(rng: Random) -> State:
    """Short lines and a few cards to draw, from any ranks. The other cards are out of play."""
    rules = replace(any_rules(rng), ranks=13)
    ranks = rng.choice([RANKS, (ACE, 2, 3, 4, 5), (11, 12, 13, ACE, 2)])
    cards = [card for card in spec.deck(rules) if card.rank in ranks]
    supply = (cards.pop(rng.randrange(left)) for left in range(len(cards), 0, -1))
    lines = tuple(tuple(islice(supply, rng.choice([0, 1, 1, 2]))) for _ in range(rules.lines))
    guard = next(supply, None) if rng.random() < 0.4 else None
    pile, discards = (tuple(islice(supply, rng.choice([0, 0, 1, 3]))) for _ in range(2))
    hands = tuple(
        frozenset(islice(supply, rules.hand_size - rng.choice([0, 0, 1]))) for _ in range(rules.players)
    )
    revealer = rng.randrange(rules.players) if guard and rules.guard is Guard.UNTIL_REVEALER else None
    return State(
        rules, hands, lines, pile, frozenset(discards), guard, rng.randrange(rules.players), revealer=revealer
    )


def set_up(rng: Random) -> State:
    """Hands are dealt and the rest waits to be shuffled, so that the engine lays out the lines itself."""
    dealt = new_game(rng)
    rest = frozenset(spec.deck(dealt.rules)).difference(*dealt.hands)
    state = begin_turn(State(dealt.rules, dealt.hands, ((),) * dealt.rules.lines, discards=rest))
    return first(state, Chore(Task.SET_UP))


def any_start(rng: Random) -> State:
    return rng.choice([new_game, late_position])(rng)


CLIMBING = None
POSITIONS = [
    Scenario("set-ups", "lay out the same lines", set_up, 80),
    Scenario("move-lists", "list the same moves for each seat, and refuse near misses", late_position, 120),
]
PLAYOUTS = [
    Scenario("endgames", "stay in step as the cards run out", late_position, 30, 60),
    Scenario("deals", "stay in step from the deal, under any mix of switches", new_game, 25, 60),
]
LAWS_SHARE = 10


def weight(state: State, move: Move) -> float:
    return 0.1 if isinstance(move, Discard) else 1 if isinstance(move, EndTurn) else 2


def near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    seat = rng.choice([state.turn, state.turn, *spec.seats(state)])
    line = rng.randrange(state.rules.lines)
    pool = sorted(state.hands[seat]) * 10 + list(spec.deck(state.rules))
    discards = tuple(sorted(state.discards))
    return [
        Attack(seat, line, tuple(sorted(rng.choices(pool, k=rng.choice([1, 2, 2, 3]))))),
        Discard(seat, tuple(sorted(rng.choices(pool, k=rng.choice([1, 2, 3]))))),
        Assault(seat, line),
        PickLine(seat, line),
        EndTurn(seat),
        Reshuffle(discards[rng.randrange(2) :]),
    ]
