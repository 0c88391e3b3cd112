"""Judging plays, passes and takes. Each kernel returns LEGAL, or the first rule that the move breaks."""

from cardproof_engine.bits import popcount
from cardproof_engine.jit import kernel
from cardproof_engine.tichu.cards import DECK, DOG, DRAGON, MAH_JONG, PHOENIX, ranks_held_thrice
from cardproof_engine.tichu.combinations import covers, phoenix_halves, readings
from cardproof_engine.tichu.moves import BOMB, KIND_BITS, PASS, SINGLE, TAKE
from cardproof_engine.tichu.rules import (
    BEAT_BOMB,
    BEAT_SAME_SHAPE,
    BOMB_ANY_TIME,
    BOMB_ON_EMPTY_TABLE,
    DOG_LEAD,
    DRAGON_GIFT,
    LEAD_FIRST,
    LEGAL,
    NO_COMBINATION,
    NOT_HELD,
    PHOENIX_NO_BOMB,
    PHOENIX_SINGLE,
    PHOENIX_WILD,
    SPECIAL_ALONE,
    TRICK_END,
    TURN_ORDER,
    WISH_MAKE,
    WISH_MUST_GRANT,
    WISH_ON_SINGLE_ONLY,
    WRONG_PHASE,
)
from cardproof_engine.tichu.state import LAST_GIFT_PHASE, PLAY_PHASE, State
from cardproof_engine.tichu.trick import gift_to
from cardproof_engine.tichu.wish import can_grant, keeps_wish

# A named kind is finer than a move's: it tells the Dog from a single, and the two kinds of bomb apart.
KIND_NAMES = (
    "dog",
    "single",
    "pair",
    "triple",
    "stairs",
    "full-house",
    "straight",
    "four-bomb",
    "straight-bomb",
)
ANY_KIND = -1
_FOUR_BOMB = KIND_NAMES.index("four-bomb")


@kernel
def named_kind(play: int) -> int:
    if play == SINGLE | DOG:
        return 0
    return play // SINGLE + (play >= BOMB and popcount(play & DECK) > 4)


@kernel
def judge_held(state: State, seat: int, cards: int) -> int:
    if state.phase != PLAY_PHASE:
        return WRONG_PHASE
    return NOT_HELD if cards & ~state.hands[seat] else LEGAL


@kernel
def interpret(state: State, seat: int, cards: int, kind: int, halves: int) -> tuple[int, int, int]:
    """A verdict, and the readings of some cards that have this named kind and this Phoenix, if given."""
    verdict = judge_held(state, seat, cards)
    if verdict != LEGAL:
        return verdict, 0, 0
    first = second = 0
    readable = kind_fits = False
    for play in readings(cards, state.table, state.switches):
        readable |= play != 0
        if play and kind in (ANY_KIND, named_kind(play)):
            kind_fits = True
            if halves in (0, phoenix_halves(play)):
                first, second = play, first
    size = popcount(cards)
    if first:
        verdict = LEGAL
    elif size > 1 and cards & (DOG | DRAGON):
        verdict = SPECIAL_ALONE
    elif (cards & (PHOENIX | MAH_JONG) and kind >= _FOUR_BOMB) or (
        cards & PHOENIX and size == 4 and ranks_held_thrice(cards)
    ):
        verdict = PHOENIX_NO_BOMB
    elif kind_fits:
        verdict = PHOENIX_SINGLE if size == 1 else PHOENIX_WILD
    else:
        verdict = SPECIAL_ALONE if cards & MAH_JONG and not readable else NO_COMBINATION
    return verdict, first, second


@kernel
def judge_turn(state: State, seat: int) -> int:
    if seat == state.turn:
        return TRICK_END if seat == state.owner else LEGAL
    unplayed = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    return LEAD_FIRST if unplayed == DECK else TURN_ORDER


@kernel
def judge_wish(state: State, seat: int, move: int) -> int:
    bound = (
        seat == state.turn and seat != state.owner and can_grant(state.hands[seat], state.table, state.wish)
    )
    return (
        WISH_MUST_GRANT if bound and not keeps_wish(move, state.table, state.wish, state.switches) else LEGAL
    )


@kernel
def brings_wish(play: int, switches: int) -> bool:
    return play & MAH_JONG != 0 and (play & KIND_BITS == SINGLE or not switches & WISH_ON_SINGLE_ONLY)


@kernel
def judge_play(state: State, seat: int, play: int, wish: int) -> int:
    cards, table = play & DECK, state.table
    verdict = judge_held(state, seat, cards)
    if verdict != LEGAL:
        return verdict
    if play not in readings(cards, table, state.switches):
        return PHOENIX_SINGLE if cards == PHOENIX else NO_COMBINATION
    if play < BOMB:
        verdict = judge_turn(state, seat)
    elif not (table or seat == state.turn or state.switches & BOMB_ON_EMPTY_TABLE):
        verdict = BOMB_ANY_TIME
    if verdict != LEGAL:
        return verdict
    if table and not covers(play, table):
        if cards == DOG:
            return DOG_LEAD
        if cards == PHOENIX and table & DRAGON:
            return PHOENIX_SINGLE
        return BEAT_BOMB if table >= BOMB else BEAT_SAME_SHAPE
    if wish and not (2 <= wish <= 14 and brings_wish(play, state.switches)):
        return WISH_MAKE
    return judge_wish(state, seat, play)


@kernel
def judge_pass(state: State, seat: int) -> int:
    verdict = judge_turn(state, seat) if state.phase == PLAY_PHASE else WRONG_PHASE
    if verdict != LEGAL:
        return verdict
    return judge_wish(state, seat, PASS) if state.table else TURN_ORDER


@kernel
def judge_take(state: State, seat: int, move: int) -> int:
    if not PLAY_PHASE <= state.phase <= LAST_GIFT_PHASE:
        return WRONG_PHASE
    if seat != state.turn or seat != state.owner:
        return TRICK_END
    if state.table & DRAGON:
        return LEGAL if move in (gift_to(state, seat ^ 1), gift_to(state, seat ^ 3)) else DRAGON_GIFT
    return LEGAL if move == TAKE else DRAGON_GIFT
