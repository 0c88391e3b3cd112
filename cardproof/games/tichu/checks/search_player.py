"""Checks what the `search` player is built on: the rounds that it makes from views, and their playouts."""

from dataclasses import replace
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tichu import generators
from cardproof.games.tichu.board import Board
from cardproof.games.tichu.conversion import move_of, position_of, state_of
from cardproof.games.tichu.round import Round
from cardproof.games.tichu.tracker import Tracker
from cardproof_engine.chance import generator
from cardproof_engine.tichu import Match
from cardproof_engine.tichu.bots.heuristic import heuristic_move
from cardproof_engine.tichu.bots.trials import WAIT, try_options
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.moves import TICHU
from cardproof_engine.tichu.position import pack, unpack
from cardproof_engine.tichu.state import STATE_WORDS
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import SEATS, Move, Phase, State, team

_NAME = "search-player"
_SHARE_PLAYED_OUT = 0.05


def _state(played: Round) -> State:
    return state_of(unpack(state_from(played.state[:STATE_WORDS].tobytes())))


def _try_playout(world: Round, seat: int, rng: Random) -> None:
    """The lead that a trial gives is the one that the policy's moves give on the spec."""
    option, trial = np.array([[0, WAIT, 0, 0]], np.int64), np.zeros(STATE_WORDS, np.int64)
    try_options(world.state, seat, option, 1, generator(rng.getrandbits(63)), trial, buffers.moves)
    state = start = _state(world)
    if state.phase is Phase.EXCHANGE:  # the policy makes all the gifts
        state = replace(state, gifts=((),) * len(SEATS))
    while (actor := spec.to_act(state)) is not None:
        move = move_of(actor, heuristic_move(pack(position_of(state)), actor, buffers.moves))
        Expect(_NAME, History[State, Move](state)).that(
            is_legal(state, move), f"the playout policy makes '{spec.write_move(move)}'"
        )
        state = spec.apply(state, move)
    gains = [new - old for new, old in zip(state.scores, start.scores, strict=True)]
    lead = gains[team(seat)] - gains[1 - team(seat)]
    Expect(_NAME, History[State, Move](start)).equal("the lead of a playout", int(option[0, -1]), lead)


def _move_at_random(played: Round, turn: int, rng: Random) -> None:
    """With a wish whenever it may, and some calls and bombs out of turn."""
    state, seat = _state(played), rng.choice(SEATS)
    if rng.random() < 0.7 or not played.legal_moves(seat):
        seat = turn
    legal = played.legal_moves(seat)
    word = rng.choice([each for each in legal if each != TICHU or rng.random() < 0.2] or [TICHU])
    can_wish = len(spec.variations(state, move_of(seat, word))) > 1
    played.push(word, rng.randrange(2, 15) if can_wish else 0, seat)


def _run(number: int, rng: Random) -> int:
    rules, count = generators.any_rules(rng), 0
    start = spec.start(rng.sample(spec.deck(rules), len(spec.deck(rules))), rules)
    played, trackers = Round(Board._of(Match(position_of(start)))), list(map(Tracker, SEATS))
    while (turn := played.to_act) is not None:
        state = _state(played)
        for seat, tracker in enumerate(trackers):
            tracker.see(view := spec.view(state, seat))
            world, expect = tracker.round(rng.getrandbits(63)), Expect(_NAME, History[State, Move](state))
            expect.equal(f"seat {seat}'s view of a tracked round", spec.view(_state(world), seat), view)
            memories = [each.state[STATE_WORDS:].tolist() for each in (world, played)]
            expect.equal(f"what seat {seat} remembers of the plays and the wish", *memories)
            count += 1
        if rng.random() < _SHARE_PLAYED_OUT:
            _try_playout(world, seat, rng)
        _move_at_random(played, turn, rng)
    return count


SEARCH_PLAYER = Check(
    _NAME, "the search player's worlds fit its views, and its playouts are legal", "view", _run, jobs=4
)
