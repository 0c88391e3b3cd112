"""Checks the solver against itself with its shortcuts off.

One sweep decides every pair of parts of two hands, so a pair of long hands stands for thousands of endgames.
"""

from collections.abc import Iterator
from functools import cache
from random import Random

import numpy as np

from cardproof.core.shortcuts import Answers, Sample, Shortcuts
from cardproof.games.teech import generators
from cardproof.games.teech.conversion import cards_of, move_of, position_of, table_word, word_of
from cardproof_engine.jit import Words
from cardproof_engine.teech import Match
from cardproof_engine.teech.cards import RANKS
from cardproof_engine.teech.solver import Solver
from cardproof_engine.teech.solver import shortcuts as cuts
from cardproof_engine.teech.solver.layout import Columns, Leads, Rows, counts_of, numbered
from cardproof_engine.teech.solver.table import Workspace, decide
from cardproof_spec import teech as spec
from cardproof_spec.teech.cards import DECK, WILD, pile, without
from cardproof_spec.teech.state import State, other

_SWEEPS_IN_A_JOB, _PARTIAL_SWEEPS_IN_A_JOB, _POSITIONS_IN_A_JOB = 35, 10, 15
_FEW_PARTS = (2, 5, 13)  # so that short hands too are tried with some parts left out


def _two_hands(rng: Random, sizes: tuple[int, int]) -> State:
    """Mostly with wild cards in both. Few ranks make for sets, and adjacent ones for runs."""
    plain = [card for card in DECK if card not in WILD]
    ranks = sorted(set(plain))
    ranks = rng.choice([ranks, ranks, ranks[:7], ranks[3:], rng.sample(ranks, 7)])
    stock, wilds = [card for card in plain if card in ranks], list(without(DECK, pile(plain)))
    rng.shuffle(stock)
    rng.shuffle(wilds)
    hands = []
    for size in sizes:
        hand = [wilds.pop() for _ in range(min(len(wilds), rng.choice([1, 2, 3, 3, 4])))]
        hands.append(pile(hand + [stock.pop() for _ in range(size - len(hand))]))
    return State(spec.Rules(multiple_sequences=rng.random() < 0.5), tuple(hands))


class _Sweep:
    """Whether the leader wins, for each pair of parts and each leader."""

    groups = (cuts.WILD_PRUNING | cuts.UNREAD_ROWS | cuts.RING_REUSE,)

    def __init__(self, state: State, workspace: Workspace) -> None:
        self._rules, self._workspace = state.rules, workspace
        self._hands, self._layout = tuple(map(word_of, state.hands)), cache(self._lay_out)
        self._rows, columns = self._layout(0)
        self._theirs = numbered(self._hands[1], range(RANKS))[0][1:]
        self._bits = counts_of(self._theirs) @ columns.strides
        self._in_use = np.zeros(columns.width, dtype=np.int64)
        np.bitwise_or.at(self._in_use, self._bits >> 6, 1 << (self._bits & 63))

    def _lay_out(self, off: int) -> tuple[Rows, Columns]:
        mine, theirs = (Leads(hand, self._rules.multiple_sequences, off) for hand in self._hands)
        return Rows(mine), Columns(theirs)

    def solve(self, off: int) -> Answers:
        return self._sweep(off, None)

    def _sweep(self, off: int, chosen: Words | None) -> Answers:
        """The words have, for each row, where I win if I lead, and then where I win if they do."""
        rows, columns = self._layout(off)
        log, taken = np.zeros((len(rows.parts), 2, columns.width), dtype=np.int64), self._workspace.taken
        swept = decide(rows, columns, self._workspace, chosen, log.ravel()).has_rows
        swept[0] = False
        log[:, 1] ^= -1
        decided = np.where(swept[:, None, None], self._in_use, 0) & (
            np.full_like(log, -1) if chosen is None else log
        )
        return Answers(log.ravel(), decided.ravel(), self._workspace.taken - taken)

    def describe(self, index: int, bit: int, word: int) -> tuple[State, str]:
        row, leader, place = map(int, np.unravel_index(index, (len(self._rows.parts), 2, len(self._in_use))))
        [theirs] = self._theirs[self._bits == 64 * place + bit].tolist()
        hands = cards_of(int(self._rows.parts[row])), cards_of(theirs)
        return State(self._rules, hands, turn=leader), f"a win for seat {1 - (word >> bit & 1)}"


class _PartialSweep(_Sweep):
    """The wins that are found with a random choice of parts, against those with all parts."""

    groups = (cuts.PARTIAL_SWEEPS,)

    def __init__(self, state: State, workspace: Workspace, rng: Random) -> None:
        super().__init__(state, workspace)
        count = len(self._rows.parts)
        self._chosen = np.array(rng.sample(range(count), rng.randint(count // 4, count - 1)), dtype=np.int64)

    def solve(self, off: int) -> Answers:
        return self._sweep(0, None if off & cuts.PARTIAL_SWEEPS else self._chosen)


class _WinningMoves:
    """Reaches the Python that chooses the sweeps, and so costs a few sweeps for a single position."""

    groups = (cuts.PARTIAL_SWEEPS | cuts.NEEDED_PARTS | cuts.CHEAPER_SIDE,)

    def __init__(self, state: State) -> None:
        self._state, self._moves = state, Match(position_of(state)).legal_moves(state.turn)

    def solve(self, off: int) -> Answers:
        state, solver = self._state, Solver(off, _FEW_PARTS)
        mine, theirs = (word_of(state.hands[seat]) for seat in (state.turn, other(state.turn)))
        winning = solver.winning_moves(mine, theirs, table_word(state.table), state.rules.multiple_sequences)
        wins = np.array([move in winning for move in self._moves], dtype=np.int64)
        return Answers(wins, np.ones_like(wins), solver.work)

    def describe(self, index: int, bit: int, word: int) -> tuple[State, str]:
        move = spec.write_move(move_of(self._state.turn, self._moves[index]))
        return self._state, f"that '{move}' {'wins' if word else 'loses'}"


def _samples(rng: Random) -> Iterator[Sample[State]]:
    workspace = Workspace()
    for _ in range(_SWEEPS_IN_A_JOB):
        yield _Sweep(_two_hands(rng, (10, 11)), workspace)
    for _ in range(_PARTIAL_SWEEPS_IN_A_JOB):
        yield _PartialSweep(_two_hands(rng, (10, 11)), workspace, rng)
    for _ in range(_POSITIONS_IN_A_JOB):
        yield _WinningMoves(generators.position(rng, most_cards=9))


SHORTCUTS = Shortcuts(cuts.SHORTCUTS, _samples)
CHECK = SHORTCUTS.check(jobs=2)
