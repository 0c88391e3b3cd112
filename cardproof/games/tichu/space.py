"""Tichu as a state space: the positions and plays that `check` tries, and its own `search` player."""

from collections.abc import Callable
from dataclasses import replace
from random import Random

from cardproof.core.players import PlayerFactory
from cardproof.games.tichu import positions
from cardproof.games.tichu.conformance.rounds import ruled_endgame
from cardproof.games.tichu.shapes import with_phoenix
from cardproof.loaders.builtin.space import SpecSpace
from cardproof_spec.cards import Card, put
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import readings
from cardproof_spec.tichu.state import Move, Play, State


class TichuSpace(SpecSpace[Rules, State, Move]):
    def search_players(self, rules: Rules, playouts: int | None, compiles: bool) -> PlayerFactory[Move]:
        """Playouts on the spec would be far too slow."""
        from cardproof.games.tichu.player import PLAYOUTS, SearchPlayers

        return SearchPlayers(playouts or PLAYOUTS)

    def general_players(self, rules: Rules, playouts: int | None, compiles: bool) -> PlayerFactory[Move]:
        return super().search_players(rules, playouts, compiles)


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
