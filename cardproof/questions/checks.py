"""Validates a predicate's arguments as it is built, so that an error points to the user's line."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from cardproof_proofs.conditions import Condition, speaks_of, spread
from cardproof_spec.cards import RANK_NAMES, Card, names, repeated
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

T = TypeVar("T")
Texts = str | Iterable[str]


def whole_number(number: object, most: int, what: str, least: int = 0) -> int:
    if type(number) is not int or not least <= number <= most:
        raise BadInput(f"{what} is a whole number from {least} to {most}, not {number!r}")
    return number


def chosen_kinds(given: Sequence[object], known: Mapping[str, tuple[T, ...]]) -> tuple[T, ...]:
    """The named kinds, or all kinds if none is named."""
    if not (named := spread(given)) and given:
        raise BadInput("name at least one kind, or pass nothing for any kind")
    return tuple(
        dict.fromkeys(kind for name in named or known for kind in known[choose(str(name), known, "kind")])
    )


def check_subjects(*conditions: Condition) -> None:
    if speaks_of("move", *conditions):
        raise BadInput(
            "an event is one move: say when it happens, with ever(...), never(...) or in_order(...)"
        )
    if speaks_of("deal", *conditions) and speaks_of("round", *conditions):
        raise BadInput(
            "first_eight is on the deal, and a round starts after the exchange, so they do not mix"
        )


def card_text(*given: object) -> str:
    """Joins several texts, or a list of them, into one."""
    texts = spread(given)
    for text in texts:
        if not isinstance(text, str) or not text.strip():
            raise BadInput(f"write cards as text, such as '5 5 9', not {text!r}")
    return ", ".join(map(str, texts))


def checked_cards(typed: Sequence[Card | int]) -> tuple[Card | int, ...]:
    if not typed:
        raise BadInput("name at least one card")
    if twice := repeated(item for item in typed if isinstance(item, Card)):
        raise BadInput(f"{names(twice)} appears twice, and the deck has one of each card")
    [(rank, copies)] = Counter(item.rank if isinstance(item, Card) else item for item in typed).most_common(1)
    if copies > 4:
        raise BadInput(f"there are more than four cards of rank {RANK_NAMES[rank]}")
    return tuple(typed)
