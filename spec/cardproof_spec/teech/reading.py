"""Which combination a play is."""

from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.teech.combinations import Combination, readings
from cardproof_spec.teech.rules import Rule, Rules
from cardproof_spec.teech.state import Play


def spell(play: Combination | Play) -> str:
    """The cards, with the kind if it is known: `set: 8 8 2`."""
    return f"{play.kind}: {names(play.cards)}" if play.kind else names(play.cards)


def combination_of(play: Play, rules: Rules) -> Combination:
    """The cards must be a set or a sequence [play.no-combination].

    If they are both, the player says which [two-readings].
    """
    meant = [reading for reading in readings(play.cards, rules) if play.kind in (None, reading.kind)]
    if len(meant) > 1:
        raise Ambiguous(spell(play), map(spell, meant))
    if not meant:
        raise IllegalMove(Rule.NO_COMBINATION, f"{names(play.cards)} is no {play.kind or 'combination'}")
    return meant[0]
