"""Records random hands move by move, for questions about what happens in them."""

from cardproof_engine.bits import trailing_zeros
from cardproof_engine.chance import some_bits
from cardproof_engine.jit import Words, batch_kernel, kernel
from cardproof_engine.teech import game
from cardproof_engine.teech.cards import DECK, FULL_HAND, PLAIN_CARDS, PLAIN_SHARE, WILD_SHARE
from cardproof_engine.teech.moves import KIND_SHIFT, LENGTH_SHIFT
from cardproof_engine.teech.plays import list_moves

# A row is a state, and the move made in it. After a hand's last move comes a row with none.
MOVE, ROW_WORDS = game.MULTIPLES + 1, game.MULTIPLES + 2
NO_MOVE = -1
_MOST_ROWS = 4 * FULL_HAND + 1


@kernel
def hand_of(places: int) -> int:
    """From a bit for each of its plain cards, of which each rank has three."""
    hand = WILD_SHARE
    while places:
        hand += 1 << 4 * (trailing_zeros(places) // 3)
        places &= places - 1
    return hand


@kernel
def deal_at_random(state: Words, rng: Words) -> None:
    plain = (1 << PLAIN_CARDS) - 1
    first = some_bits(rng, plain, PLAIN_SHARE)
    state[game.HANDS] = hand_of(first)
    state[game.HANDS + 1] = hand_of(some_bits(rng, plain ^ first, PLAIN_SHARE))
    state[game.ASIDE] = DECK - state[game.HANDS] - state[game.HANDS + 1]


@batch_kernel
def record_hands(start: Words, rng: Words, out: Words, rows: Words) -> int:
    """Records hands from `start` with new cards, while another is sure to fit. Returns the words written."""
    end = 0
    while end + _MOST_ROWS * ROW_WORDS <= len(rows):
        state = rows[end:]
        for index in range(MOVE):
            state[index] = start[index]
        deal_at_random(state, rng)
        while game.in_play(state):
            move = state[MOVE] = game.random_move(state, rng, out)
            for index in range(MOVE):
                state[ROW_WORDS + index] = state[index]
            end += ROW_WORDS
            state = rows[end:]
            game.make_move(state, move)
        state[MOVE] = NO_MOVE
        end += ROW_WORDS
    return end


@batch_kernel
def find_kinds(hands: Words, tables: Words, length: int, multiples: bool, out: Words, kinds: Words) -> None:
    """For each hand, a bit for each kind of play of at least this length that it has for its table."""
    for row in range(len(hands)):
        found = 0
        for index in range(list_moves(out, 0, hands[row], tables[row], multiples)):
            found |= (out[index] >> LENGTH_SHIFT & 63 >= length) << (out[index] >> KIND_SHIFT)
        kinds[row] = found
