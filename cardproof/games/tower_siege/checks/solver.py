"""Checks the solver against search on the spec, which merges positions except on tiny decks."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.base.values import changed
from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tower_siege import generators
from cardproof.games.tower_siege.conversion import numbers_of, position_of, state_of, switches_of
from cardproof.games.tower_siege.solver import SearchFault, confirm_dead, replay_from
from cardproof_engine.tower_siege import Solver
from cardproof_engine.tower_siege.heuristic import A_STALL, LATE
from cardproof_engine.tower_siege.solver import ANYONE_WINS
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege.certificate import BadCertificate
from cardproof_spec.tower_siege.futures import Fork, branches, essence, explore, next_fork
from cardproof_spec.tower_siege.lock import is_locked
from cardproof_spec.tower_siege.state import Move, State

_Expect = Expect[State, Move]

_NOBODY_WINS = LATE  # an unreachable goal, so that the search visits every position
_MOST_FORKS = 250  # for the spec to visit in one deal
_FORKS_IN_A_JOB = 4000
_NODES = 20_000


def _endings(start: Fork, stops: Callable[[State], bool]) -> tuple[set[tuple[int, ...]] | None, int]:
    """The winners of each way to end, or None past the limit; and the forks visited. None are merged."""
    seen, waiting, found = {start}, [start], set()
    while waiting and len(seen) <= _MOST_FORKS:
        fork = waiting.pop()
        if outcome := spec.outcome(fork.state):
            found.add(outcome.winners)
        for branch in () if stops(fork.state) else branches(fork):
            if branch.unordered:
                branch = Fork(replace(branch.state, pile=tuple(sorted(branch.state.pile))), True)
            waiting += [] if branch in seen else [branch]
            seen.add(branch)
    return None if waiting else found, len(seen)


def _replayed(solver: Solver, start: State, any_pile: bool, expect: _Expect) -> State:
    try:
        return replay_from(start, solver.path(), any_pile).end
    except SearchFault as fault:
        expect.fail(str(fault))


def _small_rules(rng: Random, spare_ranks: int) -> spec.Rules:
    players, hand_size, lines, length = (
        rng.choice([2, 2, 3, 4]),
        rng.randint(1, 2),
        rng.randint(1, 3),
        rng.randint(1, 3),
    )
    ranks = (players * hand_size + lines * length + 3) // 4 + rng.randint(0, spare_ranks)
    sizes = {
        "players": players,
        "hand_size": hand_size,
        "lines": lines,
        "line_length": length,
        "ranks": ranks,
    }
    return changed(generators.any_rules(rng), **sizes)


def _deal(rules: spec.Rules, rng: Random) -> list[Card]:
    return rng.sample(spec.deck(rules), 4 * rules.ranks)


def _played_on(state: State, rng: Random) -> State:
    for _ in range(rng.randrange(12)):
        cards = spec.to_shuffle(state)
        moves = (
            [spec.shuffled(rng.sample(cards, len(cards)))] if cards else spec.legal_moves(state, state.turn)
        )
        if not moves or spec.outcome(after := spec.apply(state, rng.choice(moves))):
            break
        state = after
    return state


def _run_tiny(number: int, rng: Random) -> int:
    """Each goal: a win of each seat, of anyone, and a stall. Odd jobs start some moves into the game."""
    decided = forks = 0
    while forks < _FORKS_IN_A_JOB:
        rules = _small_rules(rng, 0)
        deal, solver = _deal(rules, rng), Solver(switches_of(rules), _NODES)
        start, any_pile = spec.start(deal, rules), rng.random() < 0.2
        search = partial(solver.search, numbers_of(deal))
        if number % 2:
            start = _played_on(start, rng)
            search = partial(solver.search_from, position_of(start))
        endings, visited = _endings(next_fork(start, any_pile), lambda state: False)
        forks += visited
        if endings is None:
            continue
        expect, seats = _Expect("solver", History(start)), [(seat,) for seat in spec.seats(start)]
        goals: dict[int, Sequence[tuple[int, ...]]] = {
            ANYONE_WINS: seats,
            A_STALL: [()],
            **{1 << seat | LATE * (seat % 2): [(seat,)] for (seat,) in seats},
        }
        for goal, wanted in goals.items():
            due = "exhausted" if endings.isdisjoint(wanted) else "reached"
            expect.equal(f"the search for the winners {wanted}", search(goal, any_pile), due)
            if due == "reached":
                outcome = spec.outcome(_replayed(solver, start, any_pile, expect))
                expect.that(
                    outcome and outcome.winners in wanted, f"the line found does not end with {wanted}"
                )
        decided += 1
    return decided


def _run_merging(number: int, rng: Random) -> int:
    """A search that finds nothing must have stored exactly the reachable positions."""
    deals = forks = 0
    while forks < _FORKS_IN_A_JOB:
        rules = rng.choice([_small_rules(rng, 2), generators.any_rules(rng)])
        deal, solver = _deal(rules, rng), Solver(switches_of(rules), _MOST_FORKS)
        forks += 1
        if solver.search(numbers_of(deal), _NOBODY_WINS) != "exhausted":
            continue
        start = spec.start(deal, rules)
        kept = {essence(Fork(state_of(position), unordered)) for position, unordered in solver.forks()}
        due = {essence(fork) for fork in explore(start, _MOST_FORKS + 1) or ()}
        message = f"the search keeps {len(kept)} positions that differ, and the spec's finds {len(due)}"
        _Expect("solver", History(start)).that(kept == due, message)
        deals, forks = deals + 1, forks + len(kept)
    return deals


def _run_full(number: int, rng: Random) -> int:
    """Unpruned search never ends on a dead deal, since a locked game continues through every shuffle."""
    checked = forks = 0
    while forks < _FORKS_IN_A_JOB:
        rules = replace(rng.choice([*spec.VARIANTS.values()]), players=rng.choice([2, 2, 3, 4]))
        solver, wins = Solver(switches_of(rules), _NODES), 0
        for deal in (_deal(rules, rng) for _ in range(30)):
            verdict, forks = solver.search(numbers_of(deal)), forks + 1
            if verdict == "reached" and (wins := wins + 1) == 1:
                expect = _Expect("solver", History(spec.start(deal, rules)))
                expect.that(
                    _replayed(solver, spec.start(deal, rules), False, expect).winner is not None,
                    "the line wins nothing",
                )
                checked, forks = checked + 1, forks + len(solver.path())
            elif verdict == "exhausted" and solver.node_count <= _MOST_FORKS:
                start = spec.start(deal, rules)
                expect = _Expect("solver", History(start))
                try:
                    confirm_dead(start, solver)
                except BadCertificate as fault:
                    expect.fail(f"the deal is called dead, but {fault}")
                endings, visited = _endings(next_fork(start), is_locked)
                expect.that(not any(endings or ()), "the deal is called dead, but can be won")
                checked, forks = checked + 1, forks + solver.node_count + visited
    return checked


CHECKS = [
    Check(
        "solver-tiny",
        "on tiny decks the solver agrees with search that prunes and merges nothing",
        "deal",
        _run_tiny,
        jobs=6,
    ),
    Check(
        "solver-merging",
        "the solver distinguishes the same positions as the spec's search",
        "deal",
        _run_merging,
        jobs=4,
    ),
    Check(
        "solver-deals",
        "on full deals its wins replay, and the spec confirms its dead deals",
        "deal",
        _run_full,
        jobs=3,
    ),
]
