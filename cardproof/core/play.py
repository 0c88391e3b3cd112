"""Playing a game on its spec."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple

from cardproof.core.parts import M, R, S
from cardproof_spec.interface import Spec


class Transition(NamedTuple, Generic[S, M]):
    before: S
    move: M
    after: S


def play(
    spec: Spec[R, S, M],
    state: S,
    pick: Callable[[S, Sequence[M]], M],
    chance: Callable[[S], M | None] = lambda state: None,
) -> Iterator[Transition[S, M]]:
    """Plays until nobody can move and `chance` gives no shuffle or roll. It may never end."""
    while True:
        if (seat := spec.to_act(state)) is not None and (legal := spec.legal_moves(state, seat)):
            move = pick(state, legal)
        elif (drawn := chance(state)) is not None:
            move = drawn
        else:
            return
        before, state = state, spec.apply(state, move)
        yield Transition(before, move, state)
