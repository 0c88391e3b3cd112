"""Checks the study's policies against their descriptions, and its compiled games against the spec."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tower_siege import generators
from cardproof.games.tower_siege.conversion import cards_of, move_of, numbers_of, position_of, switches_of
from cardproof.games.tower_siege.policies import preference
from cardproof_engine.chance import generator
from cardproof_engine.jit import Words
from cardproof_engine.tower_siege import Solver
from cardproof_engine.tower_siege.game import MOST_MOVES
from cardproof_engine.tower_siege.playout import CUT_OFF, POLICY_NAMES, STALLED, choose, shuffle_into_order
from cardproof_engine.tower_siege.position import mask, new_game, pack
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege.chores import awaits_pick, awaits_reshuffle, do_chore
from cardproof_spec.tower_siege.game import act
from cardproof_spec.tower_siege.state import Move, State, Task

_Expect = Expect[State, Move]

_GAMES, _MOST_TURNS = 25, 12
_DRAWS = 60  # for each move that a policy may make


def _choice(state: State, policy: str, engine_rng: Words, rng: Random) -> Move:
    """The engine's move, after checking that the policy prefers it."""
    legal = spec.legal_moves(state, state.turn)
    ranks = [() if policy == "random" else preference(state, move, policy) for move in legal]
    best = [spec.write_move(move) for move, rank in zip(legal, ranks, strict=True) if rank == max(ranks)]
    words, out = (*pack(position_of(state)), POLICY_NAMES.index(policy)), np.empty(MOST_MOVES, dtype=np.int64)
    chosen, others = choose(*words, engine_rng, out), generator(rng.getrandbits(64))
    drawn = Counter([chosen, *(choose(*words, others, out) for _ in range(_DRAWS * len(best)))])
    moves = {spec.write_move(move_of(state.turn, word)): hits for word, hits in drawn.items()}
    _Expect("policy", History(state)).uniform(f"the move of the {policy} policy", moves, best)
    return move_of(state.turn, chosen)


def _shuffled(rules: spec.Rules, cards: Sequence[Card], engine_rng: Words) -> tuple[Card, ...]:
    game = new_game(switches_of(rules))
    shuffle_into_order(game, mask(numbers_of(cards)), engine_rng)
    return cards_of(game["order"][: len(cards)].tolist())


def _try_game(rng: Random) -> int:
    """Replays the game with the same random numbers, making the moves and counting turns on the spec."""
    rules, policy, seed = generators.any_rules(rng), rng.choice(POLICY_NAMES), rng.getrandbits(63)
    deal = rng.sample(spec.deck(rules), 4 * rules.ranks)
    start = state = spec.start(deal, rules)
    engine_rng, turn, made = generator(seed), 1, []
    while not (outcome := spec.outcome(state)) and turn <= _MOST_TURNS:
        cards = spec.to_shuffle(state)
        made.append(
            spec.shuffled(_shuffled(rules, cards, engine_rng))
            if cards
            else _choice(state, policy, engine_rng, rng)
        )
        state = act(state, made[-1])
        while state.chores and not awaits_reshuffle(state) and not awaits_pick(state):
            turn += state.chores[0].task is Task.NEXT_TURN
            state = do_chore(state)
    expect, solver = _Expect("policy", History(start, tuple(made))), Solver(switches_of(rules), 1)
    what = f"the ending of the compiled {policy} game"
    if outcome and outcome.winners:
        expect.equal(what, solver.play(numbers_of(deal), policy, turn, seed), (*outcome.winners, turn))
    elif outcome:
        expect.equal(what, solver.play(numbers_of(deal), policy, turn, seed)[0], STALLED)
    if (early := turn - (1 if outcome and outcome.winners else 2)) >= 1:
        expect.equal(what, solver.play(numbers_of(deal), policy, early, seed), (CUT_OFF, early))
    return len(made)


def _try_shuffles(rng: Random) -> None:
    cards, engine_rng = rng.sample(spec.deck(spec.Rules()), 4), generator(rng.getrandbits(64))
    drawn = Counter(_shuffled(spec.Rules(), cards, engine_rng) for _ in range(3000))
    _Expect("shuffle").uniform("the order of a reshuffle", drawn, [*permutations(cards)])


def _run(number: int, rng: Random) -> int:
    _Expect("policy").that(4 <= STALLED < CUT_OFF, "a study would take one ending for another, or for a win")
    _try_shuffles(rng)
    return sum(_try_game(rng) for _ in range(_GAMES))


POLICIES = Check(
    "policies",
    "each policy picks uniformly from the moves that it prefers, and compiled games end as on the spec",
    "move",
    _run,
    jobs=4,
)
