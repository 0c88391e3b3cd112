"""Teech for Two, by Larry Levy.

To read it as a rulebook: cards, combinations, state, game, view.
"""

from cardproof_spec.teech.game import (
    LONGEST_ROUND,
    apply,
    deck,
    legal_moves,
    outcome,
    seats,
    shuffled,
    start,
    to_act,
    to_shuffle,
    variations,
)
from cardproof_spec.teech.notation import read_move, write_move
from cardproof_spec.teech.position import read_state, write_state
from cardproof_spec.teech.rules import VARIANTS, Rule, Rules
from cardproof_spec.teech.state import cards_of, rules_of, seat_of
from cardproof_spec.teech.view import view, zones

NAME = "teech"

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
