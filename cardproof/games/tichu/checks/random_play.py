"""Checks random play and random deals against the probabilities in the manual."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tichu import generators
from cardproof.games.tichu.adapter import Adapter
from cardproof.games.tichu.batch import Batch
from cardproof.games.tichu.board import random_rounds
from cardproof.games.tichu.checks.rounds import batch_of, board_at, moments, piles_of
from cardproof.games.tichu.conversion import mask_of, move_of
from cardproof.games.tichu.round import Round
from cardproof_engine.chance import generator
from cardproof_engine.jit import Rows
from cardproof_engine.tichu import random_hands
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.buffers import buffers
from cardproof_engine.tichu.oracle.draws import trace_playouts
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.state import SEATS, Grand, Move, Phase, Play, State, Tichu, after

_Expect = Expect[State, Move]

_PLAYOUTS, _DEPTH = 4000, 5  # playouts per start, and moves examined in each
_FEWEST = 150  # playouts through a position that are needed to test it


def _moves(state: State, seat: int) -> list[Move]:
    """Uses the engine's list, which other checks compare with the spec. Nobody calls unless forced."""
    moves: list[Move] = [move for move in Adapter(state).legal_moves(seat) if not isinstance(move, Tichu)]
    return [Grand(seat, False)] if Grand(seat, False) in moves else moves


def _chances(state: State, actor: int) -> dict[Move, float]:
    """The other seats are asked in order, then the trick's taker. Each bombs half the time, if it can."""
    asked = [after(actor, steps) for steps in range(1, 5 if state.played_by == actor else 4)]
    due: dict[Move, float] = {}
    left = 1.0
    for seat in asked if state.phase is Phase.PLAY else ():
        if bombs := [move for move in _moves(state, seat) if isinstance(move, Play)]:
            left /= 2
            due |= dict.fromkeys(bombs, left / len(bombs))
    own = [move for move in _moves(state, actor) if move not in due]
    for move in own:
        forms = spec.variations(state, move)
        due |= dict.fromkeys(forms, left / len(own) / len(forms))
    return due


def _follow(history: History[State, Move], state: State, traces: Rows) -> int:
    """Tests the playouts' first move, then each frequent continuation. Returns the number of positions."""
    if (actor := spec.to_act(state)) is None or not traces.shape[1]:
        return 0
    words = np.unique_inverse(traces[:, 1]).inverse_indices
    _, firsts, groups, counts = np.unique_all(64 * words + 16 * traces[:, 0] + traces[:, 2])
    moves = [move_of(*step) for step in traces[firsts, :3].tolist()]
    _Expect("random-play", history).chances(
        "the next move of random play",
        dict(zip(map(spec.write_move, moves), counts.tolist(), strict=True)),
        {spec.write_move(move): chance for move, chance in _chances(state, actor).items()},
    )
    return 1 + sum(
        _follow(
            replace(history, moves=(*history.moves, move)),
            spec.apply(state, move),
            traces[groups == number, 3:],
        )
        for number, move in enumerate(moves)
        if counts[number] >= _FEWEST
    )


def _try_playouts(start: State, rng: Random) -> int:
    row, traces = Round(board_at(start)).state, np.zeros((_PLAYOUTS, 3 * _DEPTH), dtype=np.int64)
    trace_playouts(row, row.copy(), generator(rng.getrandbits(64)), buffers.moves, traces.ravel(), 3 * _DEPTH)
    return _follow(History(start), start, traces)


def _try_draws(state: State, rng: Random) -> int:
    if (actor := spec.to_act(state)) is None:
        return 0
    options = _moves(state, actor)
    options = [move for move in options if state.played_by != actor or not isinstance(move, Play)]
    batch = Batch.repeat(Round(board_at(state)), 40 * len(options), seed=rng.getrandbits(64))
    drawn = Counter(
        word for _ in range(2 if len(options) > 1000 else 25) for word in batch.random_moves().tolist()
    )
    _Expect("random-play", History(state)).uniform(
        "Batch.random_moves",
        {spec.write_move(move_of(actor, word)): hits for word, hits in drawn.items()},
        [*map(spec.write_move, options)],
    )
    return 1


def _try_ways_in(start: State, rng: Random) -> None:
    """Every API that finishes a round at random must use the playout whose distribution is tested."""
    seed, board, engine = rng.getrandbits(63), board_at(start), Adapter(start)
    game, expect = Round(board), _Expect("random-play", History(start))
    engine.play_out(seed)
    batch = Batch.repeat(game, 3, seed=seed)
    scores = batch.play_out().tolist()
    found = [board.play_out(seed), game.play_out(seed), tuple(scores[0])]
    expect.equal("the playout of a Board, a Round and a Batch", found, [engine.state().scores] * 3)
    engine_rng, twins = generator(seed), [game.copy() for _ in scores]
    for twin in twins:
        rows.finish(twin.state, engine_rng, buffers.moves)
    expect.equal("Batch.play_out", scores, [[*twin.scores] for twin in twins])
    expect.that((batch.states == game.state).all() and game.board() == board, "a playout changes its round")


def _run_playouts(number: int, rng: Random) -> int:
    starts = [make(rng) for make in (generators.endgame, generators.any_position) * 10]
    playout = [at.state for at in moments(generators.new_round(rng), rng)]
    opening = [state for state in playout if state.phase in (Phase.GRAND, Phase.EXCHANGE)]
    starts += [*rng.sample(playout, 3), rng.choice(opening[:4])]
    for start in starts:
        _try_ways_in(start, rng)
    drawn = sum(_try_draws(state, rng) for state in [*starts, rng.choice(opening[4:] or opening)])
    return drawn + sum(_try_playouts(start, rng) for start in starts)


def _run_deals(number: int, rng: Random) -> int:
    expect, seed, rules = _Expect("deals"), rng.getrandbits(63), generators.any_rules(rng)
    batch = Batch(20_000, seed=seed, variant="standard", **vars(rules))
    piles, (first, later) = piles_of(batch), (14, 0) if rules.no_grand else (8, 6)
    sizes = [first] * 4 + [later] * 4
    expect.that((np.bitwise_count(piles) == sizes).all(), f"a deal is not {first} cards and {later} each")
    for card in DECK:
        places = dict(enumerate(np.count_nonzero(piles & mask_of([card]), axis=0).tolist()))
        due = {place: size / len(DECK) for place, size in enumerate(sizes) if size}
        expect.chances(f"the pile that {card} is dealt to", {place: places[place] for place in due}, due)
    dealt = batch[0].board()._state()
    order = [card for seat in SEATS for pile in (dealt.hands, dealt.undealt) for card in pile[seat]]
    expect.equal("a new round of a Batch", dealt, spec.start(order, rules))
    hands = (piles[:, :4] | piles[:, 4:]).ravel()[:99]
    expect.that((random_hands(99, seed) == hands).all(), "the benchmark's hands are not those of a deal")

    game, engine_rng, scores = batch[0], generator(seed), []
    for _ in range(50):
        rows.deal(game.state, engine_rng, buffers.moves)
        rows.finish(game.state, engine_rng, buffers.moves)
        scores.append([*game.scores])
    expect.equal(
        "random_rounds", random_rounds(50, seed=seed, variant="standard", **vars(rules)).tolist(), scores
    )
    batch = batch_of([game, batch[1], game], seed)
    waiting = batch.states[1].copy()
    batch.restart_finished()
    expect.equal("the round that a Batch deals anew", batch[0].board()._state(), dealt)
    expect.that(
        (batch.states[1] == waiting).all() and batch.to_act[2] == 0, "a Batch restarts the wrong rounds"
    )
    return len(piles)


PLAYOUTS = Check(
    "random-play",
    "random play draws every legal move with its documented chance, bombs out of turn too",
    "position",
    _run_playouts,
    jobs=5,
)
DEALS = Check(
    "deals",
    "a random deal places each card uniformly, and starts the spec's round",
    "deal",
    _run_deals,
    jobs=2,
)
