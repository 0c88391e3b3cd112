"""A game as plain Python values, and the checks that make one safe for the kernels."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from cardproof_engine.tower_siege.state import (
    END_TURN,
    FACE_GUARD,
    FLAG_NAMES,
    GAME_LAYOUT,
    LAY,
    MOST_CHORES,
    MOST_LINES,
    NEXT_TURN,
    NONE,
    SET_UP,
    SETTINGS,
    STATE_LAYOUT,
    SWITCH_NAMES,
    TURN_GUARD,
)

_LIMITS = {"players": (2, 4), "hand_size": (1, 13), "lines": (1, MOST_LINES), "line_length": (1, 13)}
_LIMITS |= {"ranks": (1, 13), "assault_ends_turn": (0, 1), "rotate_start": (0, 1)}
_LIMITS |= {name: (0, len(settings) - 1) for name, settings in SETTINGS.items()}


class Position(NamedTuple):
    """Cards are numbers. Lines run from foot to head, the pile from the top, and chores from the next."""

    switches: Mapping[str, int]
    hands: Sequence[Sequence[int]]
    lines: Sequence[Sequence[int]]
    pile: Sequence[int]
    discards: Sequence[int]
    chores: Sequence[int]
    flags: Mapping[str, int]


def mask(cards: Sequence[int]) -> int:
    return sum(1 << card for card in cards)


def cards_in(cards: int) -> list[int]:
    found, left = [], int(cards) & (1 << 52) - 1
    while left:
        found.append((left & -left).bit_length() - 1)
        left &= left - 1
    return found


def new_game(switches: Mapping[str, int]) -> Any:
    game = np.zeros(1, dtype=GAME_LAYOUT)[0]
    for name, (low, high) in _LIMITS.items():
        if not low <= switches[name] <= high:
            raise ValueError(f"{name} must be from {low} to {high}")
        game[name] = switches[name]
    if game["players"] * game["hand_size"] + game["lines"] * game["line_length"] > 4 * game["ranks"]:
        raise ValueError("the deck is too small for the hands and lines")
    return game


def new_state() -> Any:
    return np.zeros(1, dtype=STATE_LAYOUT)[0]


def pack(position: Position) -> tuple[Any, Any]:
    game, state = new_game(position.switches), new_state()
    if not _is_safe(position):
        raise ValueError(f"the engine cannot start from {position}")
    game["order"][: len(position.pile)] = position.pile
    state["hands"][: len(position.hands)] = [mask(hand) for hand in position.hands]
    state["pile"], state["discards"] = mask(position.pile), mask(position.discards)
    state["heads"] = NONE
    for index, line in enumerate(position.lines):
        for card in line:
            state["beneath"][card], state["heads"][index] = state["heads"][index], card
        state["lengths"][index] = len(line)
    state["chores"][: len(position.chores)] = position.chores[::-1]
    state["chore_count"] = len(position.chores)
    for name in FLAG_NAMES:
        state[name] = position.flags[name]
    return game, state


def unpack(game: Any, state: Any) -> Position:
    hands, pile, discards, beneath, heads, _, chores, chore_count, drawn, unordered, *flags = state.item()
    *switches, order = game.item()
    named = dict(zip(SWITCH_NAMES, switches, strict=True))
    beneath, lines = beneath.tolist(), []
    for card in heads[: named["lines"]].tolist():
        line: list[int] = []
        while card != NONE:
            line.insert(0, card)
            card = beneath[card]
        lines.append(line)
    return Position(
        named,
        [cards_in(hand) for hand in hands[: named["players"]].tolist()],
        lines,
        cards_in(pile) if unordered else order[drawn : drawn + pile.bit_count()].tolist(),
        cards_in(discards),
        chores[:chore_count].tolist()[::-1],
        dict(zip(FLAG_NAMES, flags, strict=True)),
    )


def _is_safe(position: Position) -> bool:
    switches, flags, chores = position.switches, position.flags, list(position.chores)
    seats, lines = range(switches["players"]), range(switches["lines"])
    guard = [] if flags["guard"] == NONE else [flags["guard"]]
    cards = [
        c
        for part in (*position.hands, *position.lines, position.pile, position.discards, guard)
        for c in part
    ]
    known = {*range(SET_UP, NEXT_TURN + 1, 8), *(task + line for task in (LAY, FACE_GUARD) for line in lines)}
    # Only the last chore may add others, so that the stack cannot overflow.
    facing = [chore for chore in chores if chore & ~7 == FACE_GUARD]
    can_face = chores == [TURN_GUARD, *facing[:1]] and bool(guard or position.pile or position.discards)
    return (
        (len(position.hands), len(position.lines)) == (len(seats), len(lines))
        and len(set(cards).intersection(range(4 * switches["ranks"]))) == len(cards)
        and all(len(hand) <= switches["hand_size"] for hand in position.hands)
        and all(flags[name] in seats for name in ("turn", "starter"))
        and all(flags[name] in (NONE, *seats) for name in ("winner", "revealer"))
        and all(flags[name] in (0, 1) for name in ("attacked", "head_fell"))
        and flags["next_line"] in lines
        and len(chores) < MOST_CHORES
        and known.issuperset(chores)
        and not {END_TURN, NEXT_TURN}.intersection(chores[:-1])
        and (not facing or can_face)
    )
