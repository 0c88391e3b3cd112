"""Tower Siege kernels for the RL environment. `cardproof_engine/episodes.py` defines the terms."""

from cardproof_engine.bits import popcount
from cardproof_engine.episodes import (
    SPELLING,
    Chosen,
    Numbers,
    clear,
    goes_on,
    show_bits,
    show_chosen,
    show_seat,
    spell_bits,
)
from cardproof_engine.jit import Words, kernel, unchecked
from cardproof_engine.matches import MoveBuffer
from cardproof_engine.tower_siege.game import (
    ASSAULT,
    ATTACK,
    CARDS,
    END,
    LINE_SHIFT,
    MOST_MOVES,
    PICK,
    SORT_BITS,
    list_moves,
    make_move,
    to_act,
)
from cardproof_engine.tower_siege.state import NONE, Game, game_in, state_in

buffers = MoveBuffer(MOST_MOVES + SPELLING)


@kernel
def _last_action(game: Game, move: int) -> int:
    sort, first = move & SORT_BITS, 4 * game.ranks
    if sort in (ATTACK, ASSAULT, PICK):
        return first + ((sort != ATTACK) + (sort == PICK)) * game.lines + (move >> LINE_SHIFT & 7)
    return first + 3 * game.lines + (sort == END)


@unchecked
@kernel
def to_ask(words: Words, out_of_turn: bool) -> int:
    return to_act(game_in(words), state_in(words)) + 1


@unchecked
@kernel
def choose(words: Words, seat: int, chosen: Chosen, mask: Numbers, out: Words) -> bool:
    clear(mask)
    game, state, actions = game_in(words), state_in(words), out[-SPELLING:]
    for index in range(list_moves(game, state, out)):
        cards = spell_bits(actions, 0, out[index] & CARDS)
        actions[cards] = _last_action(game, out[index])
        if goes_on(chosen, actions, cards + 1, mask) and len(chosen) > cards:
            make_move(game, state, out[index])
            return True
    return False


@unchecked
@kernel
def observe(words: Words, seat: int, chosen: Chosen, seen: Numbers) -> None:
    game, state = game_in(words), state_in(words)
    deck, players = 4 * game.ranks, game.players
    show_bits(seen, 0, state.hands[seat])
    for steps in range(1, players):
        seen[steps * (deck + 1) + deck] = popcount(state.hands[(seat + steps) % players])
    at = players * (deck + 1)
    for line in range(game.lines):
        card = state.heads[line]
        for depth in range(state.lengths[line]):
            seen[at + card] = depth + 1
            card = state.beneath[card]
        at += deck
    show_bits(seen, at, state.discards)
    if state.guard != NONE:
        seen[at + deck + state.guard] = 1
    seen[at + 2 * deck] = popcount(state.pile)
    at += 2 * deck + 1
    for other in (state.turn, state.starter, state.revealer):
        show_seat(seen, at, other, seat, players)
        at += players
    seen[at + state.next_line] = 1
    at += game.lines
    seen[at], seen[at + 1], seen[at + 2] = state.attacked, state.head_fell, state.chore_count != 0
    show_chosen(seen, at + 3, chosen)
