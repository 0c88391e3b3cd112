"""Which combination a play is, or which rule keeps it from being one."""

from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import BOMBS, Combination, readings
from cardproof_spec.tichu.rules import Rule, Rules
from cardproof_spec.tichu.state import Play


def spell(play: Combination | Play) -> str:
    """The cards, with the kind and the Phoenix's rank if they are known: `pair: 7j PHX=7`."""
    cards = names(play.cards)
    if play.phoenix is not None:
        cards = cards.replace(PHOENIX.name, f"{PHOENIX.name}={play.phoenix:g}")
    return f"{play.kind}: {cards}" if play.kind else cards


def combination_of(play: Play, rules: Rules, table: Combination | None) -> Combination:
    """Cards played together must form a combination [play.no-combination].

    If they form two, the player says which [phoenix.wild]. If a special card spoils them, the refusal names
    that card's rule.
    """
    possible = readings(play.cards, rules, table)
    of_kind = [reading for reading in possible if play.kind in (None, reading.kind)]
    meant = [reading for reading in of_kind if play.phoenix in (None, reading.phoenix)]
    if len(meant) > 1:
        raise Ambiguous(spell(play), map(spell, meant))
    if meant:
        return meant[0]

    cards = set(play.cards)
    if len(cards) > 1 and cards & {DOG, DRAGON}:
        raise IllegalMove(Rule.SPECIAL_ALONE, f"{min(cards & {DOG, DRAGON})} combines with nothing")
    four_alike = len(cards) == 4 and len({card.rank for card in cards - {PHOENIX}}) == 1
    if cards & {PHOENIX, MAH_JONG} and (four_alike or play.kind in BOMBS):
        raise IllegalMove(Rule.PHOENIX_NO_BOMB, f"{names(play.cards)} is not a bomb")
    if of_kind:
        rule = Rule.PHOENIX_SINGLE if len(cards) == 1 else Rule.PHOENIX_WILD
        raise IllegalMove(rule, "here these cards can only be " + " or ".join(map(spell, of_kind)))
    if MAH_JONG in cards and not possible:
        raise IllegalMove(Rule.SPECIAL_ALONE, f"{names(play.cards)} has the Mah Jong and is no straight")
    raise IllegalMove(Rule.NO_COMBINATION, f"{names(play.cards)} is no {play.kind or 'combination'}")
