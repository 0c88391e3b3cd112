"""Tichu, by Urs Hostettler.

To read it as a rulebook: cards, combinations, state, opening, trick, wish, scoring, game, view.
"""

from cardproof_spec.tichu.game import (
    LONGEST_ROUND,
    apply,
    deck,
    legal_moves,
    outcome,
    seats,
    shuffled,
    to_act,
    to_shuffle,
    variations,
)
from cardproof_spec.tichu.notation import read_move, write_move
from cardproof_spec.tichu.opening import start
from cardproof_spec.tichu.position import read_state, write_state
from cardproof_spec.tichu.rules import VARIANTS, Rule, Rules
from cardproof_spec.tichu.state import cards_of, rules_of, seat_of
from cardproof_spec.tichu.view import view, zones

NAME = "tichu"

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
