"""Deciding whether anybody can win a deal or a position, with all cards open."""

from collections.abc import Callable
from dataclasses import dataclass

from cardproof.base.memory import OutOfMemory
from cardproof.core.node import Node
from cardproof.core.tree import Root
from cardproof.search.best_first import best_first
from cardproof.search.reach import wins_near
from cardproof.search.runner import Algorithm, Fallback
from cardproof.search.searcher import Limits, Searcher
from cardproof.search.space import SomeSpace
from cardproof.search.winnable import DEAD, UNKNOWN, WINNABLE, decide
from cardproof_spec.errors import BadInput

UNCONFIRMED = "unconfirmed"  # dead only if the piles are interchangeable
_CONFIRMED_STATES = 200
# A round of shortening looks at so many states for each step, and at most this fraction of the limit.
_NEIGHBOURS, _SHORTENING_DIVISOR = 2000, 100
_WORTH_REPEATING = 0.98  # the share of the steps that a round leaves


@dataclass(frozen=True)
class Decision:
    verdict: str
    states: int | None  # None if the memory ran out
    win: Node | None = None  # as Python replayed it
    reason: str | None = None  # for which it is unknown


def solver_for(
    space: SomeSpace,
    rules: object,
    limits: Limits,
    root: Node | None = None,
    tell: Callable[[str | None], None] = lambda remark: None,
    shortens: bool = False,
) -> Searcher:
    """With `shortens`, it can be asked to shorten a win."""
    space.check_start(rules, may_deal_decide=True)
    guidance = space.guidance(rules)
    algorithms: list[Algorithm] = [best_first] if guidance.hint else []
    algorithms += [decide] if guidance.interchangeable or not guidance.hint else []
    algorithms += [wins_near] if shortens else []
    functions = [guidance.hint] if guidance.hint else []
    return Searcher(space, rules, algorithms, limits, root, functions, True, tell, guidance)


def decided(searcher: Searcher, root: Root, states: int, visit: int = 1) -> tuple[str, int]:
    """As `decide`, with the help that the game offers.

    Interchangeable piles serve only to find a win, which is a real line of play whatever was merged.
    Checking a merge would mean searching below both states, so a dead deal is searched again without them.
    """
    hint, groups, place = searcher.guidance
    groups = groups if searcher.is_compiled else ()
    if not (hint or groups):
        return searcher.run(decide, root, states, visit)
    searcher.forget()
    searcher.runner.interchange(groups)
    verdict, spent = (
        searcher.run(best_first, root, states, hint) if hint else searcher.run(decide, root, states, 1)
    )
    if verdict != DEAD or not groups:
        return verdict, spent
    searcher.runner.interchange(())
    verdict, spent = searcher.run(decide, root, states, 1)
    if verdict == WINNABLE:
        deal = confirmed_win(searcher).origin()["deal"]
        raise BadInput(
            f"{place}: these piles are not interchangeable: a game that can be won seems dead when their "
            f"order is ignored (deal: {deal})"
        )
    return (UNCONFIRMED if verdict == UNKNOWN else verdict), spent


def confirmed_win(searcher: Searcher, line: Root = ()) -> Node:
    """By default, the line is the one that the last run noted."""
    if not (end := searcher.replayed(line or searcher.line())).winners:
        searcher.disagree("who wins", "winners")
    return end


def _shortened(searcher: Searcher, root: Root) -> Root:
    """The win that the last run noted, improved for as long as that saves a fair share of its steps."""
    line = searcher.line()
    states = min(searcher.states // _SHORTENING_DIVISOR, _NEIGHBOURS * (len(line) - len(root)))
    try:
        while len(line) > len(root) + 1:
            searcher.forget()
            if not searcher.run(wins_near, root, tuple(line[len(root) :]), states):
                break
            longer, line = line, min(line, searcher.line(), key=len)
            if len(line) > _WORTH_REPEATING * len(longer):
                break
    except OutOfMemory:
        pass
    except Fallback:
        if searcher.runner.is_discredited:
            raise
        searcher.explain_fallback()
    return line


def confirm_dead(searcher: Searcher, root: Root) -> None:
    """Python repeats the start of a compiled search."""
    if searcher.is_compiled and searcher.in_python(decide, root, _CONFIRMED_STATES, 1)[0] == WINNABLE:
        searcher.disagree("whether a deal can be won", "winners")


def solve(searcher: Searcher, root: Root, shortens: bool = False) -> Decision:
    try:
        return searcher.whole(lambda: _decision(searcher, root, shortens))
    except OutOfMemory:
        reason = f"the search needs over {searcher.limits.memory:,} MB. Raise --memory."
        return Decision(UNKNOWN, None, reason=reason)


def _decision(searcher: Searcher, root: Root, shortens: bool) -> Decision:
    verdict, spent = decided(searcher, root, searcher.states)
    if verdict == UNCONFIRMED:
        reason = (
            "no play wins if the piles are interchangeable as the file declares, but the search could not "
            f"confirm that in {spent:,} states. Raise --states."
        )
        return Decision(UNKNOWN, spent, reason=reason)
    if verdict == UNKNOWN:
        reason = f"the search found no win in {spent:,} states. Raise --states."
        return Decision(UNKNOWN, spent, reason=reason)
    if doubt := searcher.doubt(is_proof=verdict != WINNABLE):
        return Decision(UNKNOWN, spent, reason=doubt)
    if verdict == WINNABLE:
        return Decision(
            verdict, spent, confirmed_win(searcher, _shortened(searcher, root) if shortens else ())
        )
    confirm_dead(searcher, root)
    return Decision(verdict, spent)
