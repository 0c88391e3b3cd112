"""The positions that are timed. They come from the spec and fixed seeds, so no engine can change them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count, islice
from random import Random
from typing import Generic

from cardproof.core.bulk import Bulk
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.core.play import play

HANDS = 300  # dealt for the leads
POSITIONS = 1500  # of whole rounds, at least
_LONGEST_ROUND = 300  # moves, where play need not end


@dataclass(frozen=True)
class Speed(Generic[R, S]):
    """What a game gives to `bench` and `perft`."""

    bulk: Bulk[S]
    # Positions by the name of their work, from the rules and the positions of random rounds.
    workloads: Callable[[R, Sequence[S]], Mapping[str, Sequence[S]]]
    step: str = "move"  # what its random rounds count
    headline: Callable[[], tuple[dict[str, object], str]] | None = None  # more fields, and a sentence


def workloads(game: Game[R, S, M], speed: Speed[R, S], rules: R) -> Mapping[str, Sequence[S]]:
    rng, met = Random(0), list[S]()
    for seed in count():
        start = game.spec.start(game.deal(rules, seed), rules)
        steps = play(
            game.spec, start, lambda state, moves: rng.choice(sorted(moves, key=game.spec.write_move))
        )
        met += [step.before for step in islice(steps, _LONGEST_ROUND)]
        if len(met) >= POSITIONS or seed == POSITIONS:
            break
    return {name: states for name, states in speed.workloads(rules, met).items() if states}


def digest(game: Game[R, S, M], states: Sequence[S]) -> str:
    """Times are comparable only if this is the same."""
    return sha256("\n\n".join(map(game.spec.write_state, states)).encode()).hexdigest()[:16]
