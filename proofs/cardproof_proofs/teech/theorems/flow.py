"""The invariant of a hand, by induction from the deal, with or without multiple sequences."""

import z3

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import both
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Trail, prove
from cardproof_proofs.teech.game import EACH_SETTING, Game, pass_turn, play_cards
from cardproof_proofs.teech.model import Play, byte
from cardproof_spec.teech import Rules


@theorem("teech.cards-are-conserved", seconds=TEN_MINUTES)
def cards_are_conserved(rules: Rules) -> Answer:
    """Is every card always in exactly one place?"""
    trail, seat = Trail(), z3.Bool("seat")
    games = [Game.unknown("game", setting) for setting in EACH_SETTING]
    with trail.step("after any deal each card is in one place, and the table and the scores are in order"):
        for game in games:
            prove(game.is_deal(), game.is_sound())
    with trail.step("every legal pass or play keeps it so"):
        for game in games:
            play = Play("play", game.rules, number=byte)
            for is_legal, later in (pass_turn(game, seat), play_cards(game, seat, play)):
                prove(both(game.is_sound(), is_legal), later.is_sound())
    return trail.proved(
        "After any moves each card is in one place, the table is a play or empty, "
        "and no score is above the points to win."
    )
