"""The work of the study: what is counted in each deal."""

from collections import Counter
from collections.abc import Iterator

from cardproof.games.teech.solver import solver
from cardproof_engine.teech import Match, Position
from cardproof_engine.teech.cards import CARD_BITS, PLAIN_BITS, TWO_RANK, size_of
from cardproof_engine.teech.deals import random_deal
from cardproof_engine.teech.moves import DOUBLE_SEQUENCE, KIND_SHIFT, PASS, RANK_SHIFT, TRIPLE_SEQUENCE


def _deals(seed: int, start: int, stop: int) -> Iterator[tuple[int, int]]:
    return (random_deal(seed, number) for number in range(start, stop))


def count_leads(seed: int, start: int, stop: int) -> Counter[str]:
    """Solves each deal with either player leading, and counts how many of the two win as the leader."""
    counts: Counter[str] = Counter()
    for hands in _deals(seed, start, stop):
        first, second = solver().leaders_win(*hands)
        counts.update({"deals": 1, "first": int(first), f"leaders {first + second}": 1})
    return counts


def count_first_draft(seed: int, start: int, stop: int) -> Counter[str]:
    counts: Counter[str] = Counter()
    for hands in _deals(seed, start, stop):
        neither, leader, both = (
            solver().leaders_win(*hands, allowed) for allowed in ((False, False), (True, False), (True, True))
        )
        plays = Match(Position(*hands, multiples=True)).legal_moves(0)
        multiples = [play for play in plays if play >> KIND_SHIFT >= DOUBLE_SEQUENCE]
        found = {
            "deals": True,
            "holds multiple": bool(multiples),
            "holds triple": any(play >> KIND_SHIFT == TRIPLE_SEQUENCE for play in multiples),
            "holds plain multiple": any(play & CARD_BITS <= PLAIN_BITS for play in multiples),
            "leader wins": both[0],
            "winner changes": both[0] != neither[0],
            "turns loss as leader": leader[0] and not neither[0],
            "turns loss as dealer": neither[1] and not leader[1],
        }
        counts.update(name for name, seen in found.items() if seen)
    return counts


def simple_move(hand: int, moves: list[int]) -> int:
    """Goes out if possible. Else prefers fewest wild cards, lowest card, most cards. Passes if forced."""

    def cost(move: int) -> tuple[int, ...]:
        cards = move & CARD_BITS
        lowest = (cards & -cards).bit_length() - 1 >> 2
        return (
            move == PASS,
            cards != hand,
            size_of(cards >> 4 * TWO_RANK),
            lowest,
            -size_of(cards),
            move >> RANK_SHIFT,
        )

    return min(moves, key=cost)


def count_mistakes(seed: int, start: int, stop: int) -> Counter[str]:
    """Two simple players play each deal. Did the loser ever have a forced win?"""
    counts: Counter[str] = Counter()
    for hands in _deals(seed, start, stop):
        match, seen = Match(Position(*hands)), []
        while (seat := match.to_act()) is not None:
            seen.append(at := match.position())
            match.push(seat, simple_move(at[seat], match.legal_moves(seat)))
        loser = 1 - seen[-1].turn
        turns = [at for at in reversed(seen) if at.turn == loser]  # the late ones are quick to solve
        had_win = any(solver().winning_moves(at[loser], at[1 - loser], at.table) for at in turns)
        counts.update({"deals": 1, "loser had win": int(had_win)})
    return counts
