"""The page of `solve tichu --html`."""

from collections.abc import Sequence

from cardproof.base.figures import Figure, Table
from cardproof.games.tichu.game import GAME
from cardproof.pages.results import result_page
from cardproof.pages.scenes import readable, story_of
from cardproof_spec.tichu.state import Move, State


def endgame_page(sentences: Sequence[str], best: Sequence[str], state: State, line: Sequence[Move]) -> str:
    figures: list[Figure] = [*sentences]
    if best:
        figures.append(Table(("best move",), [(readable(move),) for move in best]))
    story = story_of(GAME, "One line of best play" if line else "The position", state, line)
    return result_page("A Tichu endgame", figures, [story])
