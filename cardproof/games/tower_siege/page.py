"""The page of `solve tower-siege --html`."""

from collections.abc import Sequence

from cardproof.games.tower_siege.game import GAME
from cardproof.pages.results import result_page
from cardproof.pages.scenes import sample_story, story_of
from cardproof_proofs.tower_siege.witnesses import dead_game
from cardproof_spec.tower_siege.state import Move, State


def siege_page(verdict: str, start: State, moves: Sequence[Move], is_dead: bool, what: str) -> str:
    """`what` is `deal` or `position`."""
    title = f"The {what}"
    story = (
        sample_story(GAME, title, start, dead_game(start)) if is_dead else story_of(GAME, title, start, moves)
    )
    return result_page(f"A {what} of Tower Siege", [verdict], [story])
