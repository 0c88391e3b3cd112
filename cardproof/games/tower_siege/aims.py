"""The cases that `verify` runs for Tower Siege."""

from collections.abc import Sequence
from dataclasses import fields, replace
from enum import StrEnum
from itertools import islice
from random import Random
from typing import Any

from hypothesis import strategies as st

from cardproof.games.parts import Aim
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

_SWITCHES: dict[str, Any] = {
    field.name: st.from_type(type(field.default))
    for field in fields(spec.Rules)
    if isinstance(field.default, bool | StrEnum)
}


@st.composite
def rule_sets(draw: st.DrawFn) -> spec.Rules:
    """A variant or any mix of switches. Most games are small, and soon come to shuffles and stalls."""
    rules = draw(st.sampled_from(list(spec.VARIANTS.values())) | st.builds(spec.Rules, **_SWITCHES))
    players = draw(st.integers(2, 4))
    if draw(st.integers(0, 4)) == 4:
        return replace(rules, players=players)
    hand_size, lines, line_length = (draw(st.integers(1, most)) for most in (4, 4, 2))
    ranks = (players * hand_size + lines * line_length + 3) // 4 + draw(st.integers(0, 3))
    return replace(
        rules, players=players, hand_size=hand_size, lines=lines, line_length=line_length, ranks=ranks
    )


@st.composite
def deals(draw: st.DrawFn) -> State:
    rules = draw(rule_sets())
    cards = spec.deck(rules)
    return spec.start(draw(st.randoms(use_true_random=True)).sample(cards, len(cards)), rules)


@st.composite
def late_positions(draw: st.DrawFn) -> State:
    """Short lines and a few cards to draw, from any ranks. The other cards are out of play."""
    rules = replace(draw(rule_sets()), ranks=13)
    rng = draw(st.randoms(use_true_random=True))
    ranks = rng.choice([RANKS, (ACE, 2, 3, 4, 5), (11, 12, 13, ACE, 2)])
    cards = [card for card in spec.deck(rules) if card.rank in ranks]
    rng.shuffle(cards)
    supply = iter(cards)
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


@st.composite
def set_ups(draw: st.DrawFn) -> State:
    """Hands are dealt and the rest waits to be shuffled, so that the engine lays out the lines itself."""
    dealt = draw(deals())
    rest = frozenset(spec.deck(dealt.rules)).difference(*dealt.hands)
    state = begin_turn(State(dealt.rules, dealt.hands, ((),) * dealt.rules.lines, discards=rest))
    return first(state, Chore(Task.SET_UP))


@st.composite
def shuffled_set_ups(draw: st.DrawFn) -> tuple[State, list[Move]]:
    state, rng = draw(set_ups()), draw(st.randoms(use_true_random=True))
    cards = sorted(state.discards)
    return state, [Reshuffle(tuple(rng.sample(cards, len(cards)))) for _ in range(5)]


OFFERS = [Aim("set-ups", "lay out the same lines", shuffled_set_ups(), 80)]
POSITIONS = [
    Aim("move-lists", "list the same moves for each seat, and refuse near misses", late_positions(), 120)
]
WALKS = [
    Aim("endgames", "stay in step as the cards run out", late_positions(), 30),
    Aim("deals", "stay in step from the deal, under any mix of switches", deals(), 25),
]
STARTS = deals() | late_positions()
NEW_GAMES = deals()
LAWS_SHARE = 10


def appeal(state: State, move: Move) -> float:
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
