"""Finds every winning move. Sweeps of a few parts settle many, and one full sweep settles the rest."""

import numpy as np

from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import CARD_BITS, contains
from cardproof_engine.teech.combinations import covers
from cardproof_engine.teech.moves import PASS
from cardproof_engine.teech.solver.duel import Player
from cardproof_engine.teech.solver.move_ordering import LEAD
from cardproof_engine.teech.solver.shortcuts import CHEAPER_SIDE, NEEDED_PARTS
from cardproof_engine.teech.solver.table import Workspace, decide

# By the mover's advantage in burden. With more, too many moves win narrowly for partial sweeps to pay off.
_UNDERDOG, _CLOSE = 70, 670


@kernel
def list_within(rows: Words, parts: Words, rests: Words) -> int:
    """The rows of the parts that lie within any of these rests, and their number."""
    count = 0
    for row in range(len(parts)):
        for rest in rests:
            if contains(rest, parts[row]):
                rows[count] = row
                count += 1
                break
    return count


def winning_moves(
    mover: Player, other: Player, table: int, workspace: Workspace, tries: tuple[int, ...]
) -> list[int]:
    moves, parts = np.append(mover.rows.moves, PASS), mover.rows.parts
    is_open = np.array([covers(move, table) if table and move else move != table for move in moves.tolist()])
    wins, off = np.zeros_like(is_open), mover.rows.off

    def rows_needed() -> Words:
        if off & NEEDED_PARTS:
            return np.arange(len(parts))
        rows = np.empty_like(parts)
        return rows[: list_within(rows, parts, parts[-1] - (moves[is_open] & CARD_BITS))]

    edge = other.ordering.burden - mover.ordering.burden + LEAD
    turns = [(other, count) for count in tries if edge < _UNDERDOG]
    if _UNDERDOG <= edge < _CLOSE:
        turns = [(player, 2 * count // 3) for count in tries[-1:] for player in (other, mover)]
    for player, count in turns:
        if count < min(len(player.rows.parts), len(rows_needed())) // 2:
            verdicts = decide(player.rows, player.columns, workspace, player.ordering.best(count))
            if player is mover:
                wins |= is_open & verdicts.wins()
            is_open &= ~(wins if player is mover else verdicts.refutes())

    if is_open.any():
        needed = rows_needed()
        if (
            off & CHEAPER_SIDE
            or len(needed) * mover.columns.cost <= len(other.rows.parts) * other.columns.cost
        ):
            wins |= is_open & decide(mover.rows, mover.columns, workspace, needed).wins()
        else:
            wins |= is_open & ~decide(other.rows, other.columns, workspace).refutes()
    found: list[int] = moves[wins].tolist()
    return found
