"""The page of `replay --html`."""

from collections.abc import Mapping

from cardproof.base.figures import Figure, Table
from cardproof.core.game import SomeGame
from cardproof.pages.results import result_page
from cardproof.pages.scenes import Closing, Story, story_of
from cardproof.tools.replay.report import MOST_KEPT, Played, ReplayReport


def replay_page(report: ReplayReport, summary: list[str], games: Mapping[str, SomeGame]) -> str:
    figures: list[Figure] = [*summary]
    problems = [(each.place, each.reason) for each in report.problems]
    for heading, rows, total in (
        ("problem", problems, report.problem_count),
        ("incomplete round", [(r.place, r.message) for r in report.incomplete_rounds], report.incomplete),
        ("note", [(note.place, note.message) for note in report.notes], report.note_count),
    ):
        if rows:
            figures.append(Table(("where", heading), rows))
        if total > len(rows):
            figures.append(f"Those are the first {len(rows)}.")
    if report.broken or report.sound:
        figures.append(
            f"Below are up to {MOST_KEPT} games with a problem, each opened where it goes wrong, "
            f"and up to {MOST_KEPT} without."
        )
    return result_page(
        "A replay", figures, [_story(games[each.game], each) for each in (*report.broken, *report.sound)]
    )


def _story(game: SomeGame, played: Played) -> Story:
    problem, refused, stop = played.problem, played.refused, None
    if problem and refused:
        stop = Closing(problem.reason, f"{refused.move} is illegal", refused.cards)
    elif problem:
        stop = Closing(problem.reason)
    title = problem.place if problem else played.file + (f", round {played.round}" if played.round else "")
    return story_of(game, title, game.spec.read_state(played.start), played.moves, stop=stop)
