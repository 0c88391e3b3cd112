"""Answers to `search --reach` and `--dead` about every deal, where the deals are too many to try."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from cardproof.search.answers import SearchAnswer
from cardproof.tools.prove.claims import REACH, Conclusion, Inquiry
from cardproof.tools.prove.run import Jobs, begun, settled
from cardproof.workers import all_cores


@contextmanager
def asking(inquiry: Inquiry, goal: str | None, seconds: float) -> Iterator[Callable[[], SearchAnswer]]:
    """Starts work on the goal, or with none, on a dead deal. The function waits for the answer."""
    inquiry, processes = replace(inquiry, goal=goal, fuzz=None), min(2, all_cores())
    with Jobs(inquiry, processes, seconds) as jobs:
        if goal:
            begun(jobs, processes)
        else:
            jobs.start("forced_losses", share=1 if processes > 1 else 1 / 3)
            jobs.start("stuck_cards")
        yield lambda: _reached(inquiry, jobs, seconds) if goal else _dead(inquiry, jobs)


def _reached(inquiry: Inquiry, jobs: Jobs, seconds: float) -> SearchAnswer:
    found, name = settled(inquiry, jobs, seconds), inquiry.goal_function
    if witness := found.witnesses.get(REACH):
        sentence = f"Yes: {f'{name}() holds' if name else 'somebody has won'} at the end of this game."
        return SearchAnswer(
            "yes", "witness", f"{sentence} There may be a shorter way.", witness.history.start
        )
    if (conclusion := found.conclusions[REACH]).result == "proved":
        effect = f"makes {name}() true" if name else "gives a winner"
        return SearchAnswer(
            "no", "proof", f"No: in no deal is there a play that {effect}. Z3 proved it by induction."
        )
    where = f" ({conclusion.place})" if conclusion.place else ""
    return SearchAnswer("unknown", "bounded", f"Z3 did not settle it either: {conclusion.reason}{where}.")


def _dead(inquiry: Inquiry, jobs: Jobs) -> SearchAnswer:
    for _, result in jobs.results():
        if isinstance(result, Conclusion) and result.trail:
            start = result.trail.followed(inquiry.definition, inquiry.rules)
            sentence = f"Yes: however this deal is played, nobody wins. {result.reason}"
            return SearchAnswer("yes", "witness", sentence, start)
    return SearchAnswer("unknown", "bounded", "Z3 found no dead deal either.")
