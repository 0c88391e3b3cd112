"""Deciding deals of a user's game, with all cards open."""

from collections.abc import Callable
from dataclasses import dataclass

from cardproof.base.memory import OutOfMemory
from cardproof.loaders.file import laws
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Order
from cardproof.loaders.file.winnable import UNKNOWN, WINNABLE, decide
from cardproof.native.walking import Searcher

_CONFIRMED_STATES = 200


@dataclass(frozen=True)
class Decision:
    verdict: str
    states: int | None  # None if the memory ran out
    win: Position | None = None  # as Python played it again
    reason: str | None = None  # for which it is unknown


def solver_for(
    definition: Definition,
    rules: Rules,
    compiles: bool,
    states: int | None,
    memory: int,
    tell: Callable[[str | None], None] = lambda remark: None,
) -> Searcher:
    laws.play_begins(definition, rules, may_deal_decide=True)
    return Searcher(definition, rules, [decide], compiles, states, memory, merges=True, tell=tell)


def confirmed_win(searcher: Searcher) -> Position:
    if not (end := searcher.noted()).winners:
        searcher.disagree("who wins", "winners")
    return end


def confirm_dead(searcher: Searcher, deal: Order) -> None:
    """Python searches it again, as far as a moment allows."""
    if searcher.is_compiled and searcher.in_python(decide, deal, _CONFIRMED_STATES, 1)[0] == WINNABLE:
        searcher.disagree("whether a deal can be won", "winners")


def solve(searcher: Searcher, deal: Order) -> Decision:
    try:
        return searcher.whole(lambda: _decision(searcher, deal))
    except OutOfMemory:
        return Decision(
            UNKNOWN, None, reason=f"the search needs over {searcher.memory:,} MB. Raise --memory."
        )


def _decision(searcher: Searcher, deal: Order) -> Decision:
    verdict, spent = searcher.walk(decide, deal, searcher.states, 1)
    if verdict == UNKNOWN:
        return Decision(
            UNKNOWN, spent, reason=f"the search found no win in {spent:,} states. Raise --states."
        )
    if doubt := searcher.doubt(is_proof=verdict != WINNABLE):
        return Decision(UNKNOWN, spent, reason=doubt)
    if verdict == WINNABLE:
        return Decision(verdict, spent, confirmed_win(searcher))
    confirm_dead(searcher, deal)
    return Decision(verdict, spent)
