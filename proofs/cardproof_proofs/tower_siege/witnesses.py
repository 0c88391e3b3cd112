"""Playing games on the spec, and presenting one as a witness."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card, names
from cardproof_spec.tower_siege.state import Assault, Attack, Move, State


def witness_of(deal: Sequence[Card], rules: spec.Rules, moves: Sequence[Move] = ()) -> dict[str, Any]:
    position = spec.write_state(spec.start(deal, rules))
    return {"deal": names(deal), "position": position, "moves": [spec.write_move(move) for move in moves]}


def random_game(state: State, rng: Random, length: int) -> Iterator[tuple[State, Move, State]]:
    """Each move with the states around it. Attacks and assaults are favoured, so that things happen."""
    for _ in range(length):
        if cards := spec.to_shuffle(state):
            move = spec.shuffled(rng.sample(cards, len(cards)))
        elif moves := spec.legal_moves(state, state.turn):
            [move] = rng.choices(moves, [10 if isinstance(move, Attack | Assault) else 1 for move in moves])
        else:
            return
        before, state = state, spec.apply(state, move)
        yield before, move, state


def random_states(start: State, games: int) -> Iterator[State]:
    """Guards against a model that differs from the game: what was proved must hold in these states too."""
    rng = Random(0)
    yield start
    for _ in range(games):
        yield from (after for _, _, after in random_game(start, rng, 200))
