"""Checks every law of a user's game on one position."""

from cardproof.loaders.file import hash_order, laws, measures, reveals, sealed_moves, secrecy, termination
from cardproof.loaders.file.position import Position


def examine(position: Position) -> None:
    """Raises a GameFault for the first law that is broken."""
    if not position.before:
        hash_order.deck_is_steady(position.definition, position.rules)
    laws.step_is_repeatable(position)
    laws.cards_are_conserved(position)
    laws.answers_are_repeatable(position)
    hash_order.play_is_steady(position)
    laws.own_laws_hold(position)
    laws.someone_can_move(position)
    termination.play_ends(position)
    measures.can_be_taken(position)
    secrecy.views_keep_secrets(position)
    sealed_moves.sealed_moves_stay_secret(position)
    reveals.only_declared_fields_reveal(position)
