"""Checks the studies' plain policy against its description, and the games that they play with it."""

from dataclasses import replace
from random import Random

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tichu import generators
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.conversion import move_of, state_of, switches_of
from cardproof_engine.chance import generator
from cardproof_engine.tichu.buffers import buffers, state_from
from cardproof_engine.tichu.game import make_move
from cardproof_engine.tichu.playout import deal_at_random, play_out
from cardproof_engine.tichu.policies import plain_move, play_game
from cardproof_engine.tichu.position import unpack
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DRAGON, PHOENIX
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import Exchange, Grand, Move, Pass, Phase, Play, State, Take, partner


def _plain_moves(state: State, seat: int) -> list[Move]:
    """The moves that the description allows."""
    hand = sorted(state.hands[seat])
    if state.phase is Phase.GRAND:
        return [Grand(seat, called=not is_legal(state, Grand(seat, called=False)))]
    if state.phase is Phase.EXCHANGE:
        suited = [card for card in hand if card.suit is not None]
        best = next((card for card in (DRAGON, PHOENIX) if card in hand), suited[-1])
        return [Exchange(seat, (suited[0], suited[2] if state.calls[seat] in STAKES else best, suited[1]))]
    if seat == state.played_by:
        takes = (Take(seat, seat ^ 1), Take(seat, seat ^ 3), Take(seat))
        return [next(take for take in takes if is_legal(state, take))]
    is_helping = state.calls[partner(seat)] in STAKES and not state.out

    def cost(move: Play | Pass) -> tuple[int, float, int]:
        if isinstance(move, Pass):
            return (-1 if is_helping or state.played_by == partner(seat) else 2), 0, 0
        play = combination_of(move, state.rules, state.table)
        return play.is_bomb, play.length * (1 if is_helping or play.is_bomb else -1), int(play.rank)

    costs = {move: cost(move) for move in Adapter(state).legal_moves(seat) if isinstance(move, Play | Pass)}
    least = min(costs.values())
    return [move for move in costs if costs[move] == least]


def _try_game(rules: spec.Rules, is_plain: bool, seed: int) -> int:
    """Replays the game with the same random numbers, applying each of the policy's moves on the spec."""
    words, engine_rng, totals, count = state_from(), generator(seed), list[list[int]](), 0
    rounds = 3 if is_plain else 30
    words["switches"] = switches_of(rules)
    state = state_of(unpack(words))
    while len(totals) < rounds and not spec.outcome(state):
        deal_at_random(words, engine_rng, buffers.moves)
        if not is_plain:
            play_out(words, engine_rng, buffers.moves, buffers.moves[:0])
        state = state_of(unpack(words))
        while (seat := spec.to_act(state)) is not None:
            word = plain_move(words, seat, engine_rng, buffers.moves)
            move = move_of(seat, word)
            is_described = move in _plain_moves(state, seat)
            Expect("policy", History(state)).that(
                is_described, f"the plain policy makes '{spec.write_move(move)}'"
            )
            make_move(words, seat, word, 0)
            state, count = spec.apply(state, move), count + 1
        totals.append([*state.scores])
    found = play_game(seed, switches_of(rules), is_plain, rounds)
    Expect("policy").equal(f"the game of seed {seed}", found, (totals, bool(spec.outcome(state))))
    return count


def _run(number: int, rng: Random) -> int:
    games = [
        replace(generators.any_rules(rng), chaos=False),
        replace(generators.any_rules(rng), chaos=True, no_grand=False),
    ]
    return sum(
        _try_game(rules, is_plain, rng.getrandbits(63)) for rules in games for is_plain in (False, True)
    )


POLICY = Check(
    "policy", "the studies' plain policy and whole games behave as documented", "move", _run, jobs=4
)
