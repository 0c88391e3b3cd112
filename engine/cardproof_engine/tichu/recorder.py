"""Records random rounds move by move, for questions about what happens in them."""

from cardproof_engine.bits import popcount
from cardproof_engine.chance import below
from cardproof_engine.jit import Words, batch_kernel
from cardproof_engine.tichu.cards import DECK
from cardproof_engine.tichu.game import make_move, to_act
from cardproof_engine.tichu.legality import named_kind
from cardproof_engine.tichu.opening import house_forbids
from cardproof_engine.tichu.playout import deal_at_random, opening_move, play_out
from cardproof_engine.tichu.plays import list_covers, list_leads
from cardproof_engine.tichu.state import PLAY_PHASE, STATE_WORDS, state_in

# A row is a state, and the move made in it. After a round's last move comes a row with none.
SEAT, MOVE, WISH, ROW_WORDS = range(STATE_WORDS, STATE_WORDS + 4)
NO_MOVE = -1


@batch_kernel
def record_rounds(words: Words, with_calls: bool, rng: Words, out: Words, trace: Words, rows: Words) -> int:
    """Records rounds from their first leads, while another is sure to fit. Returns the words written."""
    state, end = state_in(words), 0
    while end + (len(trace) // 3 + 1) * ROW_WORDS <= len(rows):
        state.scores[0] = state.scores[1] = 0
        deal_at_random(state, rng, out)
        while state.phase < PLAY_PHASE:
            make_move(state, to_act(state), opening_move(state, to_act(state), rng), 0)
        for seat in range(4 if with_calls else 0):
            if not state.calls[seat]:
                call = below(rng, 3)
                state.calls[seat] = 0 if house_forbids(state, seat, call) else call
        for index in range(STATE_WORDS):
            rows[end + index] = words[index]
        for step in range(play_out(state, rng, out, trace)):
            seat, move, wish = trace[3 * step], trace[3 * step + 1], trace[3 * step + 2]
            rows[end + SEAT], rows[end + MOVE], rows[end + WISH] = seat, move, wish
            for index in range(STATE_WORDS):
                rows[end + ROW_WORDS + index] = rows[end + index]
            end += ROW_WORDS
            make_move(state_in(rows[end:]), seat, move, wish)
        rows[end + SEAT], rows[end + MOVE], rows[end + WISH] = 0, NO_MOVE, 0
        end += ROW_WORDS
    return end


@batch_kernel
def find_kinds(
    hands: Words, tables: Words, needs: Words, length: int, switches: int, out: Words, kinds: Words
) -> None:
    """For each hand, a bit for each kind of play for its table, with a needed card and `length` or more."""
    for row in range(len(hands)):
        hand, table, found = hands[row], tables[row], 0
        if hand & needs[row]:
            count = list_covers(out, hand, table, switches) if table else list_leads(out, hand, switches)
            for index in range(count):
                if out[index] & needs[row] and popcount(out[index] & DECK) >= length:
                    found |= 1 << named_kind(out[index])
        kinds[row] = found
