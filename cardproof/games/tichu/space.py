"""The mid-play positions and candidate plays that `check` tries."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from cardproof.games.tichu import positions
from cardproof.games.tichu.conformance.rounds import ruled_endgame
from cardproof.games.tichu.shapes import with_phoenix
from cardproof_spec.cards import Card, put
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import readings
from cardproof_spec.tichu.state import Move, Play, State


def late(rules: Rules, rng: Random) -> State:
    """Sometimes the Phoenix replaces one of seat 0's cards, because the usual bombs never include it."""
    makers: list[Callable[[Rules, Random], State]] = [positions.answer, positions.off_turn, ruled_endgame]
    make = rng.choice([*makers, *makers, positions.lead])
    state = make(rules, rng)
    if make is positions.off_turn and PHOENIX not in (state.table.cards if state.table else ()):
        hand = rng.choice([state.hands[0], with_phoenix(rng, state.hands[0])])
        return replace(state, hands=put(state.hands, 0, hand))
    return state


def plays_of(state: State, seat: int, cards: tuple[Card, ...]) -> list[Move]:
    found = readings(cards, state.rules, state.table)
    return [Play(seat, cards, play.kind, play.phoenix) for play in found]
