"""A state as plain Python values, and the checks that make one safe for the kernels."""

from typing import Any, NamedTuple

from cardproof_engine.tichu.buffers import state_from
from cardproof_engine.tichu.cards import DECK, DOG, FULL_HAND, PHOENIX
from cardproof_engine.tichu.combinations import readings
from cardproof_engine.tichu.moves import gift_number
from cardproof_engine.tichu.rules import SWITCHES_END
from cardproof_engine.tichu.state import (
    ALL_SEATS,
    EXCHANGE_PHASE,
    LAST_GIFT_PHASE,
    NOBODY,
    OVER_PHASE,
    PLAY_PHASE,
)


class Position(NamedTuple):
    """The fields of `state.Fields`, with `out` cut to length."""

    hands: tuple[int, ...]
    tricks: tuple[int, ...]
    unseen: int
    table: int
    trick: int
    scores: tuple[int, ...]
    gifts: tuple[int, ...]
    calls: tuple[int, ...]
    out: tuple[int, ...]
    switches: int
    phase: int
    ready: int
    turn: int
    owner: int
    wish: int


def unpack(state: Any) -> Position:
    hands, tricks, unseen, table, trick, scores, gifts, calls, out, out_count, *rest, switches = state.item()
    hands, tricks, scores, gifts, calls, out = (
        tuple(array.tolist()) for array in (hands, tricks, scores, gifts, calls, out)
    )
    return Position(
        hands, tricks, unseen, table, trick, scores, gifts, calls, out[:out_count], switches, *rest
    )


def pack(position: Position) -> Any:
    if not (_in_range(position) and _playable(position)):
        raise ValueError(f"the engine cannot start from {position}")
    state = state_from()
    padded = position._replace(out=(*position.out, 0, 0, 0)[:3])
    for name, value in (padded._asdict() | {"out_count": len(position.out)}).items():
        state[name] = value
    return state


def _in_range(p: Position) -> bool:
    piles = (*p.hands, *p.tricks, p.trick)
    return (
        (len(p.hands), len(p.tricks), len(p.gifts), len(p.calls), len(p.scores)) == (4, 4, 4, 4, 2)
        and all(0 <= cards <= DECK for cards in (*piles, p.unseen))
        and sum(cards.bit_count() for cards in piles) == sum(piles).bit_count()  # no card lies in two
        and all(hand.bit_count() <= FULL_HAND for hand in p.hands)
        and all(abs(score) < 2**30 for score in p.scores)
        and all(0 <= gift < 2**24 for gift in p.gifts)
        and all(0 <= call <= 2 for call in p.calls)
        and 0 <= p.switches < 1 << SWITCHES_END
        and 0 <= p.phase <= OVER_PHASE
        and 0 <= p.ready < ALL_SEATS
        and 0 <= p.turn < 4
        and NOBODY <= p.owner < 4
        and p.wish in (0, *range(2, 15))
        and 0 <= p.table < 2**63
    )


def _playable(p: Position) -> bool:
    """What keeps indexes in range, and lets every round end."""
    if sorted(p.out) != [seat for seat in range(4) if not p.hands[seat]] or len(p.out) > 3:
        return False
    cards = p.table & DECK
    if bool(p.table) != (p.owner != NOBODY) or cards & ~p.trick or cards == DOG:
        return False
    # A Phoenix alone is read as lying on its own rank, which must not be the Dog's.
    if p.table and (p.table not in readings(cards, p.table, p.switches) or p.table == 1 << 60 | PHOENIX):
        return False
    if p.phase <= EXCHANGE_PHASE:
        given = [seat for seat in range(4) if p.phase == EXCHANGE_PHASE and p.ready >> seat & 1]
        held = all(
            len({n for i in range(3) if p.hands[seat] >> (n := gift_number(p.gifts[seat], i)) & 1}) == 3
            for seat in given
        )
        return held and not p.table and sum(p.hands) == DECK
    if p.phase == PLAY_PHASE:
        both_teams_in = bool(p.hands[0] | p.hands[2]) and bool(p.hands[1] | p.hands[3])
        return both_teams_in and (p.hands[p.turn] != 0 or p.turn == p.owner)
    return p.phase != LAST_GIFT_PHASE or (len(p.out) == 3 and p.turn == p.owner)
