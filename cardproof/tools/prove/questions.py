"""Answers to `search --reach` and `--dead` about every deal, where the deals are too many to try."""

from collections.abc import Callable
from dataclasses import replace

from cardproof.search.answers import SearchAnswer
from cardproof.tools.prove.claims import REACH, Conclusion, Inquiry
from cardproof.tools.prove.run import Jobs, investigate
from cardproof.workers import all_cores
from cardproof_proofs.answers import ProofFault

ShortSearch = Callable[[], SearchAnswer]  # of some random deals


def reach_in_any_deal(inquiry: Inquiry, goal: str, seconds: float, search: ShortSearch) -> SearchAnswer:
    """A goal that random play meets is left to the search, which finds a shortest way."""
    inquiry = replace(inquiry, goal=goal, fuzz=None)
    name, found = inquiry.goal_function, investigate(inquiry, all_cores(), seconds)
    if witness := found.witnesses.get(REACH):
        if REACH in found.sampled and (shortest := search()).answer == "yes":
            return shortest
        sentence = f"Yes: {f'{name}() holds' if name else 'somebody has won'} at the end of this game."
        return SearchAnswer(
            "yes", "witness", f"{sentence} There may be a shorter way.", witness.history.start
        )
    if (conclusion := found.conclusions[REACH]).result == "proved":
        # A game that crashes reaches nothing afterwards, so let the search report that first.
        if search().answer == "yes":
            raise ProofFault(f"the claim `{REACH}` was both proved and refuted")
        effect = f"makes {name}() true" if name else "gives a winner"
        return SearchAnswer("no", "proof", f"No: in no deal is there a play that {effect}, as Z3 has proved.")
    where = f" ({conclusion.place})" if conclusion.place else ""
    return SearchAnswer("unknown", "bounded", f"Z3 did not settle it either: {conclusion.reason}{where}.")


def any_dead_deal(inquiry: Inquiry, seconds: float, search: ShortSearch) -> SearchAnswer:
    """A forced loss is quickly found or ruled out. Where dead deals are common, the search beats a proof."""
    with Jobs(inquiry, min(2, all_cores()), seconds) as jobs:
        jobs.start("forced_losses", share=1 / 2)
        jobs.start("stuck_cards")
        for job, result in jobs.results():
            if isinstance(result, Conclusion) and result.trail:
                start = result.trail.followed(inquiry.definition, inquiry.rules)
                sentence = f"Yes: however this deal is played, nobody wins. {result.reason}"
                return SearchAnswer("yes", "witness", sentence, start)
            if job == "forced_losses" and (found := search()).answer != "unknown":
                return replace(found, sentence=f"{found.sentence} A search has tried every line of play.")
    return SearchAnswer("unknown", "bounded", "Z3 found no dead deal either.")
