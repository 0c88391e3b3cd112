"""Checks every API that returns a move list against a brute-force search of the hand's subsets."""

from itertools import accumulate, chain
from random import Random
from typing import NoReturn

import numpy as np

from cardproof.core.assertions import blame_list
from cardproof.core.parts import Check
from cardproof.games.tichu.checks.hands import some_hand
from cardproof.games.tichu.conversion import state_of
from cardproof.games.tichu.game import GAME
from cardproof_engine.chance import generator
from cardproof_engine.jit import Words
from cardproof_engine.oracle.list_comparison import NONE_WRONG, first_wrong, is_same, new_slots
from cardproof_engine.tichu import Match, count_leads
from cardproof_engine.tichu.bots import batches, rows
from cardproof_engine.tichu.bots.memory import ROW_SIZE
from cardproof_engine.tichu.oracle import draws, formula, subsets
from cardproof_engine.tichu.oracle.situations import SITUATIONS, set_up
from cardproof_engine.tichu.plays import BUFFER_SIZE
from cardproof_engine.tichu.rules import ONE_CALL_A_TEAM
from cardproof_engine.tichu.state import STATE_WORDS

HANDS_IN_A_JOB = 2000


def _words(count: int) -> Words:
    return np.zeros(count, dtype=np.int64)


class ListTrial:
    """Tries one hand after another, each in all its situations."""

    def __init__(self, seed: int) -> None:
        self.rng, self.slots = generator(seed), new_slots(BUFFER_SIZE)
        self.states = np.zeros((SITUATIONS, ROW_SIZE), dtype=np.int64)
        self.leads, self.out = _words(BUFFER_SIZE), _words(BUFFER_SIZE)
        self.expected, self.listed = _words(SITUATIONS * BUFFER_SIZE), _words(SITUATIONS * BUFFER_SIZE)
        self.expected_starts, self.starts = _words(SITUATIONS + 1), _words(SITUATIONS + 1)
        self.matches = [object.__new__(Match) for _ in self.states]
        for match, row in zip(self.matches, self.states, strict=True):
            match.words = row[:STATE_WORDS]  # a view, since loading a position takes longer than its check

    def try_hand(self, seat: int, hand: int, switches: int) -> None:
        set_up(self.states, seat, hand, switches, self.rng)
        leads = self.leads[: subsets.every_lead(hand, switches, self.leads)]
        subsets.expect(self.states, seat, leads, self.expected, self.expected_starts)
        self._try_matches(seat)
        self._try_batch(seat, merged=False)
        self._try_leads(hand, switches, leads)
        wrong = draws.first_misdrawn(self.states, seat, self.listed, self.starts, self.rng, self.out)
        if wrong != NONE_WRONG:
            self._blame(wrong, f"random play does not draw the move of seat {seat} that its number picks")
        subsets.merge(hand, leads, self.expected, self.expected_starts, self.slots)
        self._try_batch(seat, merged=True)

    def _try_matches(self, seat: int) -> None:
        lists = [match.legal_moves(seat) for match in self.matches]
        self.starts[1:] = list(accumulate(map(len, lists)))
        self._compare(np.fromiter(chain.from_iterable(lists), np.int64), f"the moves of seat {seat}")

    def _try_batch(self, seat: int, merged: bool) -> None:
        batches.list_all(self.states, 0, np.array([seat]), merged, self.out, self.listed, self.starts)
        self._compare(self.listed, f"the {'merged ' * merged}moves of seat {seat} that bots get")

    def _try_leads(self, hand: int, switches: int, leads: Words) -> None:
        if not draws.is_counted(hand, switches, len(leads)):
            self._blame(0, f"random play miscounts the {len(leads)} leads")
        if formula.lead_count(hand, switches) != len(leads):
            self._blame(0, f"the formula of the exhaustive check miscounts the {len(leads)} leads")
        if not switches and not is_same(self.out[: rows.leads(hand, self.out)], leads, self.slots):
            self._blame(0, "the kernel `leads` gives a wrong list")
        if count_leads(np.array([hand]), switches) != len(leads):
            self._blame(0, f"`count_leads` miscounts the {len(leads)} leads")

    def _compare(self, listed: Words, what: str) -> None:
        wrong = first_wrong(listed, self.starts, self.expected, self.expected_starts, self.slots)
        if wrong != NONE_WRONG:
            self._blame(wrong, f"{what} are not those that trying all subsets gives")

    def _blame(self, situation: int, message: str) -> NoReturn:
        blame_list(GAME, state_of(self.matches[situation].position()), message)


def _run(number: int, rng: Random) -> int:
    trial = ListTrial(rng.getrandbits(64))
    for _ in range(HANDS_IN_A_JOB):
        switches = rng.choice([0, rng.randrange(ONE_CALL_A_TEAM)])  # no house rule affects a play
        trial.try_hand(rng.randrange(4), some_hand(rng), switches)
    return HANDS_IN_A_JOB * SITUATIONS


LISTS = Check(
    "lists",
    "in the play phase, a seat's list of moves, merged or not, is what all subsets of its hand give, "
    "and random play counts and draws by that list",
    "list",
    _run,
    jobs=24,
)
