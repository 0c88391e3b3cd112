"""What a question and a chance both need of their game."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from cardproof.games import ENTRIES, GAMES
from cardproof_proofs.conditions import Condition
from cardproof_proofs.deadline import check_timeout
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:  # it loads Z3
    from cardproof.tools.ask.vocabulary import RoundPredicates, Vocabulary

SECONDS = 60


def rules_for(condition: Condition, variant: str | None, settings: Iterable[str], timeout: float) -> object:
    check_timeout(timeout, "timeout")
    return GAMES[condition.game].rules(variant, [settings] if isinstance(settings, str) else settings)


def vocabulary_of(game: str) -> "Vocabulary[object, object, object]":
    if (vocabulary := ENTRIES[game].vocabulary) is None:
        raise BadInput(f"{game} has only named questions")
    return vocabulary()


def round_predicates(game: str) -> "RoundPredicates[object, object, object]":
    if (predicates := vocabulary_of(game).rounds) is None:
        raise BadInput(f"{game} has no predicates for a whole round; ask what follows a deal with then=")
    return predicates
