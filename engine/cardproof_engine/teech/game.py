"""A game as an array of words, and the kernels that judge and make its moves."""

from cardproof_engine.chance import below
from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech.cards import CARD_BITS, contains
from cardproof_engine.teech.combinations import covers, reading
from cardproof_engine.teech.moves import KIND_SHIFT, PASS, SET, TRIPLE_SEQUENCE
from cardproof_engine.teech.plays import list_moves

HANDS, SCORES = 0, 2  # a word for each seat
DEALER, TURN, TABLE, PLAYED, ASIDE, TARGET, MULTIPLES = range(4, 11)

RULE_IDS = ("", "move.wrong-phase", "play.not-held", "play.no-combination", "beat.same-shape", "lead.first")
LEGAL, WRONG_PHASE, NOT_HELD, NO_COMBINATION, BEAT_SAME_SHAPE, LEAD_FIRST = range(len(RULE_IDS))


@kernel
def in_play(state: Words) -> bool:
    return bool(state[HANDS] != 0 and state[HANDS + 1] != 0)


@kernel
def judge(state: Words, seat: int, move: int) -> int:
    table, cards, kind = state[TABLE], move & CARD_BITS, move >> KIND_SHIFT
    if seat != state[TURN] or not in_play(state):
        return WRONG_PHASE
    if move == PASS:
        return LEGAL if table else LEAD_FIRST
    if not contains(state[HANDS + seat], cards):
        return NOT_HELD
    if not SET <= kind <= TRIPLE_SEQUENCE or reading(cards, kind, state[MULTIPLES] != 0) != move:
        return NO_COMBINATION
    return LEGAL if not table or covers(move, table) else BEAT_SAME_SHAPE


@kernel
def make_move(state: Words, move: int) -> None:
    seat = state[TURN]
    state[PLAYED] += state[TABLE] & CARD_BITS
    state[HANDS + seat] -= move & CARD_BITS
    state[TABLE], state[TURN] = move, seat ^ 1
    if not state[HANDS + seat]:
        state[PLAYED] += move & CARD_BITS
        state[SCORES + seat] += 1
        dealer = seat ^ (state[SCORES + seat] < state[SCORES + (seat ^ 1)])
        state[TABLE], state[DEALER], state[TURN] = PASS, dealer, dealer ^ 1


@kernel
def list_turn(state: Words, out: Words) -> int:
    return list_moves(out, 0, state[HANDS + state[TURN]], state[TABLE], state[MULTIPLES] != 0)


@kernel
def random_move(state: Words, rng: Words, out: Words) -> int:
    return int(out[below(rng, list_turn(state, out))])
