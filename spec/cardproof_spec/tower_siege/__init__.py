"""Tower Siege, by David McD.

To read it as a rulebook: rules, state, attacks, game, chores, view.
Then lock and futures say when a game is lost.
"""

from cardproof_spec.tower_siege.game import (
    LONGEST_ROUND,
    apply,
    legal_moves,
    outcome,
    seats,
    shuffled,
    start,
    to_act,
    to_shuffle,
    variations,
)
from cardproof_spec.tower_siege.notation import read_move, write_move
from cardproof_spec.tower_siege.position import read_state, write_state
from cardproof_spec.tower_siege.rules import VARIANTS, Rule, Rules, deck
from cardproof_spec.tower_siege.state import cards_of, rules_of, seat_of
from cardproof_spec.tower_siege.view import view, zones

NAME = "tower-siege"

__all__ = [
    "LONGEST_ROUND",
    "NAME",
    "VARIANTS",
    "Rule",
    "Rules",
    "apply",
    "cards_of",
    "deck",
    "legal_moves",
    "outcome",
    "read_move",
    "read_state",
    "rules_of",
    "seat_of",
    "seats",
    "shuffled",
    "start",
    "to_act",
    "to_shuffle",
    "variations",
    "view",
    "write_move",
    "write_state",
    "zones",
]
