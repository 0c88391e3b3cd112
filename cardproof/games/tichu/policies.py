"""Random play of Tichu, for a comparison of two sets of rules."""

from functools import partial

from cardproof.core.policy import KeyedRandom, Moves, Policy, StudyPreset
from cardproof.games.tichu.glossary import POLICIES, RULES, TALLIES
from cardproof.games.tichu.house_plays import held_in_usual_shapes, playable_among
from cardproof_spec.tichu import variations
from cardproof_spec.tichu.combinations import playable
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.scoring import is_double_win
from cardproof_spec.tichu.state import Exchange, Grand, Move, Phase, Play, State, Take, Tichu


def _choose(state: State, seat: int, moves: Moves[Move], rng: KeyedRandom) -> Move:
    """Nobody calls unless forced, since random calls drive both scores down for ever."""
    if state.phase is Phase.GRAND:
        return Grand(seat, called=Grand(seat, called=False) not in moves(seat))
    if state.phase is Phase.EXCHANGE:
        return Exchange(seat, tuple(rng.shuffled(state.hands[seat])[:3]))
    move = rng.pick(move for move in moves(seat) if not isinstance(move, Tichu))
    return _wished(state, move, rng)


def _bomb(state: State, seat: int, moves: Moves[Move], rng: KeyedRandom) -> Move | None:
    if state.phase is Phase.GRAND or state.phase is Phase.EXCHANGE or not rng.coin(f"bomb {seat}"):
        return None
    bombs = [move for move in moves(seat) if isinstance(move, Play)]
    return _wished(state, rng.pick(bombs), rng) if bombs else None


def _wished(state: State, move: Move, rng: KeyedRandom) -> Move:
    """Uses separate random keys, or else the play just picked would usually be picked again."""
    return rng.pick(variations(state, move), "wish")


def _is_bomb(before: State, move: Move, then: State) -> bool:
    return isinstance(move, Play) and combination_of(move, before.rules, before.table).is_bomb


def _is_take(before: State, move: Move, then: State) -> bool:
    return isinstance(move, Take)


def _wins_double(before: State, move: Move, then: State) -> bool:
    return is_double_win(then)


STUDY_PRESET = StudyPreset[State, Move](
    deals=2000,
    house_deals=300,
    policies=[
        Policy(
            "random", _choose, _bomb, caveat="Random play calls only if forced.", meaning=POLICIES["random"]
        )
    ],
    tallies=(
        ("bombs", _is_bomb),
        ("tricks taken", _is_take),
        ("double wins", _wins_double),
    ),
    shortcuts=[(playable, partial(playable_among, held_in_usual_shapes))],
    between_rounds=("target",),
    rounds_in_a_game=20,
    meanings=RULES | TALLIES,
    most_moves=10_000,
)
