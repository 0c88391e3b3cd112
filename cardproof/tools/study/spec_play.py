"""One deal of a built-in game or a house rule, played on the spec. It runs in Python and compiled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardproof.core.policy import KeyedRandom, Moves
from cardproof.jit.codegen.operands import Static
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.tools.study.keyed_random import KeyedStream, digest_of, extended, key_at

Choose = Callable[[object, int, Moves[object], KeyedRandom], object]


class SpecSetup(Static):
    """All that is the same for both sides and every deal."""

    def __init__(self, space: SomeSpecSpace, is_whole: bool, most_moves: int) -> None:
        self.spec, self.as_dealt = space.usual_spec, space.game.as_dealt
        self.tallies = tuple(is_one for _, is_one in space.preset.tallies)
        self.is_whole, self.most_moves = is_whole, most_moves


class SpecDeal(NamedTuple):
    start: object
    end: object
    moves: int
    digest: int  # of the moves
    tallies: list[int]


def play_deal(setup: SpecSetup, rules: object, policies: Sequence[Choose | None], key: int) -> SpecDeal:
    """Each shuffle brings the two sides' random choices into step again. `policies` are by seat."""
    stream = key_at(key, 0)
    start = state = setup.spec.start(
        setup.as_dealt(KeyedStream(stream).shuffled(setup.spec.deck(rules))), rules
    )
    made = steps = shuffles = digest = 0
    tallies = [0] * len(setup.tallies)
    while made < setup.most_moves:
        if (seat := setup.spec.to_act(state)) is not None:
            made, steps, before = made + 1, steps + 1, state
            move = _chosen(setup, state, seat, policies[seat], KeyedStream(key_at(stream, steps)))
            state, digest = setup.spec.apply(state, move), extended(digest, digest_of(move))
            for index, is_one in enumerate(setup.tallies):
                tallies[index] += is_one(before, move, state)
        elif setup.is_whole and (cards := setup.spec.to_shuffle(state)):
            shuffles, steps = shuffles + 1, 0
            stream = key_at(key, shuffles)
            state = setup.spec.apply(state, setup.spec.shuffled(KeyedStream(stream).shuffled(cards)))
        else:
            break
    return SpecDeal(start, state, made, digest, tallies)


def _chosen(setup: SpecSetup, state: object, seat: int, choose: Choose | None, rng: KeyedStream) -> object:
    if choose is None:
        return rng.pick(setup.spec.legal_moves(state, seat))
    return choose(state, seat, lambda other: setup.spec.legal_moves(state, other), rng)
