"""The mid-play positions and candidate plays that `check` tries."""

from random import Random

from cardproof.games.tower_siege import conformance
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege import Rules
from cardproof_spec.tower_siege.state import Attack, Move, State


def late(rules: Rules, rng: Random) -> State:
    return conformance.late(rules, rng).start


def plays_of(state: State, seat: int, cards: tuple[Card, ...]) -> list[Move]:
    return [Attack(seat, line, cards) for line in range(len(state.lines))]
