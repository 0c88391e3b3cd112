"""Playing a game on its spec."""

from collections.abc import Callable, Iterator, Sequence
from typing import Generic, NamedTuple

from cardproof.core.parts import M, R, S
from cardproof_spec.cards import Card
from cardproof_spec.interface import Spec

Shuffler = Callable[[Sequence[Card]], Sequence[Card]]


class Transition(NamedTuple, Generic[S, M]):
    before: S
    move: M
    after: S


def play(
    spec: Spec[R, S, M], state: S, pick: Callable[[S, Sequence[M]], M], shuffler: Shuffler | None = None
) -> Iterator[Transition[S, M]]:
    """Plays until nobody can move or, without a shuffler, until a shuffle is due. It may never end."""
    while True:
        if (seat := spec.to_act(state)) is not None and (legal := spec.legal_moves(state, seat)):
            move = pick(state, legal)
        elif shuffler and (cards := spec.to_shuffle(state)):
            move = spec.shuffled(shuffler(cards))
        else:
            return
        before, state = state, spec.apply(state, move)
        yield Transition(before, move, state)
