"""The order in which a search tries positions. It affects only speed, never the verdict."""

from cardproof_engine.bits import leading_zeros, popcount
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tower_siege.cards import same_rank, whole_ranks
from cardproof_engine.tower_siege.state import LAY, NONE, Game, State
from cardproof_engine.tower_siege.symmetry import mix

A_STALL = 0  # as a goal; any other is a mask of the seats that may win
LATE = 16  # added to such a mask: search first where the cards are running out
SKETCHES = 1 << 14


@kernel
def guess(game: Game, state: State, frozen: int, goal: int, visits: Words) -> int:
    """The work left in the easiest line, plus a penalty for positions similar to those already seen.

    Without the penalty, the search gets lost in the many ways to shuffle cards onto the other lines.
    """
    held = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    pool = state.pile | state.discards
    pairable, on_turn = whole_ranks(held), whole_ranks(state.hands[state.turn])
    least, sketch, wanted, laid = 999, 0, 0, 0
    for line in range(game.lines):
        card, word, work, ranks = state.heads[line], line, 0, 0
        while card != NONE and not frozen >> card & 1:
            word = (word * 17 + (card >> 2) + 1) & (1 << 48) - 1
            work += 8 - 2 * (pairable >> card & 1) - (on_turn >> card & 1)
            ranks |= same_rank(card)
            card = state.beneath[card]
        coming = 0
        for index in range(state.chore_count):
            coming += state.chores[index] == LAY + line
        laid += state.lengths[line] + coming
        if card == NONE and work + 6 * coming < least:
            least, sketch, wanted = work + 6 * coming, word, ranks
    if goal == A_STALL:
        distance = 4 * popcount(held | pool) + popcount(held)
    elif goal & LATE:
        distance = (
            2 * least
            + 4 * state.lengths[game.lines - 1]
            + popcount(pool)
            + (16 if state.guard == NONE else 0)
        )
    else:
        distance = least + laid + popcount(frozen) // 2

    sketch = mix(
        sketch, state.turn | state.chore_count << 2 | popcount(pool) << 8 | popcount(state.pile) << 16
    )
    sketch = mix(sketch, whole_ranks(state.pile) & wanted if state.unordered else -1)
    for seat in range(game.players):
        sketch = mix(sketch, whole_ranks(state.hands[seat]) & wanted)
    visits[sketch & SKETCHES - 1] += 1
    return distance + 6 * (64 - leading_zeros(visits[sketch & SKETCHES - 1]))
