"""Questions about a game that has more deals than a search can try."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import replace

from cardproof.search.answers import SearchAnswer
from cardproof.tools.search.questions import Search

_FIRST_STATES = 300_000


def with_a_model(
    search: Search,
    ask: Callable[[], SearchAnswer],
    modelling: AbstractContextManager[Callable[[], SearchAnswer]],
) -> SearchAnswer:
    """A short search of random deals comes first, since most goals and dead deals are common."""
    with modelling as wait_for_model:
        with search.limited_to(_FIRST_STATES) as is_short:
            if (found := ask()).answer != "unknown":
                return found
        if (modelled := wait_for_model()).answer != "unknown":
            return modelled
    found = ask() if is_short else found
    return (
        replace(found, sentence=f"{found.sentence} {modelled.sentence}")
        if found.answer == "unknown"
        else found
    )
