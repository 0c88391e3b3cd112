"""Random play of Teech, for a comparison of two sets of rules."""

from cardproof.core.policy import Policy, StudyPreset
from cardproof.games.teech.glossary import RULES, TALLIES
from cardproof_spec.climbing import Pass
from cardproof_spec.teech.state import Move, State


def _is_pass(before: State, move: Move, after: State) -> bool:
    return isinstance(move, Pass)


STUDY_PRESET = StudyPreset[State, Move](
    deals=5000,
    house_deals=1000,
    policies=[Policy("random")],
    tallies=(("passes", _is_pass),),
    round_name="hand",
    between_rounds=("points_to_win", "next_dealer"),
    rounds_in_a_game=5,
    meanings=RULES | TALLIES,
    most_moves=12_000,  # more than the longest game to 99 points
)
