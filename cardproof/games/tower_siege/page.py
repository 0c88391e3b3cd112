"""The page of `solve tower-siege --html`."""

from collections.abc import Sequence

from cardproof.games.tower_siege.game import GAME
from cardproof.pages.results import result_page
from cardproof.pages.scenes import story_of
from cardproof_spec.tower_siege.lock import frozen_cards
from cardproof_spec.tower_siege.state import Move, State


def siege_page(verdict: str, start: State, moves: Sequence[Move], lock: State | None, what: str) -> str:
    """`what` is `deal` or `position`."""
    stories = [story_of(GAME, f"The {what}", start, moves)]
    if lock:
        title = "A lock that play reaches. The raised cards can never be removed."
        stories.append(story_of(GAME, title, lock, marked=frozen_cards(lock)))
    return result_page(f"A {what} of Tower Siege", [verdict], stories)
