"""The mid-play positions and candidate plays that `check` tries."""

from random import Random

from cardproof.games.teech import generators
from cardproof.games.teech.conformance import ruled
from cardproof_spec.teech import Rules
from cardproof_spec.teech.cards import FULL_HAND, Pile
from cardproof_spec.teech.combinations import readings
from cardproof_spec.teech.state import Move, Play, State


def late(rules: Rules, rng: Random) -> State:
    if rng.random() < 1 / 3:
        return ruled(rules, generators.rival_plays(rng)[0])
    return ruled(rules, generators.position(rng, rng.choice([3, 6, FULL_HAND])))


def plays_of(state: State, seat: int, cards: Pile) -> list[Move]:
    return [Play(seat, cards, play.kind) for play in readings(cards, state.rules)]
