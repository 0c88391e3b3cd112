"""The cases that `verify` runs for Tower Siege."""

from collections.abc import Sequence
from random import Random

from hypothesis import strategies as st

from cardproof.games.parts import Aim
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import Assault, Attack, EndTurn, Move, Reshuffle, State


@st.composite
def rule_sets(draw: st.DrawFn) -> spec.Rules:
    """Mostly small games, which soon come to assaults, reshuffles and stalls."""
    players = draw(st.integers(2, 4))
    if draw(st.integers(0, 3)) == 3:
        return spec.Rules(players)
    hand_size, lines, line_length = (draw(st.integers(1, most)) for most in (4, 4, 2))
    fewest_ranks = (players * hand_size + lines * line_length + 3) // 4
    return spec.Rules(players, hand_size, lines, line_length, ranks=fewest_ranks + draw(st.integers(0, 4)))


@st.composite
def deals(draw: st.DrawFn) -> State:
    rules = draw(rule_sets())
    cards = spec.deck(rules)
    return spec.start(draw(st.randoms(use_true_random=True)).sample(cards, len(cards)), rules)


OFFERS: list[Aim] = []
POSITIONS: list[Aim] = []
WALKS: list[Aim] = []
LAWS_SHARE = 75
STARTS = NEW_GAMES = deals()


def appeal(state: State, move: Move) -> float:
    return 1 if isinstance(move, EndTurn) else 2


def near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    seat = rng.choice([state.turn, state.turn, *spec.seats(state)])
    line = rng.randrange(state.rules.lines)
    pool = sorted(state.hands[seat]) * 10 + list(spec.deck(state.rules))
    discards = tuple(sorted(state.discards))
    return [
        Attack(seat, line, tuple(sorted(rng.choices(pool, k=rng.choice([1, 1, 2]))))),
        Assault(seat, line),
        EndTurn(seat),
        Reshuffle(discards[rng.randrange(2) :]),
    ]
