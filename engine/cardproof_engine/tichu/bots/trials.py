"""Trying a seat's options in the same redeals, each followed by a playout of the heuristic policy."""

from cardproof_engine.jit import Rows, Words, batch_kernel, kernel
from cardproof_engine.tichu.bots.heuristic import burden, heuristic_move
from cardproof_engine.tichu.bots.memory import Memory, cards_played, memory_in
from cardproof_engine.tichu.bots.redeal import redeal_hidden
from cardproof_engine.tichu.game import make_move, to_act
from cardproof_engine.tichu.state import EXCHANGE_PHASE, NO_CALL, SCORED_PHASE, STATE_WORDS, State, state_in

WAIT = -1  # in place of a move, out of turn
_CALLERS_BURDEN, _TRIES_FOR_CALLERS = 30, 8


@kernel
def _explains_calls(state: State, memory: Memory, seat: int) -> bool:
    for other in range(4):
        has_called = other != seat and state.calls[other] != NO_CALL
        if has_called and burden(state.hands[other] | cards_played(memory, other)) > _CALLERS_BURDEN:
            return False
    return True


@batch_kernel
def try_options(
    row: Words, seat: int, options: Rows, worlds: int, rng: Words, trial: Words, out: Words
) -> None:
    """An option is a stake to call first or 0, a move, a wish, and a total to which each lead is added.

    Redeals in which a caller has a strong hand are favoured. `trial` is scratch space for a state.
    """
    world, memory, state = state_in(row), memory_in(row), state_in(trial)
    for _ in range(worlds):
        for _ in range(_TRIES_FOR_CALLERS):
            redeal_hidden(world, memory, seat, rng)
            if _explains_calls(world, memory, seat):
                break
        for option in range(len(options)):
            for index in range(STATE_WORDS):
                trial[index] = row[index]
            state.scores[0] = state.scores[1] = 0
            if state.phase == EXCHANGE_PHASE:
                state.ready = 0  # gifts already made were redrawn at random, so the policy makes them again
            state.calls[seat] |= options[option, 0]
            if options[option, 1] != WAIT:
                make_move(state, seat, options[option, 1], options[option, 2])
            while state.phase < SCORED_PHASE:
                actor = to_act(state)
                make_move(state, actor, heuristic_move(state, actor, out), 0)
            options[option, 3] += state.scores[seat & 1] - state.scores[~seat & 1]
