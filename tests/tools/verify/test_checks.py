"""Each check that is no list oracle fails on a fault of its sort. `make mutants` plants compiled ones."""

import pickle
from pkgutil import resolve_name
from random import Random

import pytest

from cardproof.core.assertions import is_plausible
from cardproof.core.violations import Fault
from cardproof.games import ENTRIES

CHECKS = {f"{name}.{check.name}": check for name, entry in ENTRIES.items() for check in entry.checks()}
TICHU, TEECH, SIEGE = (f"cardproof.games.{game}" for game in ("tichu", "teech", "tower_siege"))
SOLVER, ENDGAMES = "cardproof_engine.teech.solver", "cardproof_engine.tichu.solver"


def answering(change):
    return lambda sound: lambda *arguments, **named: change(sound(*arguments, **named))


def always_the_first_draw(sound):
    def trace(row, copy, rng, moves, traces, width):
        sound(row, copy, rng, moves, traces, width)
        traces.reshape(-1, width)[:] = traces[:width]

    return trace


def seen_from_seat_0(sound):
    return lambda words, seat, chosen, seen: sound(words, 0, chosen, seen)


def a_turn_too_many(sound):
    return lambda self, deal, policy, turns, seed: sound(self, deal, policy, turns + 1, seed)


def trusting_a_partial_loss(sound):
    def sweep(self, seat, chosen):
        sound(self, seat, chosen)
        self._winners = {0: 1 - seat, 1: 1 - seat} | self._winners

    return sweep


FAULTS = [
    ("tichu.api", "cardproof_engine.tichu.bots.rows:call", answering(lambda stake: min(stake, 100))),
    ("tichu.api", f"{TICHU}.board:Board.tricks", answering(lambda cards: cards[:8])),
    ("tichu.random-play", f"{TICHU}.checks.random_play:trace_playouts", always_the_first_draw),
    ("tichu.deals", f"{TICHU}.checks.random_play:random_hands", answering(lambda hands: hands[::-1])),
    ("tichu.redeals", f"{TICHU}.batch:Batch.redeal", lambda sound: lambda batch, seat: None),
    ("tichu.policy", f"{TICHU}.checks.policy:play_game", answering(lambda game: (game[0][1:], game[1]))),
    ("tichu.solver-short", f"{ENDGAMES}:Solver.is_as_good", answering(lambda is_best: is_best is not False)),
    ("tichu.solver-short", f"{TICHU}.advice:merge_suits", answering(lambda count: max(1, count - 1))),
    (
        "tichu.solver-long",
        f"{ENDGAMES}:Solver.waiting",
        lambda sound: lambda it, node, seats: sound(it, node, 3),
    ),
    ("tichu.environment", "cardproof.tools.env.aec:CardEnv.step", lambda sound: lambda env, action: None),
    (
        "tichu.environment",
        "cardproof_engine.tichu.episode:to_ask",
        answering(lambda seats: seats >> 3 or seats),
    ),
    ("tichu.logs", "cardproof_engine.tichu.logs:reaches_score", answering(lambda reaches: True)),
    ("tichu.logs", "cardproof_engine.tichu.logs:reaches_score", answering(lambda reaches: False)),
    ("teech.environment", "cardproof_engine.teech.episode:observe", seen_from_seat_0),
    (
        "tower-siege.environment",
        "cardproof_engine.tower_siege:Match.dealt",
        lambda sound: lambda switches, cards: sound(switches, cards[::-1]),
    ),
    ("teech.solver-long", f"{SOLVER}.table:Verdicts.refutes", answering(lambda refuted: refuted[::-1])),
    (
        "teech.random-play",
        f"{TEECH}.checks.random_play:random_deal",
        lambda sound: lambda seed, n: sound(0, n % 9),
    ),
    ("teech.solver-short", f"{SOLVER}:Solver.winning_moves", answering(lambda moves: moves[:2])),
    ("teech.solver-long", f"{SOLVER}.duel:Duel._sweep", trusting_a_partial_loss),
    ("teech.solver-deals", f"{SOLVER}:Solver.leader_wins", answering(lambda wins: not wins)),
    ("teech.solver-pruning", f"{SOLVER}.duel:Duel._sweep", trusting_a_partial_loss),
    ("tower-siege.policies", "cardproof_engine.tower_siege:Solver.play", a_turn_too_many),
    (
        "tower-siege.solver-tiny",
        "cardproof_engine.tower_siege:Solver.search",
        answering(lambda verdict: "exhausted"),
    ),
    (
        "tower-siege.solver-merging",
        "cardproof_engine.tower_siege:Solver.forks",
        answering(lambda f: [*f][1:]),
    ),
    (
        "tower-siege.solver-deals",
        "cardproof_engine.tower_siege:Solver.path",
        answering(lambda path: path[:-1]),
    ),
]


@pytest.mark.parametrize(("name", "place", "spoil"), FAULTS, ids=[fault[0] for fault in FAULTS])
def test_a_planted_fault_is_found(monkeypatch, name, place, spoil):
    monkeypatch.setattr(place.replace(":", "."), spoil(resolve_name(place)))
    with pytest.raises(Fault):  # noqa: PT012
        for number in range(CHECKS[name].jobs):
            CHECKS[name].run(number, Random(number))


def test_a_chance_is_blamed_only_on_strong_evidence():
    assert [is_plausible(hits, 1000, 0.5) for hits in (300, 400, 600, 700)] == [False, True, True, False]
    assert [is_plausible(0, draws, 0.01) for draws in (1000, 4000)] == [True, False]
    assert not is_plausible(1, 10**6, 0)


@pytest.mark.parametrize("name", CHECKS)
def test_every_check_can_be_sent_to_a_worker(name):
    assert pickle.loads(pickle.dumps(CHECKS[name])).claim == CHECKS[name].claim
