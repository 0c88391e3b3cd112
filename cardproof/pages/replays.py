"""The page of `replay --html`."""

from cardproof.games import GAMES
from cardproof.pages.results import result_page
from cardproof.pages.scenes import Story, story_of
from cardproof.replay.report import MOST_KEPT, Played, Report
from cardproof.studies.exhibits import Exhibit, Table


def replay_page(report: Report, summary: list[str]) -> str:
    exhibits: list[Exhibit] = [*summary]
    problems = [(p.place, ": ".join(filter(None, [p.rule, p.message]))) for p in report.problems]
    for heading, rows, total in (
        ("problem", problems, report.problem_count),
        ("incomplete round", [(r.place, r.message) for r in report.incomplete_rounds], report.incomplete),
        ("note", [(note.place, note.message) for note in report.notes], report.note_count),
    ):
        if rows:
            exhibits.append(Table(("where", heading), rows))
        if total > len(rows):
            exhibits.append(f"Those are the first {len(rows)}.")
    if report.broken or report.sound:
        exhibits.append(
            f"Below are up to {MOST_KEPT} games with a problem, each opened where it goes wrong, "
            f"and up to {MOST_KEPT} without."
        )
    return result_page("A replay", exhibits, map(_story, [*report.broken, *report.sound]))


def _story(played: Played) -> Story:
    problem = played.problem
    title = str(problem) if problem else played.file + (f", round {played.round}" if played.round else "")
    return story_of(GAMES[played.game].spec, title, played.start, played.moves, at_end=bool(problem))
