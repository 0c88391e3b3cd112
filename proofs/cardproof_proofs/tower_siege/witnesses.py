"""Playing games on the spec, and presenting one as a witness."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from cardproof_proofs.answers import Sample
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card, names
from cardproof_spec.tower_siege.lock import frozen_cards, is_locked
from cardproof_spec.tower_siege.state import Assault, Attack, Move, State

_LONGEST_SAMPLE, _MOVES_IN_A_LOCK = 150, 12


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


def dead_game(start: State) -> Sample:
    """Random play from a dead position. It goes on for a while in a lock, to show that nothing helps."""
    moves: list[str] = []
    end, locked_at = start, 0 if is_locked(start) else None
    marked = frozen_cards(start) if locked_at == 0 else frozenset()
    for _, move, end in random_game(start, Random(0), _LONGEST_SAMPLE):
        moves.append(spec.write_move(move))
        if locked_at is None and is_locked(end):
            locked_at, marked = len(moves), frozen_cards(end)
        if locked_at is not None and len(moves) == locked_at + _MOVES_IN_A_LOCK:
            break
    if locked_at is None:
        return Sample(tuple(moves), {}, marked, "No other play wins either.")
    ending = (
        f"The table has been locked since {f'move {locked_at}' if locked_at else 'the start'}. Each line "
        "holds a card, drawn with a double edge, that nothing can remove. So no line opens, and nobody wins."
    )
    return Sample(tuple(moves), {locked_at: "(the table is now locked)"}, marked, ending)


def random_states(start: State, games: int) -> Iterator[State]:
    """Guards against a model that differs from the game: what was proved must hold in these states too."""
    rng = Random(0)
    yield start
    for _ in range(games):
        yield from (after for _, _, after in random_game(start, rng, 200))
