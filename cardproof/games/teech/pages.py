"""The pages of `solve teech --html`."""

from collections.abc import Sequence

from cardproof.base.figures import Figure, Table
from cardproof.games.teech.game import GAME
from cardproof.games.teech.solver import Remark, line_of_play
from cardproof.pages.results import result_page
from cardproof.pages.scenes import readable, story_of
from cardproof_spec import teech
from cardproof_spec.teech.state import Move, State


def _text(move: Move) -> str:
    return readable(teech.write_move(move))


def teech_page(verdict: str, state: State, best: Sequence[Move]) -> str:
    figures: list[Figure] = [verdict]
    if best:
        figures.append(Table(("winning move",), [(_text(move),) for move in best]))
    figures.append(f"Seat {state.dealer} is the dealer.")
    story = story_of(GAME, "One game in which the winner makes no mistake", state, line_of_play(state))
    return result_page("A hand of Teech", figures, [story])


def teech_review_page(verdict: str, name: str, start: State, remarks: Sequence[Remark]) -> str:
    mistakes = {
        remark.number: (_text(remark.move), ", ".join(map(_text, remark.winning)))
        for remark in remarks
        if remark.threw_away_win
    }
    figures: list[Figure] = [verdict]
    if mistakes:
        rows = [(number, *texts) for number, texts in mistakes.items()]
        figures.append(Table(("move", "played", "would have won"), rows))
    marks = dict.fromkeys(mistakes, "?? threw away a win")
    story = story_of(GAME, name, start, [remark.move for remark in remarks], remarks=marks)
    return result_page("A game of Teech, marked", figures, [story])
