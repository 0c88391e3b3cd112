"""One deal of a built-in game or a house rule, played on the spec. It runs in Python and compiled."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from cardproof.core.policy import KeyedRandom, Moves
from cardproof.core.seating import Seating
from cardproof.jit.codegen.operands import Static
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.tools.study.keyed_random import KeyedStream, extended, key_at, move_digest

Choose = Callable[[object, int, Moves[object], KeyedRandom], object]
Choosers = tuple[Choose | None, Choose | None]  # a seat's, on turn and out of turn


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


def play_deal(
    setup: SpecSetup,
    rules: object,
    policies: Sequence[Choosers],
    key: int,
    seating: Seating[object, object, object] | None,
) -> SpecDeal:
    """Each shuffle brings the two sides' random choices into step again. `policies` are by seat."""
    stream = key_at(key, 0)
    start = state = setup.spec.start(
        setup.as_dealt(KeyedStream(stream).shuffled(setup.spec.deck(rules))), rules
    )
    made = steps = shuffles = digest = 0
    tallies = [0] * len(setup.tallies)
    policies = policies[: len(setup.spec.seats(state))]
    while made < setup.most_moves:
        if seating is not None:
            seating.show(state)
        if (seat := setup.spec.to_act(state)) is not None:
            made, steps, before = made + 1, steps + 1, state
            move = next_move(setup, state, seat, policies, KeyedStream(key_at(stream, steps)), seating)
            state, digest = setup.spec.apply(state, move), extended(digest, move_digest(move))
            for index, is_one in enumerate(setup.tallies):
                tallies[index] += is_one(before, move, state)
        elif setup.is_whole and (cards := setup.spec.to_shuffle(state)):
            shuffles, steps = shuffles + 1, 0
            stream = key_at(key, shuffles)
            state = setup.spec.apply(state, setup.spec.shuffled(KeyedStream(stream).shuffled(cards)))
        else:
            break
    return SpecDeal(start, state, made, digest, tallies)


def next_move(
    setup: SpecSetup,
    state: object,
    turn: int,
    policies: Sequence[Choosers],
    rng: KeyedStream,
    seating: Seating[object, object, object] | None,
) -> object:
    """The seats that are not on turn are asked first, clockwise."""
    for step in range(1, len(policies) + 1):
        seat = (turn + step) % len(policies)
        if seating is not None and seat in seating.players:
            move = seating.ask(state, seat)
        elif (choose := policies[seat][0 if seat == turn else 1]) is not None:
            move = choose(state, seat, lambda other: setup.spec.legal_moves(state, other), rng)
        else:
            move = None
        if move is not None:
            return move
    return rng.pick(setup.spec.legal_moves(state, turn))
