"""Random play of Teech, for a comparison of two sets of rules."""

from cardproof.tools.study.policies import Playing, Tactic
from cardproof_spec.climbing import Pass
from cardproof_spec.teech.state import Move, State

PLAYING = Playing[State, Move](
    deals=5000,
    deals_on_the_spec=1000,
    policies={"random": Tactic()},
    tallies=(("passes", lambda before, move, after: isinstance(move, Pass)),),
    round_name="hand",
    between_rounds=("points_to_win", "next_dealer"),
    rounds_in_a_game=5,
    most_moves=12_000,  # more than the longest game to 99 points
)
