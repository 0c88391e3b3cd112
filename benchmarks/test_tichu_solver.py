"""Tichu's solver beside a plain alpha-beta in C++, on one thread. Each checks the other's leads."""

import resource
import signal
import subprocess
from pathlib import Path
from random import Random
from statistics import median
from time import process_time

import pytest

from cardproof.games.tichu.solver import solve
from cardproof_engine.tichu.solver import Limits
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, PHOENIX, points
from cardproof_spec.tichu.combinations import Kind, playable
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import SEATS, Call, State

ENDGAMES = {5: 41, 6: 11}  # by the cards in each hand
BOMB = 9
PATIENCE = 15  # seconds of processor time. The C++ is then stopped, and counts as having taken no more.


def endgame(rng, size):
    """Seat 0 leads, the other cards lie in random tricks, and one time in four somebody has called."""
    cards, caller = rng.sample(DECK, len(DECK)), rng.randrange(16)
    takers = {card: rng.choice(SEATS) for card in cards[4 * size :]}
    return State(
        Rules(),
        hands=tuple(frozenset(cards[seat * size :][:size]) for seat in SEATS),
        tricks=tuple(frozenset(card for card in takers if takers[card] == seat) for seat in SEATS),
        calls=tuple(Call.TICHU if seat == caller else Call.NONE for seat in SEATS),
    )


def as_input(state):
    cards, numbers = [card for hand in state.hands for card in sorted(hand)], []
    for hand, tricks, call in zip(state.hands, state.tricks, state.calls, strict=True):
        plays = list(playable(hand, None, state.rules))
        numbers += [STAKES.get(call, 0), points(tricks, state.rules), len(hand)]
        numbers += [number for card in sorted(hand) for number in (card.rank, points([card], state.rules))]
        numbers.append(len(plays))
        for play in plays:
            numbers.append(sum(1 << cards.index(card) for card in play.cards))
            numbers.append(BOMB if play.is_bomb else list(Kind).index(play.kind))
            numbers.append(PHOENIX.rank if play.cards == (PHOENIX,) else play.rank)
    return " ".join(map(str, numbers))


def run_yardstick(program, state):
    """The lead, or None if it was stopped; and the seconds."""

    def limit():
        resource.setrlimit(resource.RLIMIT_CPU, (PATIENCE + 1, PATIENCE + 1))  # it also clears its table

    ran = subprocess.run([program], input=as_input(state), text=True, capture_output=True, preexec_fn=limit)
    if ran.returncode == -signal.SIGKILL:
        return None, PATIENCE
    lead, seconds = ran.stdout.split()
    return int(lead), float(seconds)


@pytest.mark.parametrize("size", ENDGAMES)
def test_beside_a_plain_alpha_beta(benchmark, build, report, size):
    """They take turns. Ours also finds every best move and a line of play, and the C++ only the lead."""
    program, rng, times = build(Path(__file__).with_name("tichu_solve.cpp")), Random(size), []

    def one_turn_each():
        state = endgame(rng, 3 if benchmark.disabled else size)
        lead, theirs = run_yardstick(program, state)
        started = process_time()
        solution = solve(state, Limits())
        times.append((process_time() - started, theirs))
        assert solution.is_complete
        assert lead in (solution.lead, None)

    benchmark.pedantic(one_turn_each, rounds=ENDGAMES[size])
    (ours, theirs), (our_sum, their_sum) = (map(of, zip(*times, strict=True)) for of in (median, sum))
    stopped = sum(seconds == PATIENCE for _, seconds in times)
    ratio = benchmark.extra_info["ratio"] = theirs / ours
    report(
        f"Tichu, {size} cards each: a median of {ours * 1e3:,.0f} ms, C++ {theirs * 1e3:,.0f} ms: "
        f"{'at least ' * bool(stopped)}{ratio:.1f} times as fast, and {their_sum / our_sum:.1f} in all; "
        f"{len(times) - stopped} endgames agree, and in {stopped} the C++ was stopped"
    )
