"""Random play of Tower Siege, for a comparison of two sets of rules."""

from cardproof.tools.study.playing import Playing
from cardproof_spec.tower_siege.state import Assault, Attack, Move, State

PLAYING = Playing[State, Move](
    deals=2000,
    deals_on_the_spec=2000,
    tallies=(
        ("attacks", lambda before, move, after: isinstance(move, Attack)),
        ("assaults", lambda before, move, after: isinstance(move, Assault)),
    ),
    most_moves=500,
)
