"""Deciding whether anybody can win a deal or a position, with all cards open."""

from collections.abc import Callable
from dataclasses import dataclass

from cardproof.base.memory import OutOfMemory
from cardproof.core.node import Node
from cardproof.core.tree import Root
from cardproof.search.searcher import Limits, Searcher
from cardproof.search.space import SomeSpace
from cardproof.search.winnable import UNKNOWN, WINNABLE, decide

_CONFIRMED_STATES = 200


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
) -> Searcher:
    space.check_start(rules, may_deal_decide=True)
    return Searcher(space, rules, [decide], limits, root, merges=True, tell=tell)


def confirmed_win(searcher: Searcher) -> Node:
    if not (end := searcher.noted()).winners:
        searcher.disagree("who wins", "winners")
    return end


def confirm_dead(searcher: Searcher, root: Root) -> None:
    """Python repeats the start of a compiled search."""
    if searcher.is_compiled and searcher.in_python(decide, root, _CONFIRMED_STATES, 1)[0] == WINNABLE:
        searcher.disagree("whether a deal can be won", "winners")


def solve(searcher: Searcher, root: Root) -> Decision:
    try:
        return searcher.whole(lambda: _decision(searcher, root))
    except OutOfMemory:
        reason = f"the search needs over {searcher.limits.memory:,} MB. Raise --memory."
        return Decision(UNKNOWN, None, reason=reason)


def _decision(searcher: Searcher, root: Root) -> Decision:
    verdict, spent = searcher.run(decide, root, searcher.states, 1)
    if verdict == UNKNOWN:
        reason = f"the search found no win in {spent:,} states. Raise --states."
        return Decision(UNKNOWN, spent, reason=reason)
    if doubt := searcher.doubt(is_proof=verdict != WINNABLE):
        return Decision(UNKNOWN, spent, reason=doubt)
    if verdict == WINNABLE:
        return Decision(verdict, spent, confirmed_win(searcher))
    confirm_dead(searcher, root)
    return Decision(verdict, spent)
