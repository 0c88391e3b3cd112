"""Questions about a game that has more deals than a search can try."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

from cardproof.search.answers import SearchAnswer
from cardproof.tools.search.questions import Search

Ask = Callable[[], SearchAnswer]
_SHORT_SEARCH = 300_000  # states


def with_a_model(search: Search, ask: Ask, ask_model: Callable[[Ask], SearchAnswer]) -> SearchAnswer:
    """The model goes first, and may call for a short search. A full search of random deals comes last."""
    in_full = cache(ask)

    def briefly() -> SearchAnswer:
        with search.limited_to(_SHORT_SEARCH) as is_shorter:
            return ask() if is_shorter else in_full()

    if (modelled := ask_model(briefly)).answer != "unknown":
        return modelled
    found = in_full()
    return (
        replace(found, sentence=f"{found.sentence} {modelled.sentence}")
        if found.answer == "unknown"
        else found
    )
