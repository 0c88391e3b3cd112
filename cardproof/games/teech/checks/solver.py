"""Checks the solver against unpruned search: on the spec for short hands, compiled for long ones."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, partial
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.teech import generators
from cardproof.games.teech.conversion import move_of, position_of, table_word, word_of
from cardproof_engine.jit import Words
from cardproof_engine.teech import Match
from cardproof_engine.teech.cards import CARD_BITS
from cardproof_engine.teech.moves import PASS
from cardproof_engine.teech.oracle.search import PlainSearch
from cardproof_engine.teech.solver import Solver
from cardproof_engine.teech.solver.duel import TRIES
from cardproof_engine.teech.solver.layout import Leads, Rows
from cardproof_engine.teech.solver.move_ordering import MoveOrdering
from cardproof_engine.teech.solver.shortcuts import PARTIAL_SWEEPS, WILD_PRUNING
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import FULL_HAND, pile
from cardproof_spec.teech.state import Move, State, other

_Expect = Expect[State, Move]

_FEW_PARTS = (2, 3, 5, 8, 13, 40, 120)  # so that short hands are also tested with some parts left out
_STEPS = 20_000_000  # about a second
_STEPS_OF_A_DEAL = 3_000_000  # which decide about one full deal in twelve


class _BlindOrdering(MoveOrdering):
    """Orders moves at random, since good ordering would hide bugs in the handling of bad guesses."""

    def __init__(self, seed: int, rows: Rows, mine: Leads, theirs: Leads) -> None:
        rng = np.random.default_rng([seed, mine.hand])
        self.burden, self._order = int(rng.integers(1000)), rng.permutation(len(rows.parts))

    def best(self, count: int) -> Words:
        return self._order[:count]


def _hands(state: State) -> tuple[int, int]:
    return word_of(state.hands[state.turn]), word_of(state.hands[other(state.turn)])


def _tries(state: State) -> tuple[int, ...]:
    return TRIES if min(map(len, state.hands)) > 12 else _FEW_PARTS


def _solvers(state: State, rng: Random) -> dict[str, Solver]:
    blind, tries = partial(_BlindOrdering, rng.getrandbits(32)), _tries(state)
    return {
        "": Solver(tries=tries),
        ", with blind guesses,": Solver(0, tries[: rng.randint(3, 7)], blind),
    }


def _try_winners(state: State, due: tuple[bool, bool], rng: Random) -> None:
    """`due` has whether each hand would win with the lead, the one to move first."""
    expect, multiples = _Expect("solver", History(state)), (state.rules.multiple_sequences,) * 2
    for name, solver in _solvers(state, rng).items():
        what = f"whether each hand wins with the lead{name}"
        expect.equal(what, solver.leaders_win(*_hands(state), multiples), due)
    expect.equal(
        "whether the leader wins", Solver(tries=_tries(state)).leader_wins(*_hands(state), multiples), due[0]
    )


def _winning_moves(solver: Solver, state: State) -> list[Move]:
    words = solver.winning_moves(*_hands(state), table_word(state.table), state.rules.multiple_sequences)
    return [move_of(state.turn, word) for word in words]


def _try_moves(state: State, due: Collection[Move], rng: Random) -> None:
    for name, solver in _solvers(state, rng).items():
        found, wanted = (
            sorted(map(spec.write_move, moves)) for moves in (_winning_moves(solver, state), due)
        )
        _Expect("solver", History(state)).equal(f"the list of winning moves{name}", found, wanted)


def _run_on_spec(number: int, rng: Random) -> int:
    @cache
    def winning(state: State) -> set[Move]:
        after = {move: spec.apply(state, move) for move in spec.legal_moves(state, state.turn)}
        return {
            move for move, then in after.items() if then.hand_is_over or not winning(replace(then, played=()))
        }

    states = [generators.position(rng, most_cards=3) for _ in range(25)]
    for state in states:
        _try_moves(state, winning(state), rng)
        first, second = (
            bool(winning(replace(state, table=None, turn=s))) for s in (state.turn, other(state.turn))
        )
        _try_winners(state, (first, second), rng)
    return len(states)


def _try_compiled(state: State, search: PlainSearch, rng: Random) -> bool:
    """False if the plain search ran out of steps."""
    mine, theirs = _hands(state)
    first, second = search.wins(mine, theirs, PASS, _STEPS), search.wins(theirs, mine, PASS, _STEPS)
    if first is None or second is None:
        return False
    _try_winners(state, (first, second), rng)
    if len(state.hands[0]) + len(state.hands[1]) < 2 * FULL_HAND:
        words = Match(position_of(state)).legal_moves(state.turn)
        replies = {word: search.wins(theirs, mine - (word & CARD_BITS), word, _STEPS) for word in words}
        if None in replies.values():
            return False
        _try_moves(state, {move_of(state.turn, word) for word, wins in replies.items() if not wins}, rng)
    return True


def _part_played(rng: Random) -> State:
    """Hands cut to random lengths. A long hand fills many words or rows, even against a short one."""
    state = rng.choice([generators.position, generators.new_game])(rng)
    first = rng.randint(1, FULL_HAND)
    sizes = rng.sample([first, rng.randint(1, min(FULL_HAND, 20 - first))], 2)
    hands = (
        pile(rng.sample(hand, min(size, len(hand)))) for hand, size in zip(state.hands, sizes, strict=True)
    )
    return replace(state, hands=tuple(hands))


def _run_part_played(number: int, rng: Random) -> int:
    searches = [PlainSearch(multiples, 18) for multiples in (False, True)]
    states = [_part_played(rng) for _ in range(40)]
    return sum(_try_compiled(state, searches[state.rules.multiple_sequences], rng) for state in states)


def _run_full(number: int, rng: Random) -> int:
    """Plain search can decide only some deals within its step limit, so this tries until one is."""
    while True:
        state = generators.new_game(rng)
        mine, theirs = _hands(state)
        wins = PlainSearch(state.rules.multiple_sequences, 19).wins(mine, theirs, PASS, _STEPS_OF_A_DEAL)
        if wins is not None:
            found = Solver().leader_wins(mine, theirs, (state.rules.multiple_sequences,) * 2)
            _Expect("solver", History(state)).equal("whether the leader wins", found, wins)
            return 1


def _run_swept(number: int, rng: Random) -> int:
    states, whole = [generators.new_game(rng) for _ in range(2)], Solver(off=WILD_PRUNING | PARTIAL_SWEEPS)
    for state in states:
        _try_winners(state, whole.leaders_win(*_hands(state), (state.rules.multiple_sequences,) * 2), rng)
    _try_moves(states[0], _winning_moves(whole, states[0]), rng)
    return len(states)


CHECKS = [
    Check(
        "solver-short", "the solver agrees with plain search of the spec", "position", _run_on_spec, jobs=2
    ),
    Check(
        "solver-long",
        "the solver agrees with an unpruned compiled search, with up to 20 cards left",
        "position",
        _run_part_played,
        jobs=6,
    ),
    Check(
        "solver-deals",
        "the solver agrees with the unpruned search on easy full deals",
        "deal",
        _run_full,
        jobs=3,
    ),
    Check(
        "solver-pruning",
        "on full deals its pruning changes no winner and no winning move, even with random move ordering",
        "deal",
        _run_swept,
        jobs=6,
    ),
]
