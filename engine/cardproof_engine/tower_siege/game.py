"""Listing, judging and making moves. A move is a word: cards in bits 0-51, a line in 52-54, then its sort."""

from cardproof_engine.bits import popcount, trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.tower_siege.cards import partners, same_rank, two_can_remove
from cardproof_engine.tower_siege.chores import A_SHUFFLE, begin_turn, end_turn, push, settle, shortest_lines
from cardproof_engine.tower_siege.state import (
    DROP_GUARD,
    FACE_GUARD,
    FOR_THE_ROUND,
    FRESH,
    IF_ATTACKED,
    IF_NO_ATTACK,
    LAY,
    MOST_LINES,
    NEVER,
    NONE,
    PAIRS_ONLY,
    SAME_SUIT,
    SET_UP,
    STANDING,
    TURN_GUARD,
    UP_TO_TWO,
    Game,
    State,
)

CARDS = (1 << 52) - 1
LINE_SHIFT = 52
ATTACK, ASSAULT, DISCARD, PICK, END, DRAW, SHUFFLE = (sort << 55 for sort in range(1, 8))
SORT_BITS = 7 << 55
MOST_MOVES = (MOST_LINES + 1) * (13 + 78 + 1)  # one or two of 13 cards or none, for each line or no line

RULE_IDS = (
    None,
    "move.wrong-phase",
    "play.not-held",
    "attack.pair",
    "attack.two-cards",
    "assault.open",
    "assault.guard",
    "discard",
    "strengthen",
    "reshuffle",
)
LEGAL, WRONG_PHASE, NOT_HELD, NO_PAIR, NO_FIT, NOT_OPEN, NO_GUARD, NO_DISCARD, NOT_SHORTEST, BAD_PILE = range(
    10
)


@kernel
def deal(game: Game, state: State) -> None:
    """Start from the cards in `game.order`."""
    state.drawn = game.players * game.hand_size
    state.pile = state.discards = state.chore_count = state.unordered = 0
    state.turn = state.starter = state.next_line = state.attacked = state.head_fell = 0
    state.guard = state.winner = state.revealer = NONE
    for line in range(MOST_LINES):
        state.heads[line], state.lengths[line] = NONE, 0
        state.hands[line & 3] = 0
    for index in range(4 * game.ranks):
        if index < state.drawn:
            state.hands[index // game.hand_size] |= 1 << game.order[index]
        else:
            state.pile |= 1 << game.order[index]
    begin_turn(game, state)
    if game.guard == STANDING:
        push(state, TURN_GUARD)
    push(state, SET_UP)
    settle(game, state)


@kernel
def can_attack(game: Game, state: State, hand: int) -> bool:
    for line in range(game.lines):
        head = state.heads[line]
        if head != NONE and (hand & same_rank(head) or two_can_remove(hand, head, game.two_card_attack)):
            return True
    return False


@kernel
def may_discard(game: Game, state: State) -> bool:
    if game.discard == IF_NO_ATTACK:
        return not state.attacked and not can_attack(game, state, state.hands[state.turn])
    return game.discard == UP_TO_TWO


@kernel
def is_over(game: Game, state: State) -> bool:
    """Won, or stalled."""
    if state.winner != NONE:
        return True
    can_draw = (state.pile | state.discards) != 0
    if state.chore_count or (can_draw and (game.strengthen != IF_ATTACKED or state.head_fell)):
        return False
    held = state.hands[0] | state.hands[1] | state.hands[2] | state.hands[3]
    is_open = state.lengths[trailing_zeros(shortest_lines(game, state))] == 0
    if can_draw and (is_open or popcount(held) < game.players * game.hand_size):
        return False
    if state.guard != NONE:
        beaten = held & same_rank(state.guard) != 0
        if (
            game.guard == FOR_THE_ROUND
            or state.revealer != NONE
            or (is_open and (beaten or game.guard == FRESH))
        ):
            return False
    if game.discard != NEVER:
        return held == 0
    stuck = True
    for seat in range(game.players):
        stuck &= not can_attack(game, state, state.hands[seat])
    return stuck


@kernel
def to_act(game: Game, state: State) -> int:
    """NONE while a shuffle is due, and at the end."""
    return NONE if settle(game, state) == A_SHUFFLE or is_over(game, state) else state.turn


@kernel
def add_each(out: Words, n: int, cards: int, extra: int) -> int:
    while cards:
        out[n] = cards & -cards | extra
        n += 1
        cards &= cards - 1
    return n


@kernel
def list_moves(game: Game, state: State, out: Words) -> int:
    """The moves of the seat on turn, when play waits for a move or a pick."""
    n = 0
    if state.chore_count:
        tied = shortest_lines(game, state)
        for line in range(game.lines):
            out[n] = PICK | line << LINE_SHIFT
            n += tied >> line & 1
        return n
    hand = state.hands[state.turn]
    for line in range(game.lines):
        head = state.heads[line]
        if head == NONE:
            out[n] = ASSAULT | line << LINE_SHIFT
            n += (state.pile | state.discards) != 0 or state.guard != NONE
            continue
        n = add_each(out, n, hand & same_rank(head), ATTACK | line << LINE_SHIFT)
        rest = hand if game.two_card_attack != PAIRS_ONLY else 0
        while rest:
            card = trailing_zeros(rest)
            rest &= rest - 1
            fitting = rest & partners(card, head, game.two_card_attack)
            n = add_each(out, n, fitting, ATTACK | line << LINE_SHIFT | 1 << card)
    rest = hand if may_discard(game, state) else 0
    while rest:
        n = add_each(out, n, rest, DISCARD | rest & -rest)  # with itself first, which is the card alone
        rest &= rest - 1
    out[n] = END
    return n + 1


@kernel
def judge(game: Game, state: State, move: int) -> int:
    """A move of the seat on turn, when play waits for a move or a pick. Its line must exist."""
    sort, line, cards = move & SORT_BITS, move >> LINE_SHIFT & 7, move & CARDS
    if not ATTACK <= sort <= END or (sort == PICK) != (state.chore_count != 0):
        return WRONG_PHASE
    if cards & ~state.hands[state.turn]:
        return NOT_HELD
    head, size = state.heads[line], popcount(cards)
    if sort == ATTACK and size == 2 and game.two_card_attack != PAIRS_ONLY:
        return LEGAL if head != NONE and two_can_remove(cards, head, game.two_card_attack) else NO_FIT
    if sort == ATTACK:
        return LEGAL if head != NONE and size == 1 and cards & same_rank(head) else NO_PAIR
    if sort == ASSAULT and head != NONE:
        return NOT_OPEN
    if sort == ASSAULT:
        return LEGAL if state.pile | state.discards or state.guard != NONE else NO_GUARD
    if sort == DISCARD:
        return LEGAL if 1 <= size <= 2 and may_discard(game, state) else NO_DISCARD
    return NOT_SHORTEST if sort == PICK and not shortest_lines(game, state) >> line & 1 else LEGAL


@kernel
def make_move(game: Game, state: State, move: int) -> int:
    """Make a legal move, and say what play then waits for."""
    sort, line, cards = move & SORT_BITS, move >> LINE_SHIFT & 7, move & CARDS
    state.hands[state.turn] ^= cards
    state.discards |= cards
    if sort == ATTACK:
        head = state.heads[line]
        state.discards |= 1 << head
        state.heads[line] = state.beneath[head]
        state.lengths[line] -= 1
        state.attacked = game.discard == IF_NO_ATTACK
        state.head_fell = game.strengthen == IF_ATTACKED
        if game.two_card_attack == SAME_SUIT and cards & cards - 1 and state.guard != NONE:
            push(state, TURN_GUARD)
            push(state, DROP_GUARD)
    elif sort == ASSAULT:
        push(state, FACE_GUARD + line)
        push(state, TURN_GUARD)
    elif sort == PICK:
        state.chores[state.chore_count - 1] = LAY + line
    else:
        end_turn(game, state)
    return settle(game, state)
