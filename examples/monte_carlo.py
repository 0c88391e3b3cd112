"""A Monte Carlo player for Tichu against a greedy one: python examples/monte_carlo.py [DEALS]"""

import sys

import numba
import numpy as np

from cardproof.kernels import tichu
from cardproof.tichu import Batch, Tracker

WORLDS = 16  # guesses at the unseen cards, for each decision


@numba.njit
def greedy(state, seat, rng, out):
    """The longest play, then the lowest. It bombs only for want of another play, and spares its partner."""
    best, most = (
        tichu.random_move(state, rng, out),
        -1000,
    )  # stands in the exchange, and for the Dragon's gift
    for move in out[: tichu.legal_moves(state, seat, True, out)]:
        worth = 16 * tichu.size_of(tichu.cards_of(move)) - tichu.rank_of(move) - 500 * tichu.is_bomb(move)
        if move == tichu.PASS:
            worth = 999 if tichu.table(state)[1] == seat ^ 2 else -999
        if (tichu.cards_of(move) or move == tichu.PASS) and worth > most:
            best, most = move, worth
    return best


@numba.njit
def monte_carlo(state, seat, rng, out):
    """Tries each move in the same few worlds, with greedy play after it. It never sees the true one."""
    moves = out[: tichu.legal_moves(state, seat, True, out)]
    moves = moves[moves != tichu.TICHU]
    if len(moves) == 1 or not tichu.cards_of(moves[0]):
        return greedy(state, seat, rng, out)
    world, trial, gains = state.copy(), state.copy(), np.zeros(len(moves))
    for _ in range(WORLDS):
        tichu.redeal(world, seat, rng)
        for number, move in enumerate(moves):
            tichu.copy_state(trial, world)
            tichu.push(trial, seat, move, 0)
            while tichu.to_act(trial) >= 0:
                actor = tichu.to_act(trial)
                tichu.push(trial, actor, greedy(trial, actor, rng, out), 0)
            gains[number] += tichu.score(trial, seat) - tichu.score(trial, seat ^ 1)
    return moves[gains.argmax()]


class MonteCarlo:
    """The same player as a policy: cardproof match tichu examples/monte_carlo.py random"""

    tracker = None

    def see(self, view):
        self.tracker = self.tracker or Tracker(view.seat)
        self.tracker.see(view)

    def choose(self, view, moves, rng):
        if view.may_wait:
            return None
        world, generator = self.tracker.round(rng.getrandbits(63)), tichu.new_generator(rng.getrandbits(63))
        return str(world.describe(monte_carlo(world.state, view.seat, generator, tichu.new_buffer())))


def lead_of_monte_carlo(state, team, rng, out):
    while (seat := tichu.to_act(state)) >= 0:
        player = monte_carlo if seat % 2 == team else greedy
        tichu.push(state, seat, player(state, seat, rng, out), 0)
    return tichu.score(state, team) - tichu.score(state, 1 - team)


def match(deals):
    """The mean lead in a round and its 95% margin. Each deal is played from both sides, to cancel luck."""
    rng, out, starts = tichu.new_generator(1), tichu.new_buffer(), Batch(deals, seed=0).states
    leads = [np.mean([lead_of_monte_carlo(at.copy(), team, rng, out) for team in (0, 1)]) for at in starts]
    return np.mean(leads), 1.96 * np.std(leads, ddof=1) / np.sqrt(deals)


if __name__ == "__main__":
    lead, margin = match(int(sys.argv[1]) if sys.argv[1:] else 500)
    print(
        f"Monte Carlo leads by {lead:.0f} points a round (95%: {lead - margin:.0f} to {lead + margin:.0f})."
    )
